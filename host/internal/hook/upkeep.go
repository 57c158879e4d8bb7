package hook

import (
	"context"
	"os"
	"time"

	"github.com/brainspike/brainspike/host/internal/background"
	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/nudge"
	"github.com/brainspike/brainspike/host/internal/once"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/debuglog"
)

// answerStop lets the probes keep the turn that has ended, since no prompt may follow.
func (t turn) answerStop(ctx context.Context) client.Reply {
	if t.AgentID == "" {
		t.session().Query(ctx, fanout.Request{Mode: fanout.TurnEnd, Event: "stop"})
	}
	return nudge.Answer(ctx, t.Event, t.session)
}

// sweepDaily applies the limits of age to the projects that are no longer opened.
func sweepDaily() {
	if once.Every("sweep", 24*time.Hour, time.Now()) {
		debuglog.Dropped("sweep the archive", background.Sweep(false))
	}
}

// newNotices gives the lines of the probes that the user has not seen yet.
func (t turn) newNotices(answers []fanout.Answer) (lines string) {
	if t.Kind != client.Prompt || t.Client.HidesNotices || os.Getenv(DoctorVariable) != "" {
		return ""
	}
	for _, a := range answers {
		if a.State == crumb.Answered && a.Notice != "" && once.Claim(a.Notice) {
			lines += "\nbrainspike: " + render.Line(a.Notice, 400)
		}
	}
	return lines
}
