package hook

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/search"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/shell"
	"github.com/brainspike/brainspike/internal/tally"
)

// momentOf says what the agent is doing, for the probes that keep lessons. It is nil for a
// tool call that no lesson can be waiting for.
func (t turn) momentOf() *fanout.Moment {
	const maxPaths = 256
	had := t.before.Context
	if t.ResetsContext() {
		had = conversation.Context{}
	}
	read, written := t.Touched()
	command := t.Command()
	m := &fanout.Moment{
		// A lesson may be saved in the middle of a conversation, a subagent may have had no
		// start, and some agents have none after a compaction.
		Standing: t.Kind == client.Start || t.AgentID != "" || had.OwesLessons || t.before.Briefed && t.Kind == client.Prompt,
		Read:     resolved(read[:min(len(read), maxPaths)]), Written: resolved(written[:min(len(written), maxPaths)]),
		Command: redact.Mask(command[:min(len(command), shell.MaxLine)]),
		Shown:   had.Lessons, Counted: had.Counted,
	}
	if isMidTurn(t.Event) && !m.Standing && command == "" && len(read)+len(written) == 0 {
		return nil
	}
	return m
}

// resolved follows the symlinks in paths, also of files that are yet to be written.
func resolved(paths []string) (targets []string) {
	for _, path := range paths {
		targets = append(targets, resolve(path))
	}
	return targets
}

func resolve(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if dir := filepath.Dir(path); err != nil && dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return target
}

// answerMoment answers an event that searches nothing. It can still bring lessons, and
// carry the nudge's question to the agent.
func (t turn) answerMoment(ctx context.Context) client.Reply {
	f := t.findings(search.Result{}, pick.Turn{Kind: pick.Request})
	if t.moment != nil {
		t.addLessons(ctx, t.session(), &f)
	}
	if len(f.lessons) > 0 || t.before.Question != "" && (t.Kind == client.Prompt || t.Kind == client.ToolResult) {
		return t.finish(f).reply
	}
	if t.Kind == client.Prompt {
		t.record(nil, composition{silence: noSubject})
	}
	return client.Reply{Notice: t.newNotices(f.notices)}
}

// addLessons asks only the probes that keep lessons.
func (t turn) addLessons(ctx context.Context, session *fanout.Session, f *findings) {
	answers := session.Query(ctx, fanout.Request{Mode: fanout.Lessons, Moment: t.moment, Event: t.eventName(), Tool: t.ToolName, Began: f.began})
	f.lessons, f.notices, f.notify = lessonsIn(answers), noticesIn(answers), session.Config.Notify
}

// answerSubagentStart gives a subagent the lessons, since it sees nothing of its parent's.
func (t turn) answerSubagentStart(ctx context.Context) client.Reply {
	if t.ResetsContext() {
		t.compact()
	}
	return t.answerMoment(ctx)
}

// eventName is the event as the proto names it.
func (t turn) eventName() string {
	switch t.Kind {
	case client.Prompt:
		return "prompt"
	case client.Start:
		return "start"
	}
	return "tool"
}

// withPrompt gives the turn whose moment is that prompt.
func (t turn) withPrompt(q query.Query) turn {
	m := *t.moment
	m.Prompt = q
	t.moment = &m
	return t
}

// lessonsIn gives the lessons that the user has not muted. Those that the moment calls for
// come before the standing ones.
func lessonsIn(answers []fanout.Answer) []crumb.Crumb {
	var called, standing []crumb.Crumb
	for _, a := range answers {
		for _, c := range a.Lessons {
			if c.Score == nil {
				standing = append(standing, c)
			} else if *c.Score >= 0.5 {
				called = append(called, c)
			}
		}
	}
	if len(called)+len(standing) == 0 {
		return nil
	}
	muted, err := switches.LoadMuted()
	debuglog.Dropped("read the muted keys", err)
	return slices.DeleteFunc(append(called, standing...), func(c crumb.Crumb) bool { return muted.Has(c.Probe, c.Key, c.Location) })
}

func countShown(l render.Lessons) {
	if os.Getenv(DoctorVariable) != "" {
		return
	}
	for _, c := range l.Shown {
		debuglog.Dropped("count a lesson", tally.Add(c.ID()))
	}
}
