package hook

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/search"
	"github.com/brainspike/brainspike/host/internal/toolwords"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/errorline"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/plugin/launch"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/statefile"
)

// The host asks each probe for more crumbs than it shows, as some will be muted,
// named in the prompt, or on the map.
const (
	promptLimit   = 8
	briefingLimit = 20
)

// answerPrompt answers a message from the user.
func (t turn) answerPrompt(ctx context.Context) client.Reply {
	if t.before.AskedForSecret {
		t.Prompt = redact.MaskAnswer(t.Prompt)
	}
	q := query.New(t.Prompt).Following(t.before.Terms)
	t = t.withPrompt(q)
	if search.IsSmallTalk(q) {
		return t.answerMoment(ctx)
	}
	f := t.find(ctx, t.session(), fanout.Request{Mode: fanout.Search, Query: q, Event: "prompt"}, pick.Prompt, q.Text)
	if len(q.Terms) > 0 {
		f.terms = q.Borrowable()
	}
	f.chore = f.result.Intent.Chore
	return t.finish(f).reply
}

// answerTool answers a tool call that searches for something.
func (t turn) answerTool(ctx context.Context) client.Reply {
	tool, text := t.Search()
	q := query.New(toolwords.Of(tool, text))
	// Only a link that is about to be read is worth recalling.
	if tool != client.FetchTool {
		q.Links = nil
	}
	if q.SmallTalk() {
		return t.answerMoment(ctx)
	}
	kind := pick.Grep
	if tool == client.ProseTool || tool == client.FetchTool {
		kind = pick.Request
	}
	c := t.finish(t.find(ctx, t.session(), fanout.Request{Mode: fanout.Search, Query: q, Event: "tool"}, kind, t.InputText()))
	if len(c.shown) > 0 {
		t.logToolCall(q.Text, c.shown)
	}
	return c.reply
}

// maxFiles is the most files of one tool call that the probes are asked about.
const maxFiles = 32

// answerFile answers the first time that the agent reads or edits a file of the project.
// Of a call's files, the first that has a crumb gets it, and those after it wait for
// the next call that names them.
func (t turn) answerFile(ctx context.Context) (reply client.Reply) {
	session := sync.OnceValue(t.session)
	var asked []string
	for _, path := range t.Paths {
		path = project.Resolve(path)
		if !paths.Within(t.project.Root, path) || t.before.Context.HasFile(path) || slices.Contains(asked, path) {
			continue
		}
		f := t.find(ctx, session(), fanout.Request{Mode: fanout.File, Path: path, Event: "tool"}, pick.Aside, "")
		f.block.Occasion = render.AtFile
		f.file = path
		reply = t.finish(f).reply
		asked = append(asked, path)
		// A probe that hangs would hold up each file in turn.
		if reply != (client.Reply{}) || len(asked) == maxFiles || time.Since(t.start) > toolProbe {
			break
		}
		t.moment = nil // it had all the files
	}
	if asked == nil {
		return t.answerMoment(ctx)
	}
	return reply
}

// answerFailure answers a command that failed, if a line of its output tells why.
func (t turn) answerFailure(ctx context.Context) client.Reply {
	line := errorline.Find(t.Failure)
	if line == "" {
		return t.answerMoment(ctx)
	}
	q := query.Outright(line)
	q.Links = nil
	f := t.find(ctx, t.session(), fanout.Request{Mode: fanout.Failure, Query: q, Event: "tool"}, pick.Aside, "")
	f.block.Occasion = render.AtFailure
	return t.finish(f).reply
}

// answerStart briefs a new conversation, and warms the probes for its prompts.
func (t turn) answerStart(ctx context.Context) client.Reply {
	defer launch.Sweep()
	defer sweepDaily()
	session := t.session()
	var f findings
	if session.Config.Briefing && !t.Resumes() {
		q := query.New(recentWork(ctx, t.project))
		q.Links = nil
		f = t.find(ctx, session, fanout.Request{Mode: fanout.Brief, Query: q, Event: "start", Limit: briefingLimit}, pick.Briefing, "")
		f.block.Notes = render.HowToSave(f.block.Answers)
	} else {
		f = t.findings(search.Result{Answers: session.Warm(ctx)}, pick.Turn{Kind: pick.Briefing})
		t.addLessons(ctx, session, &f)
	}
	f.block.Occasion = render.AtStart
	f.forks = t.Source == "fork"
	if parent := t.Parent(); parent != "" {
		f.inherited = new(conversation.ID{Session: parent}.Peek())
	}
	f.resetsContext = t.ResetsContext()
	pageMap, named := render.Map(f.result.Pages, t.project, session.Config.MapBytes)
	f.pageMap, f.mapBytes = pageMap, session.Config.MapBytes
	f.mapped = len(named)
	f.result.Crumbs = slices.DeleteFunc(f.result.Crumbs, func(c pick.Candidate) bool { return named[c.Location] })
	reply := t.finish(f).reply
	reply.Notice = joinLines(reply.Notice, t.learnReminder(session.Config))
	return reply
}

// find asks the probes. Files that text names get no crumb.
func (t turn) find(ctx context.Context, session *fanout.Session, request fanout.Request, kind pick.Kind, text string) findings {
	request.Tool = t.ToolName
	request.Moment = t.moment
	request.Limit = cmp.Or(request.Limit, promptLimit)
	request.Began = t.began()
	request.Opening = !t.before.Context.Memory.Started
	request.Forked = t.before.Forked
	request.Compacted = t.before.Compacted
	if t.ResetsContext() {
		request.Compacted = clock.Now()
	}
	result := search.Run(ctx, session, request)
	f := t.findings(result, result.Turn(session, kind, text))
	f.block.Links = request.Query.Links
	f.lessons, f.notices, f.notify = lessonsIn(result.Answers), noticesIn(result.Answers), session.Config.Notify
	if problems := session.Config.Problems; len(problems) > 0 && kind == pick.Prompt {
		f.configProblem = problems[0].Error()
	}
	return f
}

// began is when the conversation had its first event. A subagent's began with its parent's.
func (t turn) began() time.Time {
	began := t.before.Began
	if began.IsZero() && t.AgentID != "" {
		began = conversation.ID{Session: t.SessionID}.Peek().Began
	}
	return cmp.Or(began, t.now)
}

func (t turn) findings(result search.Result, occasion pick.Turn) findings {
	return findings{
		result: result, turn: occasion, began: t.began(), now: t.now, anonymous: t.SessionID == "",
		block: render.Block{Project: t.project, Host: fanout.HostCommand(), Answers: fanout.Plain(result.Answers), MidTurn: isMidTurn(t.Event)},
	}
}

// finish composes the reply under the conversation's lock, and records it. Where
// nothing can be stored, as on a full disk, crumbs are still worth showing.
func (t turn) finish(f findings) composition {
	self, _ := os.Executable()
	delivery := conversation.Delivery{
		Event:  statefile.Digest(t.Name, t.PromptID, t.Prompt, t.ToolUseID, string(t.ToolInput), t.Source, t.Timestamp),
		Origin: statefile.Digest(self, os.Getenv("CLAUDE_PLUGIN_ROOT"), t.Origin), At: time.Now(),
	}
	var c composition
	duplicate := false
	err := t.id.Update(func(s *conversation.State) {
		duplicate = s.RecordDelivery(delivery)
		if !duplicate {
			c, *s = compose(*s, f)
		}
	})
	if duplicate {
		return c
	}
	if err != nil {
		debuglog.Dropped("save the conversation", err)
		f.unsaved = true
		c, _ = compose(t.id.Peek(), f)
	}
	c.reply.Notice = joinLines(c.reply.Notice, t.newNotices(append(t.layerNotices(f.result.Answers), f.notices...)))
	countShown(c.lessons)
	debuglog.Dropped("read the muted keys", f.result.MuteErr)
	t.record(f.result.Answers, c)
	return c
}
