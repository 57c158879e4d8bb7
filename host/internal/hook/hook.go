// Package hook answers one client event: it makes the query, asks the probes,
// picks and renders.
package hook

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/guard"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/statefile"
)

// The deadlines, counted from the start of the hook.
const (
	promptTotal = 9 * time.Second
	toolTotal   = 3 * time.Second
	toolProbe   = 1500 * time.Millisecond
	// wrapUp is kept back from the probes, to end them and to write the reply.
	wrapUp = 400 * time.Millisecond
	// exitTime is kept back for the process to start and exit.
	exitTime = 100 * time.Millisecond
)

// Answer reads one event and returns it with the reply. It returns in time
// whatever blocks or panics. An error is for the curious: the hook still succeeds.
func Answer(stdin io.Reader, agent *client.Client) (client.Event, client.Reply, error) {
	type outcome struct {
		event client.Event
		reply client.Reply
		err   error
	}
	start := time.Now()
	limit := time.NewTimer(promptTotal - exitTime)
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		o.err = guard.Run(func() (err error) {
			if o.event, err = client.Read(stdin, agent); err != nil {
				return err
			}
			total := promptTotal
			if isMidTurn(o.event) {
				total = toolTotal
			}
			limit.Reset(time.Until(start.Add(total - exitTime)))
			ctx, cancel := context.WithDeadline(context.Background(), start.Add(total-wrapUp))
			defer cancel()
			o.reply = handle(ctx, o.event, start)
			return nil
		})
		done <- o
	}()
	select {
	case o := <-done:
		return o.event, o.reply, o.err
	case <-limit.C:
		return client.Event{}, client.Reply{}, errors.New("out of time")
	}
}

// turn is one event being answered.
type turn struct {
	client.Event
	// start is by the real clock, and now is the present for the rules.
	start, now time.Time
	project    project.Project
	id         conversation.ID
	// before is the conversation's state when the event came, read without the lock.
	before conversation.State
	// moment is what the probes that keep lessons are asked about, if anything.
	moment *fanout.Moment
}

func handle(ctx context.Context, e client.Event, start time.Time) client.Reply {
	t := turn{Event: e, start: start, now: clock.Now(), id: conversation.ID{Session: e.SessionID, Agent: e.AgentID}}
	if e.Kind == client.Other || isMidTurn(e) && !config.Env("BRAINSPIKE_PRETOOL", true) {
		return client.Reply{}
	}
	t.project = project.Current(e.Cwd)
	if why, _ := switches.WhyOff(t.project); why != "" {
		return client.Reply{}
	}
	t.before = t.id.Peek()
	t = t.inSubagent()
	t.moment = t.momentOf()
	switch e.Kind {
	case client.Prompt:
		return t.answerPrompt(ctx)
	case client.Tool:
		return t.answerTool(ctx)
	case client.ToolResult:
		return t.answerMoment(ctx)
	case client.File:
		return t.answerFile(ctx)
	case client.Failure:
		return t.answerFailure(ctx)
	case client.Start:
		if e.StartsSubagent() {
			return t.answerSubagentStart(ctx)
		}
		return t.answerStart(ctx)
	case client.Stop:
		return t.answerStop(ctx)
	case client.Compact:
		t.compact()
	}
	return client.Reply{}
}

// compact notes that the agent has lost what it was shown.
func (t turn) compact() {
	debuglog.Dropped("save the conversation", t.id.Update(func(s *conversation.State) {
		s.LoseContext(t.now)
		s.Context.OwesLessons = true
		s.Briefed = true
	}))
}

func isMidTurn(e client.Event) bool {
	return slices.Contains([]client.Kind{client.Tool, client.ToolResult, client.File, client.Failure}, e.Kind)
}

func (t turn) session() *fanout.Session {
	s, err := fanout.NewSession(t.project)
	if err != nil { // the built-in probes still work
		s.Config.Problems = append(s.Config.Problems, err)
	}
	s.Client = t.Client.Name
	s.Conversation = t.SessionID
	if !isMidTurn(t.Event) {
		return s
	}
	s.Timeout = toolProbe
	if seconds, err := strconv.ParseFloat(os.Getenv("BRAINSPIKE_PROBE_TIMEOUT"), 64); err == nil && seconds > 0 {
		for i := range s.Probes {
			s.Probes[i].Config.Timeout = time.Duration(min(seconds, toolTotal.Seconds()) * float64(time.Second))
		}
	}
	return s
}

// inSubagent gives the tool calls between a Delegate and its Return a state of their own, or
// the subagent would use up the crumbs and lessons of its parent.
func (t turn) inSubagent() turn {
	running := ""
	switch {
	case t.Kind == client.Delegate:
		running = statefile.Digest(t.Timestamp, string(t.ToolInput))
	case t.before.Subagent == "":
		return t
	case isMidTurn(t.Event):
		t.AgentID, t.id.Agent = t.before.Subagent, t.before.Subagent
		t.before = t.id.Peek()
		return t
	}
	debuglog.Dropped("save the conversation", t.id.Update(func(s *conversation.State) { s.Subagent = running }))
	return t
}
