package text

import (
	"slices"
	"strings"
)

// Link is one URL found in a text.
type Link struct {
	// Text is the URL as typed. It may hold credentials.
	Text string
	// Canonical is the spelling that all forms of the page share. It holds no
	// user name, password or access token, and is for comparing, not fetching.
	Canonical string
}

// maxLink is the longest link in bytes. A longer one is data, not an address.
const maxLink = 8 << 10

// Links finds the web links in s, in order: http and https URLs, addresses such
// as www.example.com or example.com/page, DOIs and arXiv ids. It takes time in
// proportion to s, and fetches nothing.
//
// It uses no regular expression, because the usual one (xurls) takes longer to
// compile than the rest of a query, and reads on through Chinese and Japanese
// sentences.
func Links(s string) []Link {
	var links []Link
	for done, at := 0, 0; ; at++ {
		next := strings.IndexAny(s[at:], ":/.")
		if next < 0 {
			return links
		}
		at += next
		start, prefix, ok := linkStart(s, done, at)
		if !ok {
			continue
		}
		end := linkEnd(s, start)
		if end <= at {
			continue
		}
		if raw := s[start:end]; len(raw) <= maxLink {
			if canonical, ok := canonicalLink(prefix, raw); ok {
				links = append(links, Link{Text: raw, Canonical: canonical})
			}
		}
		done = end
		at = end - 1
	}
}

// linkStart reports whether the ':', '/' or '.' at s[at] is near the head of a
// link that starts at or after done, and what must go before it to make a URL.
func linkStart(s string, done, at int) (start int, prefix string, ok bool) {
	before := s[done:at]
	after := s[at+1:]
	switch s[at] {
	case ':':
		for _, scheme := range []string{"https", "http"} {
			if hasSuffixFold(before, scheme) && strings.HasPrefix(after, "//") {
				return at - len(scheme), "", true
			}
		}
		if id := strings.TrimPrefix(after, " "); hasSuffixFold(before, "arxiv") && id != "" && isASCIIWord(id[0]) {
			return at - len("arxiv"), "", true
		}
	case '.':
		start = at - len("www")
		return start, "https://", hasSuffixFold(before, "www") && startsWord(s, start)
	case '/':
		start = at
		for start > done && (isASCIIWord(s[start-1]) || s[start-1] == '.' || s[start-1] == '-') {
			start--
		}
		switch name := s[start:at]; {
		case !strings.Contains(name, ".") || !startsWord(s, start):
		case isDOIPrefix(name):
			return start, "https://doi.org/", true
		case isBareSite(strings.ToLower(name), after):
			return start, "https://", true
		}
	}
	return 0, "", false
}

// startsWord is false inside a word, a path, an e-mail address or another kind of URL.
func startsWord(s string, i int) bool {
	return i == 0 || !isASCIIWord(s[i-1]) && !strings.ContainsRune(`/@.-\`, rune(s[i-1]))
}

// isBareSite reports whether host/rest, with no scheme, reads as a web address
// and not as a file path or the name of a package.
func isBareSite(host, rest string) bool {
	if rest == "" || rest[0] <= ' ' {
		return false
	}
	if host == "github.com" || host == "gitlab.com" {
		path := strings.Fields(rest[:min(len(rest), 200)] + " .")[0]
		return strings.Contains(path, "/issues/") || strings.Contains(path, "/pull/") || strings.Contains(path, "/merge_requests/")
	}
	under := func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }
	return slices.ContainsFunc(bareSites, under) && !slices.ContainsFunc(packageHosts, under)
}

var (
	bareSites    = []string{"com", "org", "edu", "gov", "youtu.be"}
	packageHosts = []string{"golang.org", "go.uber.org", "modernc.org", "gonum.org", "bitbucket.org", "cloud.google.com", "amazonaws.com"}
)

func isDOIPrefix(s string) bool {
	registrant, ok := strings.CutPrefix(s, "10.")
	return ok && len(registrant) >= 4 && len(registrant) <= 9 && allDigits(registrant)
}

func allDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func isASCIIWord(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
