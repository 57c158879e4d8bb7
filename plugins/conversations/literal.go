package conversations

import (
	"cmp"
	"context"
	"slices"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/sdk"
)

// literal reads the conversations themselves, the latest first, until it has enough.
func literal(ctx context.Context, q sdk.Query) (res sdk.Result, err error) {
	found := list(q.Scope)
	// A fork repeats its parent's records, and counts once.
	type record struct{ root, id string }
	counted := map[record]bool{}
	isNew := func(root string, e transcripts.Entry) bool {
		r := record{root, e.ID}
		repeated := counted[r] && e.ID != ""
		counted[r] = true
		return !repeated
	}
	for _, c := range found.Conversations {
		if ctx.Err() != nil || len(res.Crumbs) >= q.Limit {
			break
		}
		if c.Session == q.SessionID || !c.MayHold(q.Text) {
			continue
		}
		crumb, mentioned := firstMention(c, q.Text, isNew)
		if mentioned {
			res.Crumbs = append(res.Crumbs, crumb)
		}
	}
	return res, ctx.Err()
}

func firstMention(c transcripts.Conversation, literal string, isNew func(root string, e transcripts.Entry) bool) (crumb sdk.Crumb, found bool) {
	var root string
	for x, err := range exchanges(c, transcripts.Position{}, "") {
		if err != nil {
			debuglog.Dropped("read "+c.Source(), err)
			break
		}
		root = cmp.Or(root, x.entries[0].ID)
		i := slices.IndexFunc(x.entries, func(e transcripts.Entry) bool {
			isSpeech := e.Kind == transcripts.Prompt || e.Kind == transcripts.Reply
			return isSpeech && words.ContainsLiteral(e.Text, literal) && isNew(root, e)
		})
		if i >= 0 {
			crumb.Line = x.entries[i].Line()
			finish(hitOf(c, x, root), &crumb)
			return crumb, true
		}
	}
	return crumb, false
}
