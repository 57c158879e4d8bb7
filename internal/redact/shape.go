package redact

import (
	"slices"
	"strings"
)

const (
	minPassword = 6
	// symbols are what people add to a password when a form demands it.
	symbols = "!@#$%^&*"
)

func isSymbol(c byte) bool {
	return c == '!' || c == '@' || '#' <= c && c <= '&' || c == '^' || c == '*'
}

func isDigitOrSymbol(c byte) bool { return isDigit(c) || isSymbol(c) }

// couldBePassword is true of letters mixed with digits or symbols, unless they make
// something else: a path, an address, a hash, a version, a variable or an option.
func couldBePassword(s string) bool {
	if len(s) < minPassword || len(s) > maxWord || !has(s, isLetter) || !has(s, isDigitOrSymbol) || isOneOf(s[0], "-.~+") {
		return false
	}
	dot := strings.LastIndexByte(s, '.')
	switch {
	case strings.Contains(s, "/"), dot >= 0 && startsWithExtension(s[dot:]), strings.Count(s, ".") > 1:
		return false
	case all(strings.TrimLeft(strings.TrimPrefix(s, "0x"), "#@"), func(c byte) bool { return isHex(c) || isOneOf(c, "-^~!.") }):
		return false
	case strings.Contains(s, "**"), strings.Contains(s, ".*"), strings.Contains(s, "A-Z"), strings.HasPrefix(s, "$$") && !has(s, isDigit), strings.Count(s, "%") > 1 && !isScrambled(s):
		return false
	case isOneOf(s[0], "@$!&*#^%") && all(s[1:], isTokenByte) && !isGibberish(s[1:]), isULID(s):
		return false
	}
	return !isPlaceholder(s) && !isVersioned(s)
}

// isVersioned is true of sha256sum, v2beta1, react@18 and HEAD^2.
func isVersioned(s string) bool {
	if !has(s, isSymbol) {
		return isTechnical(s) && !endsInYear(s)
	}
	name, version, _ := strings.Cut(s, "@")
	isRelease := version != "" && isOneOf(version[0], "v^~") && all(version[1:], isDigit) || len(version) <= 2 || strings.Contains(version, ".")
	return version != "" && isRelease && !has(name, isUpper) || strings.HasPrefix(s, "HEAD") || version == "2x" || version == "3x"
}

func endsInYear(s string) bool {
	start := skipBack(s, len(s), isDigit)
	return len(s)-start == 4 && start > 0 && isLetter(s[start-1])
}

// hasPasswordShape is true of a word that is likely a password wherever it stands.
func hasPasswordShape(s string) bool {
	const minLength = 8
	return len(s) >= minLength && (isDecorated(s) || isLeet(s) || isNumberedWord(s) || isGibberish(s))
}

// isDecorated is true of Summer2026! and Admin@123, but not of the reference shop#123.
func isDecorated(s string) bool {
	mixedCase := has(s, isUpper) && has(s, isLower)
	bare := strings.TrimRight(s, symbols)
	switch name, number, _ := strings.Cut(s, "#"); {
	case !has(s, isSymbol), !mixedCase && (!strings.HasSuffix(s, "!") || !all(bare, isAlnum)):
		return false
	case number != "" && strings.Trim(number, "0123456789-") == "":
		return isNumberedWord(name+number) && (len(number) >= 4 || number == "123")
	}
	return has(s, isDigit) || strings.ContainsAny(bare, "@$") && has(s[len(bare):], isSymbol)
}

// isNumberedWord is true of Summer2026 and BlueHorse77, but not of Float64 or Phase12.
func isNumberedWord(s string) bool {
	start := skipBack(s, len(s), isDigit)
	word, number := s[:start], s[start:]
	if len(number) < 2 || len(word) < 4 || !all(word, isLetter) || !isUpper(word[0]) || !isLower(word[1]) {
		return false
	}
	return !isWidth(number) && (len(number) >= 4 || number == "123" || !isOrdinary(word))
}

// isSmallNumberedWord is true of walrus301, but not of issue301. In prose it is as likely
// the name of a machine or a person.
func isSmallNumberedWord(s string) bool {
	start := skipBack(s, len(s), isDigit)
	word, number := s[:start], s[start:]
	return len(word) >= 5 && len(number) >= 2 && len(number) <= 4 && all(word, isLower) && !isWidth(number) && !isOrdinary(word)
}

// isWidth is true of the numbers of bits that end the names of types and ciphers.
func isWidth(number string) bool {
	return slices.Contains([]string{"16", "32", "64", "128", "256", "512"}, number)
}

// isRandomLetters is true of a generated password that happens to have no digit.
func isRandomLetters(s string) bool {
	if len(s) < 10 || !all(s, isLetter) {
		return false
	}
	rises := 0
	for i := 1; i < len(s); i++ {
		if isLower(s[i-1]) && isUpper(s[i]) {
			rises++
		}
	}
	return rises >= 2 && lettersInWords(s)*3 <= len(s)
}

// isLeet is true of a word that has digits or symbols for letters, as p@ssw0rd has.
func isLeet(s string) bool {
	const signs, letters = "013457@$", "oieastas"
	plain := []byte(strings.TrimRight(s, "0123456789"+symbols))
	swapped := 0
	for i, c := range plain {
		if at := strings.IndexByte(signs, c); at >= 0 {
			plain[i] = letters[at]
			swapped++
		}
	}
	word := string(plain)
	// With one swap, only a small letter after it tells Tig3r from OAuth2Client.
	isSwapped := swapped >= 2 || swapped == 1 && isUpper(s[0]) && all(word[1:], isLower) && !strings.Contains(s, "@")
	return isSwapped && swapped*2 < len(word) && all(word, isLetter) && lettersInWords(word) == len(word)
}

// isGibberish is true of what a password generator makes: both cases and something else,
// and few letters that read as words.
func isGibberish(s string) bool {
	if !has(s, isUpper) || !has(s, isLower) || !has(s, isDigitOrSymbol) {
		return false
	}
	// An id has its kind in front, as in cus_N4bX7q or GHSA-c2j3-45gr.
	if kind := max(skip(s, 0, isLower), skip(s, 0, isUpper)); kind >= 3 && kind < len(s) && isOneOf(s[kind], "_-") {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		if a, b := s[i-1], s[i]; isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) || isSymbol(b) {
			changes++
		}
	}
	return changes*4 >= len(s) && lettersInWords(s)*2 <= len(s)
}

// isScrambled is true of a generated password with brackets and other marks in it, but
// not of a pattern or a format.
func isScrambled(s string) bool {
	isPattern := slices.ContainsFunc([]string{`\`, "A-Z", "a-z", "0-9", ".*", "${", "$(", "%Y", "%H", "/", "|"}, func(sign string) bool { return strings.Contains(s, sign) })
	return len(s) >= 10 && len(s) <= maxWord && !isPattern && has(s, isSymbol) && has(s, isDigit) && isGibberish(s)
}

// lettersInWords counts the letters of the parts that could be words: runs of small letters,
// perhaps after a capital, that have a vowel and seldom a rare pair.
func lettersInWords(s string) (count int) {
	for start := 0; start < len(s); {
		end := skip(s, start+1, isLower)
		if !isLetter(s[start]) {
			start++
			continue
		}
		rare := 0
		for i := start + 1; i < end; i++ {
			if !isCommonPair(s[i-1], s[i]) {
				rare++
			}
		}
		if n := end - start; n >= 3 && rare <= n/5 && strings.ContainsAny(s[start:end], "aeiouyAEIOU") {
			count += n
		}
		start = end
	}
	return count
}

// isName is true of what a program or a thing is more likely called than a password:
// app-db-1, user_v2, OAuth2Callback, python3 or bob@host.
func isName(s string) bool {
	switch {
	case strings.ContainsAny(s, "-_.+"):
		return !has(s, isUpper) || !has(s, isLower) || len(s)-skipBack(s, len(s), isDigitOrSymbol) < 2
	case has(s, isSymbol):
		return !has(s, isDigit) && !has(s, isUpper)
	}
	start := skipBack(s, len(s), isDigit)
	if start == len(s) {
		return lettersInWords(s)*2 > len(s) && has(s[1:], isUpper)
	}
	return !has(s, isLower) || len(s)-start == 1 && isOrdinary(s[:start])
}

// IsDistinctive reports whether a secret is unlike a word or a name, so that the same text
// elsewhere is the same secret.
func IsDistinctive(secret string) bool {
	return isKeyLike(secret) || couldBePassword(secret) && (hasPasswordShape(secret) || !isName(secret))
}
