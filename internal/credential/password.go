package credential

import (
	"regexp"
	"strings"
)

var (
	// template matches a value that a program or the reader is to fill in.
	template = lazyRegex(`\$\{[\w.]{2,}(?:\}|:[-?=])|\$\([a-z]{2,}\b|\$\([A-Z_][A-Z\d_]+\)|\{\{.*\}\}|^[$#]?\{[\w.\[\]()'"-]*\}$|^(?:\$?\{\{|<%)|` +
		`^<[\w.-]+>$|^\[[\w.-]+\]$|^\$(?:[A-Z_][A-Z\d_]*|[a-z_][a-z\d_]*)$|^%(?:\w+%|\(\w+\)s)$|\*{3}|\.{3}|…`)
	// notPassword matches a hash, an encrypted value, a regex, a path or a URL.
	notPassword = lazyRegex(`^(?:\$(?:2[abxy]?|[156y]|apr1|argon2\w*|scrypt|pbkdf2[\w-]*)\$|(?i:pbkdf2|scrypt|bcrypt|sha\d+|scram-sha)[_:$-]|` +
		`ENC[\[(]|\{[\w+/=]+\}|vault:|arn:|[a-z][a-z+]*://|[.~]*/[a-z.]+/)|\[(?:a-z|A-Z|0-9)|\(\?[=:!]|\\[dwsu][+*{\d]`)
	// fillerWord is what people write where a password would go.
	fillerWord = lazyRegex(`passw|secret|example|sample|change.?(?:me|it|this)|replace|placeholder|redacted|dummy|hunter2|xxxx|` +
		`abcdef|12345|abc123|qwerty`)
	// shortFiller words turn up by chance in a random value, so only a chosen one is searched for them.
	shortFiller   = lazyRegex(`pass|pwd|test|fake|mock|demo|your|token|key|local|dev|admin|root|user|guest|postgres|mysql|redis|foo|xxx|1234`)
	leet          = strings.NewReplacer("0", "o", "3", "e", "@", "a", "4", "a", "$", "s", "5", "s")
	percentEscape = lazyRegex(`%[0-9A-F]{2}`)
	letterRun     = lazyRegex(`[A-Z]?[a-z]+|[A-Z]+`)
)

func isPlaceholder(value string) bool {
	return template().MatchString(value) || notPassword().MatchString(value) || holdsWord(fillerWord(), value)
}

func holdsWord(words *regexp.Regexp, value string) bool {
	lower := strings.ToLower(value)
	return words.MatchString(lower) || words.MatchString(leet.Replace(lower))
}

// generated reports whether a value looks as if a program drew it at random: it is
// long and varied, and less than half of it reads as words.
func generated(value string) bool {
	distinct := map[rune]bool{}
	for _, r := range value {
		distinct[r] = true
	}
	if len(value) < 12 || len(distinct) < 8 || isPlaceholder(value) {
		return false
	}
	letters, inWords := countLetters(percentEscape().ReplaceAllString(value, "%"))
	return letters > 0 && inWords*2 < len(value) && inWords*4 < letters*3
}

// countLetters also counts those that are part of something that reads as a word.
func countLetters(value string) (letters, inWords int) {
	for _, run := range letterRun().FindAllString(value, -1) {
		letters += len(run)
		if isWord(strings.ToLower(run)) {
			inWords += len(run)
		}
	}
	return letters, inWords
}

// chosen reports whether a value could be a password that a person or a program
// chose. It is for places where little else stands.
func chosen(value string) bool {
	if generated(value) {
		return true
	}
	mixed := letterRun().MatchString(value) && strings.ContainsAny(value, "0123456789!#$%&*@^?")
	return len(value) >= 8 && mixed && !isPlaceholder(value) && !holdsWord(shortFiller(), value)
}

// followers lists, for each letter from a to z, the letters that often follow it in
// English words and in names in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeilorsuy", "acehiklortuy", "adeilorsuy", "abcdefgilmnpqrstvwxy", "aefilortu", "aeghilnorsu",
	"aeiortu", "abcdefglmnoprstvxz", "aeosuw", "aeins", "adeilostuy", "abeimopuy", "acdefgiknostuvy", "abcdfgiklmnoprstuvwx",
	"aehiloprstu", "lu", "acdegiklmnorstuvy", "acehiklmopqstuwy", "acehiloprstuy", "abcdegilmnprst", "aeio", "aehinor", "aceipt",
	"elmnops", "aeo",
}

// isWord reports whether lower-case letters could be a word: each pair of them but
// one in six is a usual one.
func isWord(letters string) bool {
	unusual := 0
	for i := 1; i < len(letters); i++ {
		if strings.IndexByte(followers[letters[i-1]-'a'], letters[i]) < 0 {
			unusual++
		}
	}
	return len(letters) >= 3 && unusual <= len(letters)/6
}
