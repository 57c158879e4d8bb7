package archive

import (
	"iter"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// grams is a Bloom filter of every run of four bytes in a conversation's speech, in lower
// case. It lets a search for literal text pass over most conversations without reading them.
type grams []byte

// bytesPerBit sets about half the bits for ordinary text, in which most runs repeat.
const bytesPerBit = 2

func newGrams(exchanges []Exchange) grams {
	var said []string
	size := 0
	for _, x := range exchanges {
		for _, s := range x.Steps {
			if s.IsSpeech() {
				said = append(said, s.Text)
				size += len(s.Text)
			}
		}
	}
	g := make(grams, min(64+size/bytesPerBit/8, 16<<10))
	for _, text := range said {
		for bit := range g.bits(words.Caseless(text)) {
			g[bit/8] |= 1 << (bit % 8)
		}
	}
	return g
}

// bits is part of the stored format: a change to it needs a migration.
func (g grams) bits(caseless string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var run uint32
		for i := range len(caseless) {
			run = run<<8 | uint32(caseless[i])
			hash := uint64(run) * 0x9e3779b97f4a7c15 >> 32
			if i >= 3 && !yield(hash*uint64(len(g)*8)>>32) {
				return
			}
		}
	}
}

func (g grams) mayHold(caseless string) bool {
	for bit := range g.bits(caseless) {
		if len(g) > 0 && g[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// MayHold gives the IDs of a project's conversations whose speech may hold a text, in any
// letter case. All that do hold it are among them.
func (a *Archive) MayHold(project, literal string) (ids map[string]bool, err error) {
	caseless := words.Caseless(strings.TrimSpace(literal))
	ids = map[string]bool{}
	err = a.read(func(q queries) error {
		var id string
		var filter []byte
		return q.each("SELECT id, grams FROM contents WHERE project = ?", []any{project}, []any{&id, &filter}, func() {
			if grams(filter).mayHold(caseless) {
				ids[id] = true
			}
		})
	})
	return ids, err
}
