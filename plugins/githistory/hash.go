package githistory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	// A prompt with more hashes or more bytes than these is a pasted log.
	maxNamedHashes = 3
	maxNamingText  = 500
)

// isHash reports whether a word in lower case could be the start of a commit's hash.
func isHash(word string) bool {
	const longest = 64 // SHA-256
	return len(word) >= minHashLength && len(word) <= longest && strings.Trim(word, "0123456789abcdef") == ""
}

// namedCommits gives the commits whose hashes a prompt or a search holds.
func (r repository) namedCommits(ctx context.Context, q sdk.Query, layer history.Layer) (crumbs []sdk.Crumb, err error) {
	if q.Mode != sdk.Search || q.Event == "tool" || len(q.Text) > maxNamingText {
		return nil, nil
	}
	var hashes, links []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(q.Text), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if isHash(word) {
			hashes = append(hashes, word)
			links = append(links, hashLink+word[:minHashLength])
		}
	}
	if len(hashes) == 0 || len(hashes) > maxNamedHashes {
		return nil, nil
	}
	hits, _, err := layer.Index.Lookup(ctx, index.Selection{Links: links, Interactive: q.Event == ""})
	for _, start := range hashes {
		h, found := r.named(ctx, start, hits)
		if found && !layer.View.Skip(h) {
			c := sdk.Crumb{Key: h.Key, Title: h.Title, Score: new(history.NamedScore), Explanation: "the query gives its hash"}
			finish(h, &c)
			crumbs = append(crumbs, c)
		}
	}
	return crumbs, err
}

// named finds a commit by the start of its hash. Git is asked about one that the index
// lacks, such as a plain merge or a very old commit.
func (r repository) named(ctx context.Context, start string, indexed []index.Hit) (index.Hit, bool) {
	i := slices.IndexFunc(indexed, func(h index.Hit) bool { return strings.HasPrefix(hashOf(h), start) })
	if i >= 0 && r.branch().Head == r.headStamp() {
		return indexed[i], true
	}
	c, err := r.find(ctx, start)
	if err != nil {
		return index.Hit{}, false
	}
	return index.Hit{Key: c.key(), Title: redact.Mask(cmp.Or(c.title(), c.subject)), Time: c.time, Meta: c.meta()}, true
}
