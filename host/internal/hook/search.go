package hook

import (
	"cmp"
	"context"
	"slices"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/event"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/query"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/config"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
	"github.com/brainspike/brainspike/sdk/text"
)

const (
	// asked is more than is shown, so that a repeated question gets the next ones.
	asked = 20
	// keptTerms is how many of a prompt's terms a follow-up can borrow.
	keptTerms = 12
)

// search answers a prompt, a tool call or a tool's result.
func (t turn) search(ctx context.Context) event.Reply {
	before := t.id.Peek()
	var q query.Query
	if t.Kind != event.ToolResult {
		q = query.New(t.Text())
	}
	if t.Kind == event.Prompt {
		q = q.Following(before.Terms)
	}
	if !t.Recalls() {
		q.Links = nil
	}
	f := findings{block: render.Block{Project: t.project, MidTurn: t.Kind != event.Prompt}, config: new(config.Config)}
	if !q.SmallTalk() {
		pool := t.pool()
		req := pool.Request(pb.Mode_MODE_SEARCH, q, asked)
		req.Event = "prompt"
		if t.Kind == event.Tool {
			req.Event, req.Tool = "tool", t.ToolName
		}
		f.gather(pool, req, pool.Query(ctx, req), pick.Weak)
	} else if before.Question == "" {
		return event.Reply{}
	}

	reply, shown := t.tell(func(s *conversation.State, remembers bool) (event.Reply, pick.List) {
		block := f.block
		if remembers && s.Question != "" {
			block.Notes, s.Question = []string{s.Question}, ""
		}
		if t.Kind != event.Prompt {
			return f.fit(block, s, asked)
		}
		if len(q.Terms) > 0 {
			s.Terms = heaviest(q.Terms)
			// What cannot be remembered as said would be said on every prompt.
			if remembers || t.SessionID == "" {
				block.Notes = append(f.standIn(block, s), block.Notes...)
			}
		}
		reply, shown := f.fit(block, s, asked)
		if problems := f.config.Problems; remembers && !s.Warned && len(problems) > 0 {
			reply.Notice, s.Warned = "brainspike: "+render.Line(problems[0].Error(), 300), true
		}
		return reply, shown
	})
	t.record(f.block.Answers, shown, reply.Context)
	if t.Kind == event.Tool && len(shown) > 0 {
		t.logToolCall(q.Text, shown)
	}
	return reply
}

func heaviest(terms []text.Term) []text.Term {
	sorted := slices.SortedStableFunc(slices.Values(terms), func(a, b text.Term) int { return cmp.Compare(b.Weight, a.Weight) })
	return sorted[:min(len(sorted), keptTerms)]
}
