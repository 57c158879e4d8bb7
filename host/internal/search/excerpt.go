package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
)

// MatchingLine gives at most limit characters of the line that a crumb matched on. A long
// line loses its start, if the first matching word would otherwise be cut off.
func MatchingLine(c crumb.Crumb, terms []text.Term, limit int) string {
	const maxLine = 4000
	line := render.Line(cmp.Or(c.Excerpt, c.Summary), maxLine)
	at := -1
	new(words.Scanner).Scan(line, func(t words.Token) {
		if at < 0 && slices.ContainsFunc(terms, func(term text.Term) bool { return term.Stem == t.Stem }) {
			at = strings.Index(line, t.Text)
		}
	})
	if before := []rune(line[:max(0, at)]); len(before) > limit*2/3 && len([]rune(line)) > limit {
		lead := string(before[len(before)-limit/4:])
		if _, wholeWords, found := strings.Cut(lead, " "); found {
			lead = wholeWords
		}
		line = "…" + lead + line[at:]
	}
	return render.Line(line, limit)
}
