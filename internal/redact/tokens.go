package redact

import (
	"slices"
	"strings"
)

const (
	// minOpaque is the length from which random text is taken for a secret.
	minOpaque = 16
	// minBase64 is that length for a run with slashes, which may also be a path.
	minBase64 = 28
)

// surePrefixes start nothing but a token: those of GitHub, GitLab, Slack, Stripe,
// Anthropic, OpenAI, Google and others, and JWTs.
var surePrefixes = []string{
	"ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "gldt-", "glrt-", "glptt-", "glsa_", "glc_",
	"xoxa-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-1-",
	"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "sk-ant-", "sk-proj-", "sk-or-", "sk-svcacct-",
	"AIza", "GOCSPX-", "eyJ", "pypi-AgE", "dop_v1_", "doo_v1_", "dckr_pat_", "shpat_", "shpss_", "shpca_", "sq0atp-", "sq0csp-",
	"lin_api_", "sb_secret_", "sntrys_", "sntryu_", "tskey-", "ATATT3", "AGE-SECRET-KEY-1", "PMAK-", "NRAK-", "hvs.", "ya29.",
}

// likelyPrefixes also start ordinary names, such as npm_config_cache. They mark a
// token if a long, unbroken part follows.
var likelyPrefixes = []string{
	"sk-", "sk_", "npm_", "hf_", "gsk_", "xai-", "pplx-", "r8_", "re_", "sbp_", "ntn_", "nvapi-", "pcsk_", "lsv2_", "figd_", "phx_",
	"key-", "secret_", "xkeysib-", "rubygems_", "pul-", "dapi", "SK", "SG.", "dp.pt.", "dp.st.",
}

// tokens finds the secrets that show by their own shape: a known prefix, or random text.
func tokens(s string) (found []Span) {
	url := 0 // the end of the last URL
	for i := 0; i < len(s); {
		if !isBase64Byte(s[i]) {
			if strings.HasPrefix(s[i:], "://") {
				url = urlEnd(s, i+len("://"))
			}
			i += escapeLen(s[i:])
			continue
		}
		end := skip(s, i, isBase64Byte)
		start, ok := prefixedStart(s, i, end)
		if i >= url && isRandomRun(s, i, end) && (!ok || !strings.Contains(s[i:start], "/") || isOpaque(s[i:start])) {
			start, ok = i, true
		}
		if ok {
			end = tokenEnd(s, start, i < url)
			found = append(found, Span{start, end})
		}
		i = end
	}
	return found
}

// escapeLen is the length of an escape such as \n or %20 at the start of s, or else 1.
// A token may follow one directly.
func escapeLen(s string) int {
	switch {
	case len(s) > 1 && s[0] == '\\' && isOneOf(s[1], "nrt"):
		return 2
	case len(s) > 2 && s[0] == '%' && isHex(s[1]) && isHex(s[2]):
		return 3
	}
	return 1
}

// prefixedStart looks for a token with a known prefix at each part of s[start:end].
func prefixedStart(s string, start, end int) (int, bool) {
	const window = 64 // enough of a token to know it by
	for i := start; i < end; i = skip(s, i, isAlnum) + 1 {
		head := s[i:min(len(s), i+window)]
		head = head[:skip(head, 0, func(c byte) bool { return isTokenByte(c) || c == '.' })]
		if len(head) >= 12 && hasTokenPrefix(head) {
			return i, true
		}
	}
	return 0, false
}

func hasTokenPrefix(s string) bool {
	for _, prefix := range surePrefixes {
		if s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			body, _, _ := strings.Cut(s[len(prefix):], ".")
			return len(body) >= 8 && !isWords(body)
		}
	}
	for _, prefix := range likelyPrefixes {
		if s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			body, _, _ := strings.Cut(s[len(prefix):], ".")
			marked := !isLetter(prefix[len(prefix)-1])
			return slices.ContainsFunc(parts(body), func(part string) bool {
				return len(part) >= minOpaque && (has(part, isDigit) || isOpaque(part)) || marked && len(part) >= 2*minOpaque
			})
		}
	}
	// The id of an AWS key has 20 capitals and digits.
	isID := skip(s, 0, func(c byte) bool { return isUpper(c) || isDigit(c) }) >= 20
	return isID && (strings.HasPrefix(s, "AKIA") || strings.HasPrefix(s, "ASIA"))
}

// isWords reports whether s is short words with marks between, as in ghp_your_token.
func isWords(s string) bool {
	return !slices.ContainsFunc(parts(s), func(part string) bool { return len(part) > 10 || !all(part, isLower) })
}

// tokenEnd takes in the padding of base64, and the parts after dots, as a JWT has them.
func tokenEnd(s string, start int, inURL bool) int {
	const minPart = 6 // anything shorter is a file's extension or the next sentence
	member := isBase64Byte
	if inURL {
		member = isTokenByte
	}
	end := skip(s, start, member)
	for strings.HasPrefix(s[end:], ".") {
		next := skip(s, end+1, member)
		if next-end <= minPart && end-start > minPart {
			break
		}
		end = next
	}
	return skip(s, end, func(c byte) bool { return c == '=' })
}

// isRandomRun reports whether s[start:end] is random text, and no path or file name.
func isRandomRun(s string, start, end int) bool {
	run := s[start:end]
	if len(run) < minOpaque || startsWithExtension(s[end:]) || isNodeID(run) {
		return false
	}
	if !strings.Contains(run, "/") {
		return isOpaque(run) && !isULID(run) && !followsIDName(s, start)
	}
	rooted := start > 0 && run[0] == '/' && isOneOf(s[start-1], "~.")
	rooted = rooted || slices.ContainsFunc(topFolders, func(top string) bool { return strings.HasPrefix(run, top) })
	// A path has neither a plus sign nor padding.
	isBase64 := len(run) >= minBase64 || strings.Contains(run, "+") || strings.HasPrefix(s[end:], "=")
	return !rooted && isBase64 && has(run, isUpper) && has(run, isLower) && looksRandom(run)
}

var topFolders = []string{"/home/", "/Users/", "/tmp/", "/var/", "/private/", "/usr/", "/opt/", "/etc/", "/mnt/", "/nix/", "/root/"}

func startsWithExtension(s string) bool {
	if !strings.HasPrefix(s, ".") {
		return false
	}
	end := skip(s, 1, func(c byte) bool { return isLower(c) || isDigit(c) })
	return end > 1 && end <= len(".jsonl") && (end == len(s) || !isTokenByte(s[end]))
}

// isNodeID is true of an id in GitHub's GraphQL API, such as PR_kwDOAbc.
func isNodeID(s string) bool {
	kind := skip(s, 0, isUpper)
	return kind > 0 && kind <= len("PVTSSF") && (strings.HasPrefix(s[kind:], "_kwDO") || strings.HasPrefix(s[kind:], "_lA"))
}

// followsIDName reports whether s[i] starts the value of a name such as requestId, but not
// of one such as secret_id.
func followsIDName(s string, i int) bool {
	before := s[max(0, i-maxWord):i]
	name := strings.TrimRight(before, ` "'\:=`)
	head, last := cutLastWord(name[skipBack(name, len(name), isTokenByte):])
	_, owner := cutLastWord(head)
	return strings.ContainsAny(before[len(name):], ":=") && strings.EqualFold(last, "id") &&
		head != "" && labelOf("", head) == noLabel && !strings.EqualFold(owner, "session")
}

func isULID(s string) bool {
	return len(s) == 26 && strings.HasPrefix(s, "01") && !has(s, isLower)
}

// isOpaque reports whether s, or a long part of it, is random text.
func isOpaque(s string) bool {
	if len(s) < minOpaque {
		return false
	}
	return looksRandom(s) || slices.ContainsFunc(parts(s), looksRandom)
}

// isHexID is true of a hash, a UUID, and a key that is written like one.
func isHexID(s string) bool {
	return len(s) >= minOpaque && all(s, func(c byte) bool { return isHex(c) || c == '-' }) && has(s, isLetter)
}

// isKeyLike reports whether s is a key, given that a key may be expected there.
func isKeyLike(s string) bool { return isHexID(s) || isOpaque(s) }

// parts splits s at each mark.
func parts(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r > 'z' || !isAlnum(byte(r)) })
}

// looksRandom counts the steps from one character to the next that words seldom take:
// between a letter and a digit, to a capital, or within a rare pair of letters. Random
// text takes one at three steps in four, and a camelCase name at one in five.
//
// Short parts do not count, as in k8s-e2e-i18n, nor do hexadecimal ones, as in a hash.
func looksRandom(s string) bool {
	const minPart, minSteps = 6, 12
	var steps, odd int
	for _, part := range parts(s) {
		if len(part) < minPart || all(strings.TrimPrefix(part, "0x"), isHex) {
			continue
		}
		for i := 1; i < len(part); i++ {
			a, b := part[i-1], part[i]
			if isDigit(a) && isDigit(b) {
				continue
			}
			steps++
			if isDigit(a) || isDigit(b) || isLower(a) && isUpper(b) || !isCommonPair(a, b) {
				odd++
			}
		}
	}
	// The longer the text, the less a name strays from its usual share.
	return steps >= minSteps && odd*100 >= 32*steps+280
}

func isCommonPair(a, b byte) bool {
	const toLower = 'a' - 'A'
	return isOneOf(b|toLower, followers[a|toLower-'a'])
}

// followers lists, for each letter, those that often come next. These 300 pairs make
// up 97% of the pairs in a vocabulary of technical English.
var followers = [26]string{
	"bcdfgiklmnprstuvwxyz", "aeilorsu", "acehiklorstuy", "abdegilmorsuvy", "abcdefghilmnopqrstuvwxy", "aefilorstuy", "aeghilmnorsu",
	"aeiortuy", "abcdefgklmnoprstvxz", "eu", "eins", "adeilostuvy", "abeilmopsuy", "acdefgiklnostuvy", "abcdefgiklmnoprstuvwy",
	"aehiloprstu", "u", "abcdefgiklmnoprstuvy", "acefhiklmnopstuwy", "acehilmoprstuwy", "abcdefgilmnprst", "aeio", "aehinors",
	"aceiptx", "eimnps", "aei",
}
