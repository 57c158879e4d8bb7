package redact

import (
	"slices"
	"strings"
)

// Guess finds the words that look like a password, whatever form of command, setting or
// sentence holds them. It errs more often than [Find], so it is for text that is kept
// for long or sent away. It asks less of a word in a command, or in Markdown's code.
func Guess(s string, isCommand bool) (found []Span) {
	backticks := 0
	for end := 0; end < len(s); {
		start := skip(s, end, isFieldEnd)
		backticks += strings.Count(s[end:start], "`")
		end = skip(s, start, func(c byte) bool { return !isFieldEnd(c) })
		field := s[start:end]
		if len(field) < minPassword || strings.Contains(field, "://") {
			continue
		}
		isQuoted := start > 0 && end < len(s) && s[start-1] == s[end] && isQuote(s[end])
		if isQuoted && isQuotedPassword(s, Span{start, end}) {
			found = append(found, Span{start, end})
			continue
		}
		if !has(field, isDigitOrSymbol) {
			continue
		}
		for at := start; at < end; {
			word := nextWord(s, at, end)
			at = word.End + escapeLen(s[word.End:end])
			word = trimWord(s, word)
			if !looksLikePassword(s, word, isCommand || backticks%2 == 1) {
				continue
			}
			// What follows a bracket or a comma inside the quotes is likely more of it.
			if isQuoted && word.Start == start {
				word.End, at = end, end
			}
			found = append(found, word)
		}
	}
	return found
}

func isFieldEnd(c byte) bool { return isSpace(c) || isQuote(c) || c == '`' || c >= 0x7f }

// nextWord ends at a mark by which a shell or a program parts its values.
func nextWord(s string, start, limit int) Span {
	end := start
	for end < limit && (isAlnum(s[end]) || !isOneOf(s[end], `=:,;|()[]{}<>\`) || strings.HasPrefix(s[end:limit], `\!`)) {
		end++
	}
	return Span{start, end}
}

// trimWord takes off emphasis, the end of a sentence, and what is joined to a password:
// the option in -pPASSWORD, and the user in user%PASSWORD and user/PASSWORD@database.
func trimWord(s string, word Span) Span {
	text := word.In(s)
	if len(text) < minPassword {
		return word
	}
	word.End = word.Start + len(strings.TrimRight(strings.TrimSuffix(strings.TrimRight(text, ".?"), "&&"), "."))
	user := skip(text, 0, isLower)
	switch slash, at := strings.IndexByte(text, '/'), strings.LastIndexByte(text, '@'); {
	case strings.HasPrefix(text, "**") || strings.HasSuffix(word.In(s), "**") || text[0] == '*' && !has(text, isDigit):
		word.Start = skip(s[:word.End], word.Start, func(c byte) bool { return c == '*' })
		word.End = word.Start + len(strings.TrimRight(word.In(s), "*."))
	case text[0] == '-' && isOneOf(text[1], "pPwa") && !strings.Contains(text[1:], "-") && word.End > word.Start+2:
		word.Start += 2
	case user >= 3 && strings.HasPrefix(text[user:], "%") && (hasPasswordShape(text[user+1:]) || isSmallNumberedWord(text[user+1:])):
		word.Start = min(word.End, word.Start+user+1)
	case 0 < slash && slash < at && all(text[:slash], isTokenByte):
		word = Span{word.Start + slash + 1, word.Start + at}
	}
	return word
}

// looksLikePassword asks less of a word's shape where a password is likely.
func looksLikePassword(s string, at Span, inCode bool) bool {
	word := at.In(s)
	isCalled := strings.HasPrefix(s[at.End:], "(") && all(word, isTokenByte)
	if isCalled || !couldBePassword(word) || isNamedOtherwise(s, at) {
		return false
	}
	return hasPasswordShape(word) || inCode && isSmallNumberedWord(word) || !isName(word) && isNearLogin(s, at)
}

// isQuotedPassword judges all that stands between two quotes. People quote a password to
// keep it from the shell, and code has no other way to hold one, so less is asked of it.
func isQuotedPassword(s string, at Span) bool {
	word := at.In(s)
	isKey := strings.HasPrefix(s[at.End+1:], ":")
	if len(word) > maxWord || isKey {
		return false
	}
	if !has(word, isDigitOrSymbol) {
		return isRandomLetters(word) && !isNamedOtherwise(s, at) || all(word, isLower) && followsPassword(s, at) && !isOrdinary(word) && labelOf("", word) == noLabel && !isPlaceholder(word)
	}
	number := skipBack(word, len(word), isDigit)
	name := word[:number]
	if has(name, isUpper) {
		name = strings.TrimRight(name, "#_-.")
	}
	isNumbered := len(word)-number >= 2 && len(name) >= 4 && isLetter(name[0]) && all(name[1:], isLower) && !isWidth(word[number:]) &&
		couldBePassword(word) && !isOrdinary(name)
	return (isNumbered || isScrambled(word)) && !isNamedOtherwise(s, at)
}

// followsPassword reports whether a word closely follows "password" in its line.
func followsPassword(s string, at Span) bool {
	const reach = 32
	before := s[max(0, at.Start-reach):at.Start]
	before = before[strings.LastIndexAny(before, "\n|;)}]")+1:]
	return strings.Contains(before, "passw") || strings.Contains(before, "passphrase")
}

// isNamedOtherwise reports whether a word is the value of a name such as owner or --id.
func isNamedOtherwise(s string, at Span) bool {
	head := s[max(0, at.Start-maxWord):at.Start]
	name := strings.TrimRight(head, ` "'\:=`)
	isSet := strings.ContainsAny(head[len(name):], ":=")
	name = name[skipBack(name, len(name), isTokenByte):]
	_, last := cutLastWord(name)
	isLogin := strings.HasSuffix(head, ":") // user:password
	return (isSet || strings.HasPrefix(name, "--")) && listed(harmlessNames, last) && !has(at.In(s), isSymbol) && !isLogin
}

var harmlessNames = []string{"id", "owner", "assignee", "user", "username", "author", "name", "branch", "tag", "version", "host", "repo", "class", "type"}

// isNearLogin reports whether a word follows an option that often takes a password, or the
// line around it speaks of one.
func isNearLogin(s string, at Span) bool {
	const reach = 80
	before := s[max(0, at.Start-reach):at.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(s[at.End:min(len(s), at.End+reach)], "\n")
	option := strings.TrimRight(before, ` "'`)
	if slices.Contains([]string{" -p", " -P", " -w", " -W"}, option[max(0, len(option)-3):]) && !strings.Contains(before, "mkdir") {
		return true
	}
	line := strings.ToLower(before + " " + after)
	return slices.ContainsFunc(loginCues, func(cue string) bool { return strings.Contains(line, cue) })
}

var loginCues = []string{
	"passw", "passphrase", "-pass", "_pass", "pwd", "psk", "login", "log in", "logon", "sign in", "signin", "credential", "creds", "auth ", "auth=", "auth(",
	"adduser", "useradd", "add_user", "add-user", "createuser", "create-user", "create_user", "user add", "user create", "/user:", "net user",
	"unlock", "decrypt", "connect(", "sudo -s",
}
