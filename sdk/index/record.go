package index

import (
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/redact"
)

// record is an item as it is stored.
type record struct {
	Hit
	links    []Link
	digest   int64
	family   int64 // a hash, or 0 for none
	text     string
	headings string // one a line
	stream   score.Stream
}

func (it Item) encode(e *score.Encoder) record {
	// The index keeps these texts as they are. Of all others it keeps only hashes of stems.
	digest := it.digest()
	it.Title = redact.Mask(words.WithoutTerminalCodes(it.Title))
	it.text = redact.Mask(words.WithoutTerminalCodes(it.text))
	var headings strings.Builder
	var sections []score.Section
	for _, s := range it.Sections {
		sections = append(sections, score.Section(s))
		if s.Heading != "" {
			headings.WriteString(strings.ReplaceAll(redact.Mask(words.WithoutTerminalCodes(s.Heading)), "\n", " ") + "\n")
		}
	}
	var family int64
	if it.Family != "" {
		h := fnv.New64a()
		h.Write([]byte(it.Family))
		family = int64(h.Sum64())
	}
	return record{
		Hit:   Hit{Key: it.Key, Title: it.Title, Group: it.Group, Meta: it.Meta, Time: it.Time},
		links: it.Links, text: it.text, digest: digest, headings: headings.String(), stream: e.Encode(it.Title, it.Path, it.Description, sections), family: family,
	}
}

// digest differs between any two versions of an item.
func (it Item) digest() int64 {
	h := fnv.New64a()
	write := func(n int64, texts ...string) {
		b := strconv.AppendInt(nil, n, 10)
		for _, s := range texts {
			b = append(append(b, 0), s...)
		}
		h.Write(append(b, 0))
	}
	write(it.Time.UnixMilli(), it.Title, it.Path, it.Description, it.Group, it.Meta, it.Family, it.text)
	for _, s := range it.Sections {
		write(int64(s.Line), s.Heading, s.Text)
	}
	for _, l := range it.Links {
		write(int64(l.Line), l.Canonical)
	}
	return int64(h.Sum64())
}
