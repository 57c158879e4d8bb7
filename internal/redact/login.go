package redact

import (
	"path"
	"slices"
	"strings"
)

// Logins finds the passwords that have no look of their own, such as a plain word, by their
// place: after a user's name, or as the last argument of something that logs in. Like
// [Guess], it is for text that is kept for long.
func Logins(s string) (found []Span) {
	st := statement{text: s}
	for end := 0; end < len(s); {
		start := skip(s, end, partsValues)
		if endsStatement(s[end:start]) {
			found, st.values = append(found, st.passwords()...), st.values[:0]
		}
		if end = skip(s, start, func(c byte) bool { return !partsValues(c) }); start < end {
			st.values = append(st.values, Span{start, end})
		}
	}
	return append(found, st.passwords()...)
}

func partsValues(c byte) bool { return isSpace(c) || valueMarks[c] }

var valueMarks = [256]bool{
	'"': true, '\'': true, '`': true, ',': true, ';': true, '|': true, '&': true, '\\': true,
	'(': true, ')': true, '[': true, ']': true, '{': true, '}': true,
}

func endsStatement(gap string) bool {
	isContinued := strings.Contains(gap, `\`)
	return gap != " " && (strings.ContainsAny(gap, ";|`") || strings.Contains(gap, "&&") || strings.Contains(gap, "\n") && !isContinued)
}

// statement is one command, or one line of code or prose.
type statement struct {
	text   string
	values []Span
}

func (st statement) word(i int) string { return st.values[i].In(st.text) }

// gapBefore gives what parts a value from the one before it.
func (st statement) gapBefore(i int) string { return st.text[st.values[i-1].End:st.values[i].Start] }

func (st statement) passwords() []Span {
	// A longer one is a paragraph.
	const maxValues = 30
	if len(st.values) < 2 || len(st.values) > maxValues {
		return nil
	}
	return slices.Concat(st.ofKeys(), st.endsOfCalls(), st.endOfCommand(), st.inSentence())
}

var (
	userKeys     = []string{"u", "user", "username", "login"}
	passwordKeys = []string{"p", "w", "a", "pass", "password"}
)

// ofKeys gives the values of keys that take a password once a user was named, as in
// -u bob -p WORD, /u:bob /p:WORD and -u bob,WORD, and those in smtpPass: WORD and -pWORD.
func (st statement) ofKeys() (found []Span) {
	hasUser := false
	for i, at := range st.values {
		key, value, isMarked := st.pairAt(i)
		switch word := value.In(st.text); {
		case listed(userKeys, key) || key == "D": // LDAP's tools name a user with -D
			hasUser = true
			if next := i + 2; isMarked && next < len(st.values) && strings.Trim(st.gapBefore(next), `"'`) == "," && isChoosable(st.word(next)) {
				found = append(found, st.values[next])
			}
		case hasUser && listed(passwordKeys, key) && (isMarked && isChoosable(word) || i == len(st.values)-2 && isUnusual(word)),
			isMarked && endsInPass(key) && isUnusual(word):
			found = append(found, value)
		case isJoinedToOption(st.word(i)):
			found = append(found, Span{at.Start + 2, at.End})
		}
	}
	return found
}

// isJoinedToOption is true of -pmarmalade, where the p starts no word, but not of -parallel or -pkgdir.
func isJoinedToOption(s string) bool {
	word, ok := strings.CutPrefix(s, "-p")
	if !ok || !isUnusual(word) || !all(word[:2], isLetter) {
		return false
	}
	return isCommonPair(word[0], word[1]) && (isUpper(word[0]) || !isCommonPair('p', word[0]))
}

func endsInPass(name string) bool {
	head, last := cutLastWord(name)
	return head != "" && listed([]string{"pass", "pw"}, last)
}

// pairAt reads a value as a key, which has a value of its own or else takes the next. It is
// marked if a sign shows that it is an option or a setting.
func (st statement) pairAt(i int) (key string, value Span, isMarked bool) {
	at := st.values[i]
	s := st.text[:at.End]
	start := skip(s, at.Start, func(c byte) bool { return c == '-' || c == '/' })
	end := skip(s, start, isTokenByte)
	isSet := end < at.End && isOneOf(s[end], "=:")
	switch {
	case isSet && end+1 < at.End:
		value = Span{end + 1, at.End}
	case end < at.End && !isSet:
		return "", Span{}, false
	case i+2 < len(st.values) && st.word(i+1) == ":": // "key": "value"
		value, isSet = st.values[i+2], true
	case i+1 < len(st.values):
		value = st.values[i+1]
	}
	return s[start:end], value, isSet || start > at.Start
}

// endsOfCalls gives the last argument in login("bob", "WORD"), or in fill("#password", "WORD").
func (st statement) endsOfCalls() (found []Span) {
	callee := ""
	for i := 1; i < len(st.values); i++ {
		gap := st.gapBefore(i)
		if strings.Contains(gap, "(") {
			callee = st.word(i - 1)
		}
		quote := gap[len(gap)-1]
		if !isQuote(quote) || !strings.Contains(gap, ",") || !strings.HasPrefix(st.text[st.values[i].End:], string(quote)+")") {
			continue
		}
		if isUnusual(st.word(i)) && (namesLogin(callee, "connect") || strings.Contains(strings.ToLower(st.word(i-1)), "passw")) {
			found = append(found, st.values[i])
		}
	}
	return found
}

// endOfCommand gives the last argument of a command such as `rabbitmqctl add_user bob WORD`.
func (st statement) endOfCommand() []Span {
	const maxName, maxArguments = 4, 3
	last := len(st.values) - 1
	for last > 0 && isOneOf(st.word(last)[0], "-/") {
		last--
	}
	if first := st.word(0)[0]; last == 0 || !isLower(first) && !isOneOf(first, "./~") || last >= maxName+maxArguments {
		return nil
	}
	isLogin := false
	for i := max(0, last-maxArguments); i < min(last, maxName); i++ {
		isQuoted := i > 0 && strings.ContainsAny(st.gapBefore(i), `"'`)
		isLogin = isLogin || !isQuoted && namesLogin(path.Base(st.word(i)))
	}
	before := st.word(last - 1)
	isOtherValue := before[0] == '-' && !strings.Contains(before, "pass") || !has(before, isAlnum) // --host NAME, "login": NAME
	if !isLogin || isOtherValue || !isUnusual(st.word(last)) {
		return nil
	}
	for i := range last {
		if word := st.word(i); strings.Trim(st.gapBefore(i+1), ` "'`) != "" || len(word) > 1 && all(word, isLetter) && isStopWord(word) {
			return nil // it is code or a sentence
		}
	}
	return st.values[last : last+1]
}

// inSentence gives the word in "the login is bob / WORD", or in "use WORD as the password".
func (st statement) inSentence() (found []Span) {
	for i := 1; i < len(st.values); i++ {
		isSecond := st.word(i-1) == "/" && i == len(st.values)-1 && slices.ContainsFunc(st.values[:i], func(at Span) bool { return namesLogin(at.In(st.text), "creds") })
		isNamed := i+3 < len(st.values) && st.word(i+1) == "as" && labelOf("", strings.TrimRight(st.word(i+3), ".!")) == passwordLabel
		if (isSecond || isNamed) && isUnusual(st.word(i)) {
			found = append(found, st.values[i])
		}
	}
	return found
}

// loginStems are the parts by which the name of a program or a function shows that it takes a password.
var loginStems = []string{"passw", "passphrase", "login", "logon", "signin", "auth", "credential", "user", "admin", "unlock"}

func namesLogin(name string, moreStems ...string) bool {
	name = strings.ToLower(name)
	return (containsAny(name, loginStems) || containsAny(name, moreStems)) && !strings.Contains(name, "author")
}

// isChoosable is true of what a person might take as a password, and not of a number, a path
// or a variable.
func isChoosable(s string) bool {
	const minLength = 5
	if len(s) < minLength || len(s) > maxWord {
		return false
	}
	isWords := isLetter(s[0]) && all(s, func(c byte) bool { return isLetter(c) || c == '-' })
	return isWords && !isPlaceholder(s) && labelOf("", s) == noLabel || couldBePassword(s) && !isName(s)
}

// isUnusual also leaves out everyday words, and names in capitals or camel case.
func isUnusual(s string) bool {
	return isChoosable(s) && (has(s, isDigitOrSymbol) || !has(s[1:], isUpper) && !isOrdinary(s))
}
