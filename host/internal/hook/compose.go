package hook

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/search"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/engine/text"
)

// findings is all that an event found out before the conversation has its say.
type findings struct {
	// block has the layers' answers, but no crumbs or notes yet.
	block  render.Block
	result search.Result
	turn   pick.Turn
	// terms is what a follow-up may borrow. It is nil for a prompt with no subject,
	// and for other events.
	terms []text.Term
	// chore is true for a routine request, such as "add a test for this".
	chore bool
	// file is the file that the agent is opening, if any.
	file  string
	began time.Time
	now   time.Time
	// notify is true if the user wants to see what the agent is given.
	notify bool
	// configProblem is the first mistake in config.toml, if any.
	configProblem string

	// resetsContext is true if the agent has lost what it was shown.
	resetsContext bool
	// forks is true at the start of a conversation that is a copy of another.
	forks bool
	// inherited is the state of that other, if it is known.
	inherited *conversation.State
	// pageMap names so many pages.
	pageMap string
	mapped  int

	// unsaved is true if the new state cannot be kept. What must be said only once
	// is then left out, or it would be said on every prompt.
	unsaved bool
	// anonymous is true for an event with no session id, as when a person pipes one in.
	anonymous bool
}

// composition is a reply, with the crumbs in it.
type composition struct {
	reply client.Reply
	shown []crumb.Crumb
	// silence says why there is no crumb.
	silence string
}

// compose makes the reply to an event, and the conversation's state after it. It is
// a pure function.
func compose(s conversation.State, f findings) (composition, conversation.State) {
	if f.resetsContext {
		s.LoseContext(f.now)
	}
	if f.inherited != nil && s.Began.IsZero() {
		s.Context = f.inherited.Context
		s.Terms = f.inherited.Terms
	}
	s.Began = cmp.Or(s.Began, f.began)
	s.Forked = s.Forked || f.forks
	if f.file != "" {
		// A parallel tool call may have opened it a moment ago.
		if s.Context.HasFile(f.file) {
			return composition{}, s
		}
		s.Context = s.Context.WithFile(f.file)
	}
	block := f.block
	// A tool call after the end of a turn is one of that turn's last steps.
	mayAsk := !block.MidTurn || s.Delegated
	if s.Question != "" && mayAsk && !f.unsaved && block.Occasion == render.AtWords {
		block.Notes = []string{s.Question}
		s.Question = ""
	}
	chosen := pick.Choose(f.result.Crumbs, f.turn, s.Context.Memory)
	block.Unmatched = chosen.Unmatched(block.Answers)
	if f.terms != nil {
		s.Terms = f.terms
	}
	if f.terms != nil && !chosen.AnyMatched() && (!f.unsaved || f.anonymous) {
		switch {
		case len(block.Unmatched) > 0 && !f.chore && !s.Context.Reminded:
			block.Notes = append([]string{block.Reminder()}, block.Notes...)
			s.Context.Reminded = true
		case allFailed(block.Answers) && !s.Context.ToldOfFailure:
			block.Notes = append([]string{block.Fallback()}, block.Notes...)
			s.Context.ToldOfFailure = true
		}
	}

	c := composition{shown: block.Fit(chosen.Kept())}
	c.reply.Context = strings.TrimSpace(block.Render(c.shown) + "\n" + f.pageMap)
	if f.terms != nil || f.turn.Kind != pick.Prompt {
		s.Context.Memory = s.Context.Memory.After(f.turn, chosen, c.shown)
	}
	if len(c.shown) == 0 && f.pageMap == "" {
		c.silence = whySilent(chosen, f)
	}
	if f.notify {
		c.reply.Notice = render.Notice(c.shown, f.mapped, block.Project)
	}
	if f.configProblem != "" && !s.Warned && !f.unsaved {
		c.reply.Notice = strings.TrimSpace(c.reply.Notice + "\nbrainspike: " + render.Line(f.configProblem, 300))
		s.Warned = true
	}
	return c, s
}

const noSubject = "the prompt names no subject, so no layer was asked"

// whySilent explains a reply with no crumb, for `brainspike log`. It holds nothing of
// the prompt.
func whySilent(chosen pick.List, f findings) string {
	answers := f.block.Answers
	switch {
	case len(answers) == 0:
		return noSubject
	case chosen.AnyMatched():
		return "the best match was left out: " + cmp.Or(chosen.WhySilent(), "it is too long for a block")
	case allFailed(answers):
		return "every layer failed"
	case slices.ContainsFunc(answers, func(a crumb.Answer) bool { return a.Partial }):
		return "nothing matched yet, and an index is still being built"
	case !anyIn(answers, crumb.Answered) && !anyIn(answers, crumb.Present):
		return "no layer is here"
	case f.chore:
		return "the prompt is a routine request"
	case len(chosen) > 0:
		return "the best match was too weak"
	}
	return "nothing matched"
}

// allFailed reports whether some probe failed and none answered.
func allFailed(answers []crumb.Answer) bool {
	return anyIn(answers, crumb.Failed) && !anyIn(answers, crumb.Answered)
}

func anyIn(answers []crumb.Answer, state crumb.State) bool {
	return slices.ContainsFunc(answers, func(a crumb.Answer) bool { return a.State == state })
}
