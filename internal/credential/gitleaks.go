package credential

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// GenericRule is the rule by which gitleaks guesses from a name.
const GenericRule = "generic-api-key"

// leakRule is a rule in gitleaks' configuration. Gitleaks' own detector compiles all of
// them at once, which takes longer than a prompt may.
type leakRule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	Allowlists      []*allowlist

	compiled func() *regexp.Regexp
}

// allowlist describes the matches that are harmless.
type allowlist struct {
	RegexTarget               string
	Regexes, Stopwords, Paths []string

	compiled func() *regexp.Regexp
}

type keyword struct {
	text string
	rule *leakRule
}

// namePrefix opens many rules, to take in the start of a variable's name. It makes a regex
// many times slower, so [leakRule.find] does that work instead.
const namePrefix = `[\w.-]{0,50}?`

// leakKeywords lists the rules' keywords by their first byte.
var leakKeywords = sync.OnceValue(func() (keywords *[256][]keyword) {
	var file struct {
		Allowlist *allowlist
		Rules     []*leakRule
	}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic(err) // the text is part of the program
	}
	file.Allowlist.Paths = nil
	file.Allowlist.prepare()
	keywords = new([256][]keyword)
	for _, r := range file.Rules {
		if r.Path != "" { // it holds only in one kind of file
			continue
		}
		source := strings.ReplaceAll(r.Regex, namePrefix, "")
		if r.ID == GenericRule {
			source = "^(?:" + source + ")"
		}
		r.compiled = lazyRegex(source)
		for _, list := range r.Allowlists {
			list.prepare()
		}
		r.Allowlists = append(r.Allowlists, file.Allowlist)
		for _, text := range r.Keywords {
			text = lowerASCII(text)
			keywords[text[0]] = append(keywords[text[0]], keyword{text, r})
		}
	}
	return keywords
})

// FindKnown gives the matches of gitleaks' rules. A rule reads the whole text if its
// keyword is there, so the text should be short.
func FindKnown(text string) (found []Match) {
	const maxGeneric = 250 // a name, a sign and the longest value that is no base64
	keywords := leakKeywords()
	lower := lowerASCII(text)
	var tried []*leakRule
	for i := range len(lower) {
		for _, k := range keywords[lower[i]] {
			last := i + len(k.text) - 1
			switch {
			case last >= len(lower) || lower[last] != k.text[last-i] || lower[i:last+1] != k.text:
			case k.rule.ID == GenericRule: // its keywords are everywhere, and each starts a match
				found = append(found, k.rule.find(text[:min(len(text), i+maxGeneric)], i)...)
			case !slices.Contains(tried, k.rule):
				tried = append(tried, k.rule)
				found = append(found, k.rule.find(text, 0)...)
			}
		}
	}
	return found
}

func (r *leakRule) find(whole string, from int) (found []Match) {
	text := whole[from:]
	for _, at := range r.compiled().FindAllStringSubmatchIndex(text, -1) {
		value := firstGroup(at)
		if r.SecretGroup > 0 {
			value = span{at[2*r.SecretGroup], at[2*r.SecretGroup+1]}
		}
		const maxName = 50
		head := whole[max(0, from+at[0]-maxName) : from+at[0]]
		name := head[len(strings.TrimRightFunc(head, isNameRune)):]
		m := Match{Rule: r.ID, Text: name + text[at[0]:at[1]], Secret: text[value.start:value.end], Start: from + value.start}
		allows := func(list *allowlist) bool { return list.allows(m) }
		if entropy(m.Secret) > r.Entropy && !IsIdentifier(m) && !slices.ContainsFunc(r.Allowlists, allows) {
			found = append(found, m)
		}
	}
	return found
}

func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_.-", r)
}

func (a *allowlist) prepare() {
	a.compiled = lazyRegex("(?:" + strings.Join(a.Regexes, ")|(?:") + ")")
}

func (a *allowlist) allows(m Match) bool {
	if len(a.Paths) > 0 {
		return false
	}
	lower := lowerASCII(m.Secret)
	if slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) }) {
		return true
	}
	target := m.Secret
	if a.RegexTarget != "" {
		target = m.Text
	}
	return len(a.Regexes) > 0 && a.compiled().MatchString(target)
}

// entropy is Shannon's, in bits for each byte.
func entropy(s string) (bits float64) {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
