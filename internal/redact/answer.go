package redact

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// maxShort is the most words of a message that is only an answer.
const maxShort = 25

// AsksForSecret reports whether a message plainly asks its reader for a secret.
func AsksForSecret(message string) bool { return requestOf(message) > mayAsk }

// MaskAnswer masks a message that follows one of which [AsksForSecret] was true.
func MaskAnswer(s string) string { return Replace(s, Answers(s, "What is the password?")) }

// Answers finds the secrets that s gives in answer to the message before it, if that
// message asks for one.
func Answers(s, before string) []Span {
	// An answer comes before a long paste, or after it.
	const reach = 600
	asked := requestOf(before)
	if asked == noRequest {
		return nil
	}
	head := s[:skip(s, min(len(s), reach), func(c byte) bool { return !isSpace(c) })]
	fields := fieldsOf(head, 0)
	if asked == mayAsk && len(fields) > maxShort {
		return nil
	}
	found := shapedAnswers(s, fields, before)
	if len(head) < len(s) {
		tail := max(len(head), strings.LastIndexByte(strings.TrimSpace(s), '\n'), len(s)-reach)
		found = append(found, shapedAnswers(s, fieldsOf(s, tail), before)...)
	}
	if asked == mayAsk || asked == asksForKey && len(fields) > 1 || len(found) > 0 || strings.Contains(head, Marker) {
		return found
	}
	said := wordsOf(before)
	// Past its opening, a long message is about something else.
	clauses := clausesOf(s, fields)
	if len(fields) > maxShort {
		clauses = clauses[:min(len(clauses), 2)]
	}
	for _, clause := range clauses {
		// A link says where the password is.
		if slices.ContainsFunc(clause, func(field Span) bool { return strings.Contains(field.In(s), "://") }) {
			continue
		}
		value, ok := plainAnswer(s, clause, said, len(found) == 0)
		isPhrase := strings.Contains(value.In(s), " ")
		if ok && (asked == asksForPassword || !isOrdinary(value.In(s))) && (!isPhrase || len(fields) <= maxShort) {
			found = append(found, value)
		}
	}
	return found
}

// bareAnswer is for a prompt whose question is not known. One of a few words may be an answer.
func bareAnswer(s string) []Span {
	const maxWords = 4
	if len(s) > 2*maxWord || len(strings.Fields(s)) > maxWords {
		return nil
	}
	fields := fieldsOf(s, 0)
	return slices.DeleteFunc(shapedAnswers(s, fields, ""), func(at Span) bool {
		word := at.In(s)
		return len(fields) > 1 && (isName(word) && has(word, isLetter) || len(word) < minPassword)
	})
}

// fieldsOf parts s at spaces, and at the scripts that use none.
func fieldsOf(s string, from int) (fields []Span) {
	start := from
	for i, r := range s[from:] + " " {
		if i += from; unicode.IsSpace(r) || r >= 0x2000 && r != '’' {
			if i > start {
				fields = append(fields, Span{start, i})
			}
			_, size := utf8.DecodeRuneInString(s[i:])
			start = i + size
		}
	}
	return fields
}

// unwrap takes the quotes and the sentence's marks off a field.
func unwrap(s string, field Span) Span {
	word := strings.TrimRight(field.In(s), ".,;:")
	if len(word) > 1 && isOneOf(word[0], "\"'`(") || strings.HasPrefix(word, "**") {
		inner := strings.TrimLeft(word, "\"'`(*")
		field.Start += len(word) - len(inner)
		word = strings.TrimRight(inner, "\"'`)*")
	}
	return Span{field.Start, field.Start + len(word)}
}

// shapedAnswers finds the fields that no sentence would hold: letters with digits or
// symbols, keys, and numbers of four digits or more, which may come in groups.
func shapedAnswers(s string, fields []Span, before string) (found []Span) {
	isNumber := func(word string) bool {
		return has(word, isDigit) && all(word, func(c byte) bool { return isDigit(c) || c == '-' })
	}
	for i := 0; i < len(fields); i++ {
		at := unwrap(s, fields[i])
		for isNumber(s[fields[i].Start:fields[i].End]) && i+1 < len(fields) && isNumber(unwrap(s, fields[i+1]).In(s)) && s[fields[i].End] == ' ' {
			i++
			at.End = unwrap(s, fields[i]).End
		}
		word := at.In(s)
		if len(word) < 4 || strings.Contains(word, Marker[:len(Marker)-1]) || strings.Contains(before, word) {
			continue
		}
		if isNumber(strings.ReplaceAll(word, " ", "")) {
			if digits := len(word) - strings.Count(word, " ") - strings.Count(word, "-"); digits >= 4 && len(fields) <= maxShort && !isDate(word) {
				found = append(found, at)
			}
		} else if isShapedAnswer(word, len(fields) == 1) {
			found = append(found, at)
		}
	}
	return found
}

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

// isShapedAnswer asks least of a word that is the whole message.
func isShapedAnswer(word string, alone bool) bool {
	dot := strings.LastIndexByte(word, '.')
	isFile := dot >= 0 && startsWithExtension(word[dot:]) && all(word, func(c byte) bool { return isTokenByte(c) || isOneOf(c, "./@:") })
	isMixed := has(word, isDigit) || strings.ContainsAny(strings.Trim(word, "!*@"), symbols)
	switch {
	case isFile && !has(word, isUpper), isLocation(word), isOption(word), word[0] == '/':
		return false
	case isKeyLike(word), isRandomLetters(word):
		return true
	case !isMixed || isPlaceholder(word) || isVersioned(word):
		return false
	}
	name, number, _ := strings.Cut(word, "#")
	isReference := all(number, isDigit) && number != "" && isOrdinary(name) || strings.HasPrefix(word, "PR#")
	isCited := strings.Contains(word, "](") || strings.Contains(word, "()") || strings.HasPrefix(word, "[!") || isFile
	// A branch, a package or a short commit hash.
	isCited = isCited || strings.Contains(word, "/") && !isGibberish(word) && !isDecorated(word) || len(word) == 7 && all(word, isHex)
	return alone || has(word, isLetter) && len(word) >= minPassword && !isReference && !isCited
}

// clausesOf parts the fields at marks, at line ends, and at words such as "but".
func clausesOf(s string, fields []Span) (clauses [][]Span) {
	var clause []Span
	for i, field := range fields {
		word := field.In(s)
		isJoint := listed([]string{"-", "--", "and", "but", "then", "so", "und", "aber", "mais", "pero"}, word)
		if !isJoint {
			clause = append(clause, field)
		}
		if len(clause) > 0 && (isJoint || isOneOf(word[len(word)-1], ".,;:!?") || i+1 == len(fields) || s[field.End] != ' ' || s[fields[i+1].Start] == '(') {
			clauses = append(clauses, clause)
			clause = nil
		}
	}
	return clauses
}

// plainAnswer finds a password of ordinary words in a clause: all of it, or what follows
// "it is" or "use". said holds the words of the question, which are no secret.
func plainAnswer(s string, clause []Span, said []string, mayBeBare bool) (Span, bool) {
	list := make([]string, len(clause))
	for i, field := range clause {
		list[i] = strings.NewReplacer("'", "", "’", "", "!", "", "?", "").Replace(strings.ToLower(unwrap(s, field).In(s)))
	}
	if len(list) > 1 && strings.HasSuffix(clause[len(clause)-1].In(s), "?") && (slices.Contains(designOpeners, list[0]) || strings.HasPrefix(list[0], "wh")) {
		return Span{}, false
	}
	for _, field := range clause {
		if value, quoted := readValue(s, field.Start, byVerb); quoted {
			word := value.In(s)
			return value, !isPlaceholder(word) && !isLocation(word) && !isCode(word) && word[0] != '.'
		}
	}
	start := slices.IndexFunc(list, func(word string) bool { return slices.Contains(introducers, word) }) + 1
	isFiller := func(word string) bool {
		return isChat(word) && !slices.Contains(turnsAway, word) || slices.Contains(introducers, word) || slices.Contains(fillers, word) ||
			len(list) == 2 && labelOf("", word) != noLabel
	}
	// A passphrase may hold any word, so a clause is one unless it starts as a sentence does.
	rest := list[start:]
	opening := start
	isPhrase := len(rest) >= 3 && !slices.Contains(turnsAway, rest[0]) && (slices.Contains(said, "passphrase") || slices.Contains(said, "phrase") ||
		!slices.ContainsFunc(rest, isStopWord))
	end := len(list)
	if !isPhrase {
		for start < end && isFiller(list[start]) {
			start++
		}
		if n := slices.IndexFunc(list[start:], isChat); n >= 0 {
			end = start + n
		}
	}
	isIntroduced := holdsAny(list[:start], introducers)
	isNew := func(word string) bool {
		return !slices.Contains(said, word) && !isChat(word) && labelOf("", word) == noLabel
	}
	switch {
	case start == end, strings.HasPrefix(list[start], "hm"), holdsAny(list, refusals), holdsAny(list[opening:start+1], turnsAway), !isIntroduced && !mayBeBare:
		return Span{}, false
	case !isIntroduced && end < len(list) && slices.Contains([]string{"the", "a", "it", "that", "this", "them"}, list[end]):
		return Span{}, false // an order, such as "restart the server"
	}
	value := Span{unwrap(s, clause[start]).Start, unwrap(s, clause[end-1]).End}
	word := value.In(s)
	isAside := isPlaceholder(word) || isLocation(word) || isOneOf(word[0], "./") || listed(passwordTopics, word) || isTechnical(word)
	isOwnName := len(list) == 1 && labelOf("", word) == passwordLabel && !strings.HasSuffix(clause[0].In(s), ":")
	return value, len(word) >= 3 && !isAside && (slices.ContainsFunc(list[start:end], isNew) || isOwnName)
}

var (
	// introducers come right before the password in a sentence.
	introducers = []string{"is", "its", "thats", "was", "be", "use", "try", "ist", "lautet", "nimm", "est", "cest", "es", "usa", "é", "è", "это"}
	// refusals deny a clause wherever they stand in it.
	refusals = []string{
		"no", "not", "nope", "nah", "never", "none", "dont", "shouldnt", "havent", "cant", "cannot", "wont", "isnt", "doesnt", "didnt", "idk", "dunno", "forgot", "unsure",
		"nein", "nicht", "kein", "keine", "non", "pas", "não", "nao", "nee", "niet", "nie", "нет", "не",
	}
	// turnsAway start an answer that agrees, says where the password is, or gives an order.
	turnsAway = []string{
		"in", "on", "at", "from", "under", "inside", "via", "with", "without", "as", "the", "a", "an", "same", "you", "we", "do", "does", "can", "ill", "im", "let", "lets",
		"skip", "cancel", "abort", "ignore", "check", "look", "see", "ask", "read", "find", "get", "generate", "create", "make", "leave", "run", "go",
		"stored", "saved", "already", "pasted", "added", "entered", "updated", "retry", "resume", "later", "wait", "hold", "stop", "continue",
		"sí", "sim", "tak", "да", "dans", "en", "em", "в", "weiter",
	}
)
