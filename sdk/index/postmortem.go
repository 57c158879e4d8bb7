package index

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// IsPostmortem reports whether a title or a path is that of an account of what went wrong.
func IsPostmortem(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"postmortem", "post-mortem", "post mortem", "incidents/", "incident report"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// postmortems gives those that hold the path of the query's file, the newest first. They do
// not expire, since the file is still what broke.
func (f finder) postmortems() (found findings, err error) {
	// It is below a change of the last hours, and above an old one.
	const namesFile = 0.75
	relative, err := filepath.Rel(f.query.Root, f.query.Path)
	if err != nil {
		return found, err
	}
	var tokens []words.Token
	new(words.Scanner).Scan(relative, func(t words.Token) { tokens = append(tokens, t) })
	// A name such as "build" is only a word.
	if len(tokens) == 0 || tokens[0].Kind != words.Whole || len(tokens[0].Text) < len(relative)-len(".") {
		return found, nil
	}
	lists, err := f.lookUp([]uint32{tokens[0].Hash})
	if err != nil {
		return found, err
	}
	err = f.items("SELECT items.id, items.key, title, meta, time FROM json_each(?) CROSS JOIN items ON items.id = value",
		[]any{jsonList(lists.IDs(holdsKey(tokens[0].Hash)))}, nil, func(_ int64, c candidate) {
			if IsPostmortem(c.hit.Title+" "+strings.TrimPrefix(c.hit.Key, f.query.Root)) && c.hit.Key != f.query.Path && (f.view.Skip == nil || !f.view.Skip(c.hit)) {
				c.crumb.Score = new(namesFile)
				c.crumb.Explanation = "a postmortem that names the file"
				found.candidates = append(found.candidates, c)
			}
		})
	slices.SortFunc(found.candidates, newestFirst)
	return found, err
}
