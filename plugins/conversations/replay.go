//go:build fit

package conversations

import (
	"context"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// Replay is an index that grows one exchange at a time, so that the program in the folder fit
// can ask each prompt of only what came before it.
type Replay struct {
	index index.Layer
	due   []index.Item
}

// NewReplay keeps its index in a folder.
func NewReplay(dir string) *Replay {
	r := &Replay{}
	r.index = index.Layer{CacheDir: dir, ID: dir, NewReader: func() index.Reader { return r }}
	return r
}

// Items gives what the index holds of a conversation.
func Items(c archive.Conversation) []index.Item { return itemsOf(c) }

// Add makes an exchange known.
func (r *Replay) Add(item index.Item) { r.due = append(r.due, item) }

// Sync implements index.Reader.
func (r *Replay) Sync(w *index.Writer) error {
	for _, item := range r.due {
		if err := w.Replace(item.Key, "added", item); err != nil {
			return err
		}
	}
	r.due = nil
	return nil
}

// Rank ranks the conversations for a prompt as the probe does.
func (r *Replay) Rank(ctx context.Context, q sdk.Query) (history.Ranking, error) {
	p := &project{index: r.index}
	q.Intent.Subject = baseTerms(q.Intent.Subject)
	view, err := p.viewOf(q, nil)
	if err != nil {
		return history.Ranking{}, err
	}
	return p.rank(ctx, q, view)
}
