// Package nudge asks the agent, once, whether work that saved no memory found
// anything worth keeping.
package nudge

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/calls"
	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/shell"
)

// Real work is this many tool calls of which one changed something, or this many changes.
const (
	realCalls = 8
	realEdits = 3
)

// Answer handles the end of an agent's turn. open loads the probes, and is called
// only while the conversation may still need the question.
func Answer(ctx context.Context, e client.Event, open func() *fanout.Session) client.Reply {
	id := conversation.ID{Session: e.SessionID, Agent: e.AgentID}
	parent := conversation.ID{Session: e.SessionID}
	if e.StopHookActive || e.SessionID == "" || id.Peek().NudgeDone {
		return client.Reply{}
	}
	session := open()
	if session.Config.Nudge == config.NudgeOff {
		return client.Reply{}
	}
	// The layers come first: with nowhere to save, the transcript need not be read.
	answers := slices.DeleteFunc(fanout.Plain(session.Detect(ctx)), func(a crumb.Answer) bool { return a.State == crumb.Disabled })
	// A layer that the briefing has explained is named first, since not all may fit.
	slices.SortStableFunc(answers, func(a, b crumb.Answer) int { return len(b.Store.Briefing) - len(a.Store.Briefing) })
	places := render.Stores(answers)
	if places == "" {
		return client.Reply{}
	}
	each, err := calls.Of(ctx, calls.Source{
		Agent: e.Client.Name, Session: e.SessionID, Transcript: e.Transcript(), Folder: session.Project.Cwd, IsSubagent: e.AgentID != "",
	})
	if err != nil { // without the transcript there is no work to see
		debuglog.Dropped("read the transcript", err)
		return client.Reply{}
	}
	made := slices.DeleteFunc(each[0], func(c calls.Call) bool { return c.Failed })
	// When a subagent has saved a memory, its parent need not be asked either.
	if saved(made, answers, session.Project.Cwd) {
		for _, done := range []conversation.ID{id, parent} {
			debuglog.Dropped("save the conversation", done.Update(func(s *conversation.State) { s.NudgeDone = true }))
		}
		return client.Reply{}
	}
	if !isRealWork(made) || !claim(id) {
		return client.Reply{}
	}
	atOnce := session.Config.Nudge == config.NudgeNow && e.Client.ContinuesAtStop
	who := "This conversation"
	if e.AgentID != "" && !atOnce {
		who = "A subagent"
	}
	question := fmt.Sprintf("%s made %d tool calls and saved no memory. Is anything from that work worth keeping? It would go to %s.", who, len(made), places)
	if atOnce {
		question += "\nThe next reply replaces your last one, so whether or not you save anything, repeat your last answer in full."
		return client.Reply{Context: render.Block{Notes: []string{question}}.Render(nil)}
	}
	// Context on this event would force a turn whose reply replaces the answer.
	if err := parent.Update(func(s *conversation.State) {
		s.Question = question
		s.Delegated = e.AgentID != ""
	}); err != nil {
		return client.Reply{}
	}
	return client.Reply{Notice: "brainspike: this work saved no memory; the agent will be asked next whether anything is worth keeping."}
}

// claim records that the question is being asked, and reports whether this is the
// first time. If that cannot be recorded it reports false, or every turn would ask.
func claim(id conversation.ID) (first bool) {
	err := id.Update(func(s *conversation.State) {
		first = !s.NudgeDone
		s.NudgeDone = true
	})
	return first && err == nil
}

func isRealWork(made []calls.Call) bool {
	edits := 0
	for _, c := range made {
		if c.Written != "" || slices.ContainsFunc(shell.Written(c.Command), isLasting) {
			edits++
		}
	}
	return len(made) >= realCalls && edits > 0 || edits >= realEdits
}

// isLasting is false of the places where a command only throws its output.
func isLasting(file string) bool {
	return file != "" && !paths.Within("/dev", file) && !paths.Within("/tmp", file)
}

func saved(made []calls.Call, answers []crumb.Answer, cwd string) bool {
	return slices.ContainsFunc(answers, func(a crumb.Answer) bool {
		return slices.ContainsFunc(made, func(c calls.Call) bool { return savesTo(c, a.Store, cwd) })
	})
}

func savesTo(c calls.Call, store crumb.Store, cwd string) bool {
	for _, pattern := range store.Tools {
		if matches, _ := path.Match(pattern, c.Name); matches {
			return true
		}
	}
	if slices.ContainsFunc(store.Commands, func(words string) bool { return runs(c.Command, strings.Fields(words)) }) {
		return true
	}
	if len(store.Paths) == 0 {
		return false
	}
	for _, file := range append(shell.Written(c.Command), c.Written) {
		if file == "" {
			continue
		}
		file = paths.Expand(file)
		if !filepath.IsAbs(file) {
			file = filepath.Join(cwd, file)
		}
		resolved, _ := filepath.EvalSymlinks(file)
		if slices.ContainsFunc(store.Paths, func(dir string) bool { return paths.Within(dir, file) || paths.Within(dir, resolved) }) {
			return true
		}
	}
	return false
}

// runs reports whether a shell line has a command that starts with these words, and does
// more than ask for help.
func runs(line string, words []string) bool {
	if len(words) == 0 || !strings.Contains(line, words[0]) {
		return false
	}
	commands, _ := shell.Commands(line) // a line that does not parse saves nothing
	return slices.ContainsFunc(commands, func(c shell.Command) bool {
		return c.Program() == words[0] && len(c.Args) >= len(words) && slices.Equal(c.Args[1:len(words)], words[1:]) &&
			!slices.Contains(c.Args, "--help") && !slices.Contains(c.Args, "-h")
	})
}
