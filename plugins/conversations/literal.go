package conversations

import (
	"context"
	"errors"
	"slices"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/sdk"
)

// literal reads the conversations that may hold a text, the latest first, until it has enough.
func (p *project) literal(ctx context.Context, q sdk.Query) (res sdk.Result, err error) {
	if res.Partial, err = p.catchUp(ctx); res.Partial || err != nil {
		return res, err
	}
	var a archive.Archive
	defer a.Close()
	heads, err := p.heads(&a)
	if err != nil {
		return res, err
	}
	candidates, err := a.MayHold(p.key, q.Text)
	if err != nil {
		return res, err
	}
	// A fork repeats its parent's exchanges, and counts once.
	counted := map[string]bool{}
	for _, h := range heads {
		if ctx.Err() != nil || len(res.Crumbs) >= q.Limit {
			break
		}
		if h.Session == q.SessionID || !candidates[h.ID] {
			continue
		}
		c, err := a.Load(h)
		if err != nil && !errors.Is(err, archive.ErrNotFound) {
			return res, err
		}
		if crumb, mentioned := firstMention(c, q.Text, counted); mentioned {
			res.Crumbs = append(res.Crumbs, crumb)
		}
	}
	return res, ctx.Err()
}

// firstMention passes over the exchanges in counted, and adds the one that it finds.
func firstMention(c archive.Conversation, literal string, counted map[string]bool) (crumb sdk.Crumb, found bool) {
	for i, x := range c.Exchanges {
		at := slices.IndexFunc(x.Steps, func(s archive.Step) bool { return s.IsSpeech() && words.ContainsLiteral(s.Text, literal) })
		if at < 0 || x.TakenBack || x.Record != "" && counted[x.CopyHash()] {
			continue
		}
		counted[x.CopyHash()] = true
		crumb.Line = x.Steps[at].Line
		finish(hitOf(c, x, c.Titles()[i]), &crumb)
		return crumb, true
	}
	return crumb, false
}
