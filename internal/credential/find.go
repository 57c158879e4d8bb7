// Package credential finds credentials in code and configuration, for the push gate and
// for the archive of conversations. It links part of gitleaks, so the hook must not
// import it. A regex is compiled when a text first needs it.
package credential

import (
	"cmp"
	"slices"
	"strings"
)

// Match is one credential.
type Match struct {
	Rule, File string
	// Text is all that the rule matched, and Secret is the value in it.
	Text, Secret string
	// Start is the offset of Secret in the text that was searched.
	Start int
}

// Find gives the credentials that show by where they stand, rule by rule. Unless guess
// is set, it leaves out the rule that goes by a variable's name alone.
//
// Gitleaks would give a regex the whole text for one keyword in it, which made a scan up
// to half again as slow.
func Find(file, text string, guess bool) (found []Match) {
	lowerText := lowerASCII(text)
	lowerFile := lowerASCII(file)
	for _, rule := range rules {
		if !guess && rule.id == assignmentRule {
			continue
		}
		for _, s := range rule.spans(lowerFile, lowerText) {
			part := text[s.start:s.end]
			for _, at := range rule.regex().FindAllStringSubmatchIndex(part, -1) {
				value := firstGroup(at)
				m := Match{rule.id, file, part[at[0]:at[1]], part[value.start:value.end], s.start + value.start}
				if rule.isSecret(m) {
					found = append(found, m)
				}
			}
		}
	}
	return found
}

// span is a part of a text, in bytes.
type span struct{ start, end int }

// firstGroup gives the first group that took part in a match, or else the whole match.
func firstGroup(match []int) span {
	for i := 2; i < len(match); i += 2 {
		if match[i] < match[i+1] {
			return span{match[i], match[i+1]}
		}
	}
	return span{match[0], match[1]}
}

// A minified file is one line, of which a rule reads only this many bytes around a keyword.
const (
	maxBefore = 200
	maxAfter  = 600
)

// spans returns the lines that a rule reads, in order and apart.
func (r rule) spans(file, text string) (merged []span) {
	if slices.ContainsFunc(r.files, func(part string) bool { return strings.Contains(file, part) }) {
		return []span{{0, len(text)}}
	}
	var spans []span
	for _, keyword := range r.keywords {
		for from := 0; ; {
			i := strings.Index(text[from:], keyword)
			if i < 0 {
				break
			}
			at := from + i
			near := text[:min(len(text), at+maxAfter)]
			start := max(0, at-maxBefore)
			spans = append(spans, span{start + lineStart(near[start:], at-start, r.before), lineEnd(near, at, r.after)})
			from = at + len(keyword)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// lineStart returns the start of the line that is n lines above the one that holds at.
func lineStart(text string, at, n int) int {
	for range n + 1 {
		at = strings.LastIndexByte(text[:max(at, 0)], '\n')
	}
	return at + 1
}

// lineEnd returns the end, with its newline, of the line that is n lines below.
func lineEnd(text string, at, n int) int {
	for range n + 1 {
		i := strings.IndexByte(text[at:], '\n')
		if i < 0 {
			return len(text)
		}
		at += i + 1
	}
	return at
}

// lowerASCII keeps each byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
