package redact

import (
	"slices"
	"strings"
	"sync"
)

// label is the kind of secret that a name announces.
type label int

const (
	noLabel label = iota
	// vagueLabel is a name such as "key", which more often names something harmless.
	vagueLabel
	// keyLabel names a secret that a program makes, such as a token.
	keyLabel
	// passwordLabel names a secret that a person chooses, and so may be a word.
	passwordLabel
)

var (
	// These may end a longer word, as in PGPASSWORD.
	passwordEndings = []string{
		"password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "wachtwoord", "sshpass",
		"storepass", "keypass", "requirepass", "masterauth", "rootpw", "bindpw", "passin", "passout",
	}
	keyEndings = []string{"secret", "token", "apikey", "secretkey", "accesskey", "privatekey"}
	// These must be the whole last word of a name.
	passwordWords = []string{"pwd", "pw", "psk", "senha"}
	keyWords      = []string{"bearer", "authorization", "credential", "credentials", "creds"}
	vagueWords    = []string{"key", "keys", "tokens", "secrets", "auth", "pass", "cookie", "salt", "pat", "jwt", "sessionid", "login"}
	// keyKinds make the word "key" after them a secret's name.
	keyKinds = []string{"api", "secret", "access", "private", "auth", "license", "licence", "encryption", "signing", "master", "account", "app", "admin", "role", "subscription"}
)

// foreignLabels are the names that are not one word of ASCII.
var foreignLabels = []struct {
	name  string
	label label
}{
	{"密码", passwordLabel}, {"密碼", passwordLabel}, {"口令", passwordLabel}, {"パスワード", passwordLabel}, {"비밀번호", passwordLabel},
	{"пароль", passwordLabel}, {"Пароль", passwordLabel}, {"ontraseña", passwordLabel}, {"ot de passe", passwordLabel},
	{"密钥", keyLabel}, {"密鑰", keyLabel}, {"金鑰", keyLabel}, {"令牌", keyLabel}, {"トークン", keyLabel}, {"토큰", keyLabel}, {"токен", keyLabel},
}

// labelledValues finds the values that follow the name of a secret, in code or in prose.
func labelledValues(s string) (found []Span) {
	previous := ""
	for i := 0; i < len(s); {
		end := skip(s, i, isTokenByte)
		if end == i {
			i++
			continue
		}
		name := s[i:end]
		i = end
		if kind := labelOf(previous, name); kind != noLabel {
			m := mention{label: kind, name: name, previous: previous}
			value, ok := pairedValue(s, Span{end - len(name), end}, m)
			if !ok {
				value, ok = valueAfter(s, end, m)
			}
			if ok {
				found = append(found, value)
				i = value.End
			}
		}
		previous = name
	}
	for _, foreign := range foreignLabels {
		for at := 0; ; {
			next := strings.Index(s[at:], foreign.name)
			if next < 0 {
				break
			}
			at += next + len(foreign.name)
			if value, ok := valueAfter(s, at, mention{label: foreign.label}); ok {
				found = append(found, value)
				at = value.End
			}
		}
	}
	return found
}

// labelOf judges a name by its last word, and "key" also by the word before it.
func labelOf(previous, name string) label {
	name = name[:skipBack(name, len(name), func(c byte) bool { return isDigit(c) || c == '_' })]
	if !mayBeLabel(name) {
		return noLabel
	}
	head, last := cutLastWord(name)
	if listed(qualifiers, last) {
		name = head
		head, last = cutLastWord(name)
	}
	if head != "" {
		_, previous = cutLastWord(head)
	}
	endsIn := func(ending string) bool { return hasSuffixFold(name, ending) }
	switch {
	case slices.ContainsFunc(passwordEndings, endsIn), listed(passwordWords, last):
		return passwordLabel
	case strings.EqualFold(last, "pass") && (strings.Contains(name, "_") || name == "--pass"):
		return passwordLabel
	case slices.ContainsFunc(keyEndings, endsIn), listed(keyWords, last):
		return keyLabel
	case strings.EqualFold(last, "key") && (listed(keyKinds, previous) || head != "" && !has(name, isLower)):
		return keyLabel
	case listed(vagueWords, last):
		return vagueLabel
	}
	return noLabel
}

// labelEnds has, for each letter, a bit for each letter that may follow it at the end of a label.
var labelEnds = sync.OnceValue(func() (ends [32]uint32) {
	for _, name := range slices.Concat(passwordEndings, keyEndings, passwordWords, keyWords, vagueWords, qualifiers) {
		ends[name[len(name)-2]%32] |= 1 << (name[len(name)-1] % 32)
	}
	return ends
})

// mayBeLabel spares most words the search of the lists. The remainder by 32 is the
// same for both cases of a letter.
func mayBeLabel(name string) bool {
	n := len(name)
	return n >= 2 && labelEnds()[name[n-2]%32]&(1<<(name[n-1]%32)) != 0
}

// qualifiers may follow a secret's name, as in SECRET_KEY_BASE or DB_PASSWORD_PROD.
var qualifiers = []string{"base", "value", "prod", "production", "staging", "dev", "old", "new", "confirmation"}

// cutLastWord splits a name in snake_case, kebab-case or camelCase before its last word.
func cutLastWord(name string) (head, last string) {
	start := skipBack(name, len(name), isLower)
	switch {
	case start == len(name):
		start = skipBack(name, start, isUpper)
	case start > 0 && isUpper(name[start-1]):
		start--
	}
	return strings.TrimRight(name[:start], "-_"), name[start:]
}

// joint is what stands between a label and its value. The later ones say more
// surely that a value follows.
type joint int

const (
	bySpace  joint = iota // password hunter2
	byVerb                // the password is hunter2
	byColon               // password: hunter2, and password = hunter2
	bySyntax              // password=hunter2, and --password hunter2
)

// mention is one use of a label.
type mention struct {
	label label
	// name is the label as written, and previous is the word before it.
	name, previous string
	joint          joint
	// distant means that other words stand between the label and the value.
	distant bool
	quoted  bool
	// infinitive means that the verb is "to" or "as", which also start a phrase.
	infinitive bool
	// last means that the value ends its line, and endsClause that a stop or comma may follow.
	last, endsClause bool
}

var (
	verbs        = []string{"is", "was", "to", "as", "ist", "est", "es"}
	foreignVerbs = []string{"是", "为", "為", "は", "が", "는", "은", "é"}
	prepositions = []string{"for", "of", "on", "in", "at", "from", "should", "will", "has"}
	fillers      = []string{"now", "still", "just", "set", "changed", "reset", "currently", "actually", "probably", "be"}
	authSchemes  = []string{"bearer", "basic", "token", "digest", "apikey", "bot"}
)

// valueAfter looks for a secret after the label that ends at s[at].
func valueAfter(s string, at int, m mention) (Span, bool) {
	// Room for "password for the staging database is now X".
	const maxWords = 8
	skipping := false
	isOption := strings.HasPrefix(m.name, "-") && len(m.name) > len("-pw") && strings.HasPrefix(s[at:], " ")
	for range maxWords {
		start, joint := readJoint(s, at)
		if joint == bySpace && isOption {
			joint = bySyntax
		}
		if endsLine(s, start) {
			return valueBelow(s, start, m)
		}
		if start == at && m.name != "" {
			return Span{}, false
		}
		m.joint = max(m.joint, joint)
		value, quoted := readValue(s, start, joint)
		word := s[value.Start:value.End]
		m.quoted = quoted
		m.last = endsLine(s, value.End)
		m.endsClause = m.last || startsNextClause(s[value.End:])
		switch {
		case word == "":
			return Span{}, false
		case !quoted && listed(verbs, word) && m.joint <= byVerb:
			m.joint = byVerb
			m.infinitive = listed([]string{"to", "as"}, word)
		case !quoted && listed(fillers, word) && m.joint <= byVerb:
		case listed(authSchemes, word) && hasSuffixFold(m.name, "authorization"):
			m.joint = bySyntax
		case !quoted && listed(prepositions, word) && m.joint == bySpace:
			skipping = true
			m.distant = true
		case skipping && m.joint == bySpace:
		default:
			return value, m.isSecret(word)
		}
		at = value.End
	}
	return Span{}, false
}

// valueBelow is for a label that ends its line at s[at]. People paste the secret below
// it, often in a code block. Only a word that is alone on its line and looks like a
// secret counts, since the label may as well be a heading or the key of a table.
func valueBelow(s string, at int, m mention) (Span, bool) {
	const maxGap = 40
	start := skip(s[:min(len(s), at+maxGap)], at, func(c byte) bool { return isSpace(c) || c == '`' })
	value, _ := readValue(s, start, byVerb)
	word := s[value.Start:value.End]
	alone := endsLine(s, skip(s, value.End, func(c byte) bool { return isOneOf(c, "`\"'") }))
	m.joint = byVerb
	return value, alone && (isPasswordLike(word) || isHexID(word)) && m.isSecret(word)
}

// readJoint reads the marks after a label, and returns where the value would start.
func readJoint(s string, at int) (int, joint) {
	const maxGap = 40
	s = s[:min(len(s), at+maxGap)]
	closed := skip(s, at, func(c byte) bool { return isOneOf(c, "*`\"'\\]") })
	i := skip(s, closed, isBlank)
	rest := s[i:]
	for _, verb := range foreignVerbs {
		if strings.HasPrefix(rest, verb) {
			return skip(s, i+len(verb), func(c byte) bool { return isBlank(c) || c == ':' }), byVerb
		}
	}
	if strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "==") {
		return at, bySpace
	}
	for _, sign := range []string{":=", "=>", "->", "=", ":", "："} {
		if !strings.HasPrefix(rest, sign) {
			continue
		}
		after := i + len(sign)
		if strings.HasPrefix(s[after:], "** ") { // **Password:** hunter2
			after += len("**")
		}
		start := skip(s, after, isBlank)
		if sign == "=" && start == closed+1 {
			return start, bySyntax
		}
		return start, byColon
	}
	switch {
	case strings.HasPrefix(rest, ">") && i == at: // <password>hunter2</password>
		return i + 1, byColon
	case strings.HasPrefix(rest, "- "), strings.HasPrefix(rest, "| "):
		return skip(s, i+1, isBlank), bySpace
	case i == closed:
		return at, bySpace
	}
	return i, bySpace
}

// readValue reads a quoted text, or else up to the next space.
func readValue(s string, start int, j joint) (value Span, quoted bool) {
	// A longer value is random text, which is found by its shape.
	const maxValue = 512
	s = s[:min(len(s), start+maxValue)]
	for _, quotes := range [][2]string{{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {"“", "”"}, {"‘", "’"}, {"「", "」"}, {"**", "**"}} {
		rest, opens := strings.CutPrefix(s[start:], quotes[0])
		if !opens {
			continue
		}
		start += len(quotes[0])
		if inner, _, closes := strings.Cut(rest, quotes[1]); closes && !strings.Contains(inner, "\n") {
			return Span{start, start + len(inner)}, true
		}
		break
	}
	if strings.HasPrefix(s[start:], Marker) {
		return Span{start, start + len(Marker)}, false
	}
	end := start
	for end < len(s) && !endsValue(s, end, j) {
		end++
	}
	end = start + len(strings.TrimRight(s[start:end], ".,;:?)]}\"'`"))
	return Span{start, end}, false
}

func endsValue(s string, i int, j joint) bool {
	switch c := s[i]; c {
	case '&', ';', ',': // the next setting, as in a URL's query
		next := skip(s, i+1, isTokenByte)
		return j == bySyntax && next > i+1 && strings.HasPrefix(s[next:], "=")
	case '<':
		return strings.HasPrefix(s[i:], "</")
	case '\\':
		return escapeLen(s[i:]) > 1 || strings.HasPrefix(s[i:], `\"`)
	default:
		// From 0xe2 on, UTF-8 starts punctuation and the scripts that use no spaces.
		return isSpace(c) || c == '"' || c == '`' || c >= 0xe2
	}
}

func endsLine(s string, i int) bool {
	rest := strings.TrimLeft(s[i:min(len(s), i+8)], " \t\r")
	return rest == "" || rest[0] == '\n'
}

func startsNextClause(s string) bool {
	start := skip(s, 0, isBlank)
	word := s[start:skip(s[:min(len(s), start+16)], start, isLetter)]
	return start == 0 || listed([]string{"and", "but", "so", "on", "in", "for", "now", "today", "yesterday", "please"}, word)
}
