package publish

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/teamdb/store"
)

const (
	// maxWords is how many terms a note gives at most. A word that occurs once may
	// be a name or a password as well as a subject, so such words only fill up to
	// minWords.
	maxWords     = 12
	minWords     = 5
	maxWordBytes = 40
	// maxNameStems bounds the stems of a title, and of a file's name.
	maxNameStems = 150
)

// picker chooses top terms by each note alone, and not by how rare they are in
// the folder: otherwise every new note would change the others' pointers.
type picker struct {
	scanner words.Scanner
	stemsV1 map[string]string // by the text
}

type candidate struct {
	words.Token
	count  int
	weight float64
}

// unfit is true of chat, numbers, paths, scraps such as the "ll" of "we 'll", and
// of a name or code that occurs only once.
func (c *candidate) unfit() bool {
	switch {
	case c.weight <= words.Chat, len(c.Text) > maxWordBytes, !strings.ContainsFunc(c.Text, unicode.IsLetter), strings.Contains(c.Text, "/"):
		return true
	case strings.ContainsFunc(c.Text, unicode.IsDigit), c.Kind == words.Whole:
		return c.count == 1
	}
	return len(c.Text) < 3 && c.Text == strings.ToLower(c.Text)
}

// fill sets a pointer's words and stems.
func (k *picker) fill(p *store.Pointer, note markdown.Note) {
	p.TitleStems = k.stems(p.Title)
	p.WordStems = k.stems(markdown.Stem(p.Path))
	all := slices.DeleteFunc(k.count(note), func(c *candidate) bool { return slices.Contains(p.TitleStems, c.Stem) })
	// Never more than half, which is what keeps a one-line note from being rebuilt.
	most := min(maxWords, len(all)/2)
	all = slices.DeleteFunc(all, (*candidate).unfit)
	rank := func(c *candidate) float64 { return c.weight * (1 + math.Log(float64(c.count))) }
	slices.SortStableFunc(all, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(min(b.count, 2), min(a.count, 2)), cmp.Compare(rank(b), rank(a)))
	})
	for i, c := range all[:min(most, len(all))] {
		if c.count > 1 || i < minWords {
			p.Words = append(p.Words, strings.ToLower(c.Text))
			p.WordStems = append(p.WordStems, c.Stem)
		}
	}
	slices.Sort(p.Words)
	slices.Sort(p.WordStems)
}

// count lists a note's words in order of first use. Those that its author set
// apart, as tags or in headings, count double.
func (k *picker) count(note markdown.Note) (all []*candidate) {
	byStem := map[string]*candidate{}
	add := func(s string, times int) {
		k.scan(redact.Prose(s), func(t words.Token) {
			if byStem[t.Stem] == nil {
				byStem[t.Stem] = &candidate{Token: t, weight: words.Prior(t.Text, t.Stem)}
				all = append(all, byStem[t.Stem])
			}
			byStem[t.Stem].count += times
		})
	}
	add(strings.Join(slices.Concat(note.Aliases, note.Tags), "\n"), 2)
	add(note.Description, 1)
	for _, section := range note.Sections {
		add(section.Heading, 2)
		add(section.Text, 1)
	}
	return all
}

func (k *picker) stems(s string) (stems []string) {
	k.scan(s, func(t words.Token) {
		if len(stems) < maxNameStems && !slices.Contains(stems, t.Stem) {
			stems = append(stems, t.Stem)
		}
	})
	return stems
}

// scan gives tokens with the stems of [words.StemV1], which the server's rows hold.
func (k *picker) scan(s string, emit func(words.Token)) {
	if k.stemsV1 == nil {
		k.stemsV1 = map[string]string{}
	}
	k.scanner.Scan(s, func(t words.Token) {
		stem, known := k.stemsV1[t.Text]
		if !known {
			stem = words.StemV1(t.Text)
			k.stemsV1[strings.Clone(t.Text)] = stem
		}
		if stem != "" {
			t.Stem = stem
			emit(t)
		}
	})
}
