package learn

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/history/place"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

// progress says how far a project's conversations have been read. It holds none of their
// text. A time would not do, since an import or another agent can add older messages.
type progress struct {
	// Read has the line of the last message that was read, by the conversation's ID.
	Read map[string]int `json:"read"`
	// Before has what Read had for the conversations of the last part.
	Before map[string]int `json:"before,omitempty"`
}

func progressFile(key string) string { return paths.Data("learn", statefile.Digest(key)+".json") }

// loadProgress falls back on what was read before the project was moved.
func loadProgress(key string) (p progress, err error) {
	for _, key := range slices.Concat([]string{key}, place.Look(key).Former) {
		if err := statefile.ReadJSON(progressFile(key), &p); err != nil {
			return p, fmt.Errorf("%w; `brainspike learn --all` starts again", err)
		}
		if p.Read != nil {
			return p, nil
		}
	}
	return progress{Read: map[string]int{}}, nil
}

func (p *progress) has(m message) bool { return m.line <= p.Read[m.conversation.ID] }

func (p *progress) advance(covered []message) {
	p.Before = map[string]int{}
	for _, m := range covered {
		p.Before[m.conversation.ID] = p.Read[m.conversation.ID]
	}
	for _, m := range covered {
		p.Read[m.conversation.ID] = max(p.Read[m.conversation.ID], m.line)
	}
}

// stepBack makes the last part unread.
func (p *progress) stepBack() { maps.Copy(p.Read, p.Before) }

// changeProgress saves a change to what is on the disk now, which another run may have moved.
func changeProgress(key string, change func(*progress)) error {
	unlock, err := statefile.Lock(paths.Data("learn", "lock"), 5*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	p, err := loadProgress(key)
	if err != nil { // the caller began anew, or it would not have come this far
		p = progress{Read: map[string]int{}}
	}
	change(&p)
	return statefile.SaveJSON(progressFile(key), p)
}
