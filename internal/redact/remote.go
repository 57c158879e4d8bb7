package redact

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/brainspike/brainspike/internal/engine/text"
)

// maxLink keeps a link well within what a PostgreSQL index entry can hold.
const maxLink = 1000

// linkValues finds where a link's values begin: at its query or its fragment, or at a part
// of its path that holds a parameter or an e-mail address, as a mail tracker's does.
var linkValues = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[?#]|/[^/?#]*(=|[^/?#]@[^/?#]*\.[A-Za-z])`)
})

// queries finds parameters in prose. It needs no link around them, since an address may
// lack its scheme, and a link ends at a character such as "|" that its query may hold.
var queries = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[?#&;][\w.%\[\]-]+=([^\s、。，を]*([^\s\pPを]|]))?`)
})

// Link is the form in which a canonical link leaves the machine. The canonical
// form has already lost its named credentials. What merely looks like a token
// may as well be the page's id, so it is hashed: pages stay distinct, and nobody
// can open one with it.
//
// No list of names would tell an address or a one-time code from a page's number, so all
// values become one hash of the whole link. The team index's migration 003
// gave its stored links this form: a change here needs another migration.
func Link(canonical string) string {
	link := replaceRuns(canonical, isTokenByte, func(run string) string {
		if mayBeToken(run) {
			return hash(run)
		}
		return run
	})
	if len(link) > maxLink {
		link = strings.ToValidUTF8(link[:maxLink/2], "") + hash(link)
	}
	values := linkValues().FindStringIndex(link)
	isVideo := strings.HasPrefix(link, "https://youtube.com/watch?v=") && !strings.ContainsAny(link, "&#")
	if values == nil || isVideo {
		return link
	}
	return link[:values[0]] + "?" + hash(link)
}

// Title rewrites the links in a title with Link, less their queries, and blanks out other secrets.
func Title(s string) string {
	const blank = "…"
	s = withoutQueries(Mask(s))
	var b strings.Builder
	for _, link := range text.Links(s) {
		before, after, _ := strings.Cut(s, link.Text)
		b.WriteString(withoutPrivate(before, blank))
		page, _, _ := strings.Cut(Link(link.Canonical), "?")
		b.WriteString(page)
		s = after
	}
	return b.String() + withoutPrivate(s, blank)
}

// Prose is s with no links, addresses or secrets, fit to take terms from.
func Prose(s string) string {
	s = withoutQueries(Mask(s))
	var b strings.Builder
	for _, link := range text.Links(s) {
		before, after, _ := strings.Cut(s, link.Text)
		b.WriteString(before + " ")
		s = after
	}
	return withoutPrivate(b.String()+s, " ")
}

func withoutQueries(s string) string {
	if !strings.Contains(s, "=") { // most text, which the expression is slow on
		return s
	}
	return queries().ReplaceAllString(s, "")
}

// withoutPrivate takes masked text. It puts blank in place of each marker, and of what
// may be shown here but not sent away: addresses, and ids that could be keys.
func withoutPrivate(masked, blank string) string {
	masked = replaceRuns(masked, func(c byte) bool { return ' ' < c && c < 0x7f }, func(field string) string {
		isAddress := strings.LastIndexByte(field, '@') > 0 && strings.ContainsAny(field, ".:")
		if isAddress || strings.Contains(field, "://") {
			return blank
		}
		return replaceRuns(field, isTokenByte, func(run string) string {
			if mayBeToken(run) {
				return blank
			}
			return run
		})
	})
	return strings.ReplaceAll(masked, Marker, blank)
}

// mayBeToken reports whether a run of token bytes could be a key. Unlike Mask, it says
// yes to hashes and UUIDs, because a false alarm costs only one search term.
//
// Team databases hold links that were hashed by this rule. If it changes, those links
// are no longer recalled.
func mayBeToken(run string) bool {
	if len(run) < minOpaque || !has(run, isLetter) {
		return false
	}
	prefixes := []string{
		"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "xapp-", "sk-", "sk_live_", "sk_test_",
		"AKIA", "ASIA", "AIza", "eyJ",
	}
	if isHexID(run) || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(run, prefix) }) {
		return true
	}
	changes := 0
	for _, part := range parts(run) {
		if len(part) >= 2*minOpaque || len(part) >= minOpaque && has(part, isDigit) {
			return true
		}
		for i := 1; i < len(part); i++ {
			if a, b := part[i-1], part[i]; isDigit(a) != isDigit(b) || isLower(a) && isUpper(b) {
				changes++
			}
		}
	}
	return changes*4 >= len(run)
}

func hash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return "~" + hex.EncodeToString(sum[:7])
}

// replaceRuns passes each longest run of member bytes through replace.
func replaceRuns(s string, member func(byte) bool, replace func(string) string) string {
	var b strings.Builder
	copied := 0
	for start := 0; start < len(s); start++ {
		end := start
		for end < len(s) && member(s[end]) {
			end++
		}
		if end > start {
			if with := replace(s[start:end]); with != s[start:end] {
				b.WriteString(s[copied:start] + with)
				copied = end
			}
		}
		start = end
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}
