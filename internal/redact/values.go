package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// isSecret decides whether the word after a label is its value. The less surely the
// label announces one, the more the word itself must look like a secret.
func (m mention) isSecret(value string) bool {
	isAside := strings.HasPrefix(value, "(") && m.joint < byColon
	if isAside || isPlaceholder(value) || isLocation(value) {
		return false
	}
	switch {
	case m.label == vagueLabel:
		namesRecord := isUUID(value) && m.joint == bySpace
		isKey := isKeyLike(value) && !strings.ContainsAny(value, " .:/") && !namesRecord
		isLogin := m.joint >= byVerb && listed([]string{"pass", "login"}, m.name)
		return isKey || isLogin && isPasswordLike(value) && !strings.Contains(value, " ")
	case m.label == keyLabel && all(value, isDigit):
		return m.joint >= byVerb && len(value) >= 8 // a shorter one counts tokens
	case m.joint == bySyntax:
		// OpenSSL's -passin takes env:NAME, file:PATH or stdin, and pass:PASSWORD.
		isSource := strings.HasPrefix(value, "env:") || strings.HasPrefix(value, "file:") || value == "stdin"
		return !isSource && (m.quoted || !isCode(value) && !isOption(value))
	case m.quoted && m.joint >= byVerb && !m.distant:
		return !isCode(value) && (m.label == passwordLabel || !strings.Contains(value, " "))
	case isCode(value) || strings.Contains(value, " "):
		return false
	case isHexID(value) || isPasswordLike(value):
		return true
	case m.label == passwordLabel && all(value, isDigit):
		return m.joint >= byVerb && len(value) >= 4 || len(value) >= 6
	}
	return m.takesWord(value)
}

// maxWord is the length of the longest passphrase that is judged by its words.
const maxWord = 64

// takesWord decides on a value that is spelt like a word.
func (m mention) takesWord(value string) bool {
	if len(value) < 4 || len(value) > maxWord || !unicode.IsLetter([]rune(value)[0]) || isTechnical(value) {
		return false
	}
	if m.infinitive && !m.endsClause {
		return false // a password to encrypt the keys
	}
	if m.label == passwordLabel {
		introduced := listed([]string{"with", "using", "and"}, m.previous)
		switch {
		case m.joint == bySpace && !introduced && !m.quoted:
			return len(value) >= 16 && all(value, isLower) && !isOrdinary(value)
		case m.joint == byColon && m.last && !m.distant:
			return !listed(passwordTopics, value)
		}
		return !isOrdinary(value)
	}
	if strings.EqualFold(m.name, "bearer") {
		return len(value) >= 12 && !isOrdinary(value)
	}
	if m.joint < byVerb || m.distant || isOrdinary(value) {
		return false
	}
	return m.joint == byColon && len(value) >= 8 && (m.last || !has(value, isUpper)) || len(value) >= 12 && all(value, isLetter)
}

// isPasswordLike is true of letters mixed with digits or symbols, and of random text.
func isPasswordLike(s string) bool {
	if len(s) < 6 || !has(s, isLetter) || isTechnical(s) {
		return false
	}
	hasSymbol := strings.ContainsAny(strings.Trim(s, "!*"), "!@#$%^&*")
	return hasSymbol || has(s, isDigit) || isOpaque(s)
}

// isTechnical is true of the names, versions, sizes and ticket numbers that are often
// said of passwords and tokens: argon2id, v1.2.0, 32-byte, AUTH-12.
func isTechnical(s string) bool {
	if len(s) > maxWord {
		return false
	}
	lower := strings.ToLower(s)
	for _, name := range technicalNames {
		if strings.HasPrefix(lower, name) && len(lower) <= len(name)+6 {
			return true
		}
	}
	pieces := parts(s)
	isNumber := func(piece string) bool {
		end := skip(piece, 0, isDigit)
		return end > 0 && end <= 4 && len(piece)-end <= 3 && all(piece[end:], isLetter) || piece[0] == 'v' && all(piece[1:], isDigit)
	}
	switch {
	case !slices.ContainsFunc(pieces, isNumber):
		return false
	case isTicket(s):
		return true
	}
	return !slices.ContainsFunc(pieces, func(piece string) bool { return !isNumber(piece) && !isOrdinary(piece) })
}

var technicalNames = []string{
	"argon2", "bcrypt", "scrypt", "pbkdf2", "sha1", "sha2", "sha3", "sha5", "sha-", "md5", "base32", "base58", "base64", "oauth", "auth0",
	"aes", "rsa", "ed25519", "x25519", "secp256", "x509", "hs256", "rs256", "es256", "utf-8", "utf8", "uint", "int32", "int64", "erc20", "erc-", "web3", "1password", "k8s", "e2e",
}

func isTicket(s string) bool {
	project, number, _ := strings.Cut(s, "-")
	return len(project) <= 5 && all(project, isUpper) && all(number, isDigit)
}

func isUUID(s string) bool { return len(s) == 36 && strings.Count(s, "-") == 4 && isHexID(s) }

// isOrdinary reports whether s is made of words that a sentence about a password would use.
func isOrdinary(s string) bool {
	ordinary := true
	new(words.Scanner).Scan(s, func(t words.Token) {
		if t.Kind == words.Whole || t.Kind == words.Numbered {
			return
		}
		inflected := slices.ContainsFunc(wordEndings, func(ending string) bool { return hasSuffixFold(t.Text, ending) })
		ordinary = ordinary && (inflected || listed(passwordTopics, t.Text) || words.Prior(t.Text, t.Stem) < words.Uncovered)
	})
	return ordinary
}

var wordEndings = []string{"ed", "ing", "ly", "tion", "tions", "sion", "ment", "able", "ible", "less", "ive", "ous", "ity", "ance", "ence"}

// passwordTopics are said of a password, and are seldom one.
var passwordTopics = []string{
	"reset", "required", "optional", "wrong", "incorrect", "invalid", "valid", "empty", "blank", "weak", "strong", "expired", "expiry", "stale",
	"hash", "hashed", "hashes", "plaintext", "cleartext", "hidden", "visible", "unset", "missing", "mandatory", "insecure", "secure", "unknown",
	"strength", "policy", "recovery", "manager", "prompt", "mismatch", "overview", "basics", "lifecycle", "lifetime", "absent", "opaque", "unique",
}

// isPlaceholder is true of what people write in place of a secret.
func isPlaceholder(s string) bool {
	if s == "" || strings.HasPrefix(s, Marker[:len(Marker)-1]) || listed(emptyValues, s) || strings.Trim(s, "xX*.…•_-=|") == "" {
		return true
	}
	isPattern := strings.HasPrefix(strings.TrimLeft(s, `\(.`), "*") && strings.Contains(s, ".*")
	// The brace that closes {name!r} may have been taken for the end of a sentence.
	isField := s[0] == '{' && (strings.HasSuffix(s, "}") || strings.HasSuffix(s, "!r")) && strings.ContainsAny(s, "[(.!") && isOrdinary(s[:skip(s, 1, isLetter)])
	if isPattern || isField || strings.HasPrefix(s, `\$`) && isPlaceholder(s[1:]) {
		return true
	}
	if strings.HasSuffix(s, "****") || strings.HasSuffix(s, "...") && len(s) <= len("sk-ant-...") {
		return true
	}
	for _, opening := range []string{"${", "$(", "#{", "{{", "%(", "your_", "your-"} {
		if hasPrefixFold(s, opening) {
			return true
		}
	}
	name, _, _ := strings.Cut(strings.TrimRight(s[1:], ">}]"), "/")
	if isOneOf(s[0], "<{[") {
		return all(name, func(c byte) bool { return isLetter(c) || isOneOf(c, "_-. ") })
	}
	isVariable := all(name, isLetter) || all(name, func(c byte) bool { return isUpper(c) || isDigit(c) || c == '_' })
	return s[0] == '$' && (isVariable || strings.Contains(name, "_") && all(name, isTokenByte))
}

var emptyValues = []string{
	"true", "false", "yes", "no", "on", "off", "null", "nil", "none", "undefined", "string", "str", "text", "int", "number", "bool", "boolean",
	"read", "write", "include", "same-origin", "omit", "redacted", "await", "new", "%s",
}

// isLocation is true of a path or URL, which says where the secret is.
func isLocation(s string) bool {
	if strings.HasPrefix(s, "~/") || strings.HasPrefix(s, "./") || strings.HasPrefix(s, "../") || strings.Contains(s, "://") {
		return true
	}
	if slices.ContainsFunc(topFolders, func(top string) bool { return strings.HasPrefix(s, top) }) {
		return true
	}
	isPath := strings.Contains(s, "/") && all(s, func(c byte) bool { return isTokenByte(c) || isOneOf(c, "/.:@") })
	dot := strings.LastIndexByte(s, '.')
	return isPath && !isOpaque(s) && (s[0] == '/' || dot > 0 && startsWithExtension(s[dot:]))
}

// isCode is true of an expression or a variable's name: getToken(), env.DB_PASSWORD.
func isCode(s string) bool {
	name := s[:skip(s, 0, func(c byte) bool { return isAlnum(c) || c == '_' || c == '.' })]
	if name == "" || len(name) > maxWord || isDigit(name[0]) || isOpaque(name) {
		return false
	}
	if rest := s[len(name):]; rest != "" {
		return isOneOf(rest[0], "([<") && (!has(name, isDigit) || strings.Contains(name, ".") || strings.HasPrefix(rest, "()")) || strings.HasPrefix(rest, "?.") || strings.HasPrefix(rest, "::")
	}
	if owner, _, dotted := strings.Cut(name, "."); dotted {
		return isOrdinary(owner) || len(owner) <= 4 && all(owner, isLower) || labelOf("", name) != noLabel
	}
	head, _ := cutLastWord(name)
	isConstant := strings.Contains(name, "_") && !has(name, isLower)
	return head != "" && !has(name, isDigit) && (isConstant || isLower(name[0]) && has(name, isUpper) && labelOf("", name) != noLabel)
}
