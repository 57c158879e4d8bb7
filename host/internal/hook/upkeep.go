package hook

import (
	"context"
	"os"
	"time"

	"github.com/brainspike/brainspike/host/internal/background"
	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/learnhook"
	"github.com/brainspike/brainspike/host/internal/nudge"
	"github.com/brainspike/brainspike/host/internal/once"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/redact"
)

// answerStop lets the probes keep the turn that has ended, since no prompt may follow, and
// tells the user of the lessons that were saved in it.
func (t turn) answerStop(ctx context.Context) client.Reply {
	var notices string
	if t.AgentID == "" {
		t.noteRequestForSecret()
		session := t.session()
		answers := session.Query(ctx, fanout.Request{Mode: fanout.TurnEnd, Event: "stop", Moment: t.moment})
		notices = t.newNotices(noticesIn(answers))
		learnhook.AtStop(session.Config, t.project, t.Client.Name)
	}
	reply := nudge.Answer(ctx, t.Event, t.session)
	reply.Notice = joinLines(notices, reply.Notice)
	return reply
}

// noteRequestForSecret lets the next prompt be masked as an answer. Only the question can tell
// that a plain word is a password.
func (t turn) noteRequestForSecret() {
	if asks := redact.AsksForSecret(t.LastMessage + t.Response); asks != t.before.AskedForSecret {
		debuglog.Dropped("save the conversation", t.id.Update(func(s *conversation.State) { s.AskedForSecret = asks }))
	}
}

// sweepDaily applies the limits of age to the projects that are no longer opened.
func sweepDaily() {
	if once.Every("sweep", 24*time.Hour, time.Now()) {
		debuglog.Dropped("sweep the archive", background.Sweep(false))
	}
}

// showsNotices reports whether a line that is said only once would reach the user now.
func (t turn) showsNotices() bool {
	return !isMidTurn(t.Event) && !t.StartsSubagent() && !t.Client.HidesNotices && os.Getenv(DoctorVariable) == ""
}

// noticesIn gives the lines that came with the probes' lessons.
func noticesIn(answers []fanout.Answer) (lines []string) {
	for _, a := range answers {
		lines = append(lines, a.Notices...)
	}
	return lines
}

// layerNotices gives what the layers that answered a prompt say of themselves.
func (t turn) layerNotices(answers []fanout.Answer) (lines []string) {
	for _, a := range answers {
		if t.Kind == client.Prompt && a.State == crumb.Answered && a.Notice != "" {
			lines = append(lines, a.Notice)
		}
	}
	return lines
}

// newNotices gives the first of the lines that the user has not seen yet. The rest come
// with the next events.
func (t turn) newNotices(all []string) string {
	const most = 12
	if !t.showsNotices() {
		return ""
	}
	var lines []string
	for _, line := range all {
		if len(lines) < most && once.Claim(line) {
			lines = append(lines, "brainspike: "+render.Line(line, 400))
		}
	}
	return joinLines(lines...)
}

// learnReminder tells the user now and then that there is something to learn.
func (t turn) learnReminder(c *config.Config) string {
	if !t.showsNotices() || !c.Notify {
		return ""
	}
	return learnhook.Reminder(c, t.project)
}
