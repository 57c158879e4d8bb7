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
	// lessons are due at this moment, and notices are the layers' lines for the user.
	lessons []crumb.Crumb
	notices []string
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
	// pageMap names so many pages, in at most mapBytes.
	pageMap          string
	mapped, mapBytes int

	// unsaved is true if the new state cannot be kept. What must be said only once
	// is then left out, or it would be said on every prompt.
	unsaved bool
	// anonymous is true for an event with no session id, as when a person pipes one in.
	anonymous bool
}

// composition is a reply, with the crumbs in it.
type composition struct {
	reply   client.Reply
	shown   []crumb.Crumb
	lessons render.Lessons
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
	s.Briefed = s.Briefed || f.block.Occasion == render.AtStart
	if f.file != "" {
		// A parallel tool call may have opened it a moment ago.
		if s.Context.HasFile(f.file) {
			f.result.Crumbs = nil
		} else {
			s.Context = s.Context.WithFile(f.file)
		}
	}
	block := f.block
	// A tool call after the end of a turn is one of that turn's last steps.
	mayAsk := !block.MidTurn || s.Delegated
	if s.Question != "" && mayAsk && !f.unsaved && block.Occasion == render.AtWords {
		block.Notes = []string{s.Question}
		s.Question = ""
	}
	chosen := pick.Choose(f.result.Crumbs, f.turn, s.Context.Memory)
	var c composition
	c.lessons, s.Context = chooseLessons(f.lessons, s.Context, block, chosen.Kept())
	block.Unmatched = slices.DeleteFunc(chosen.Unmatched(block.Answers), func(a crumb.Answer) bool {
		return slices.ContainsFunc(c.lessons.Shown, func(l crumb.Crumb) bool { return l.Probe == a.Probe })
	})
	if f.terms != nil {
		s.Terms = f.terms
	}
	if f.terms != nil && !chosen.AnyMatched() && len(c.lessons.Shown) == 0 && (!f.unsaved || f.anonymous) {
		switch {
		case len(block.Unmatched) > 0 && !f.chore && !s.Context.Reminded:
			block.Notes = append([]string{block.Reminder()}, block.Notes...)
			s.Context.Reminded = true
		case allFailed(block.Answers) && !s.Context.ToldOfFailure:
			block.Notes = append([]string{block.Fallback()}, block.Notes...)
			s.Context.ToldOfFailure = true
		}
	}

	if block.Occasion == render.AtStart {
		c.shown = block.Fit(chosen.Kept())
		c.reply.Context, f.mapped = briefing(block, c, f)
	} else {
		c.shown = block.WithLessons(c.lessons).Fit(chosen.Kept())
		c.reply.Context = block.RenderWith(c.lessons, c.shown)
	}
	if f.terms != nil || f.turn.Kind != pick.Prompt {
		s.Context.Memory = s.Context.Memory.After(f.turn, chosen, c.shown)
	}
	if len(c.shown)+len(c.lessons.Shown) == 0 && f.pageMap == "" {
		c.silence = whySilent(chosen, f)
	}
	// A line at every search and file would soon go unread.
	if f.notify && !block.MidTurn {
		c.reply.Notice = render.Notice(c.shown, f.mapped, block.Project)
	}
	if f.notify {
		c.reply.Notice = joinLines(c.lessons.Notice(), c.reply.Notice)
	}
	if f.configProblem != "" && !s.Warned && !f.unsaved {
		c.reply.Notice = strings.TrimSpace(c.reply.Notice + "\nbrainspike: " + render.Line(f.configProblem, 300))
		s.Warned = true
	}
	return c, s
}

// chooseLessons takes those that the agent lacks and the reply has room for, and gives its
// context after them. A briefing has them in a block of their own.
func chooseLessons(due []crumb.Crumb, had conversation.Context, block render.Block, crumbs []crumb.Crumb) (render.Lessons, conversation.Context) {
	// A parallel tool call may have brought one a moment ago.
	due = slices.DeleteFunc(slices.Clone(due), func(c crumb.Crumb) bool {
		return slices.Contains(had.Lessons, c.ID()) || c.Score == nil && slices.Contains(had.Counted, c.ID())
	})
	if block.Occasion == render.AtStart {
		block, crumbs = render.Block{}, nil
	}
	l := block.FitLessons(due, crumbs)
	had.Lessons, had.Counted = withIDs(had.Lessons, l.Shown), withIDs(had.Counted, l.Counted)
	had.OwesLessons = had.OwesLessons && len(l.Shown) == 0
	return l, had
}

func withIDs(ids []string, crumbs []crumb.Crumb) []string {
	ids = slices.Clip(ids)
	for _, c := range crumbs {
		ids = append(ids, c.ID())
	}
	return ids
}

// briefing is the lessons, the other crumbs and the map, which gives way to those two. It
// also counts the pages that the map names.
func briefing(block render.Block, c composition, f findings) (text string, mapped int) {
	// A user who asks for a larger map than the default gets a larger briefing.
	const besideMap = 2000
	limit := besideMap + max(besideMap, f.mapBytes) - 1
	text = joinLines(render.Block{}.RenderWith(c.lessons, nil), block.Render(c.shown))
	pageMap, mapped := f.pageMap, f.mapped
	for budget := min(f.mapBytes, len(pageMap)); pageMap != "" && len(joinLines(text, pageMap)) > limit; {
		budget = max(0, budget-(len(joinLines(text, pageMap))-limit))
		var named map[string]bool
		pageMap, named = render.Map(f.result.Pages, block.Project, budget)
		mapped = len(named)
	}
	return joinLines(text, pageMap), mapped
}

// joinLines leaves out the empty ones.
func joinLines(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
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
