package fanout

import (
	"context"
	"os"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/plugin/launch"
	"github.com/brainspike/brainspike/internal/query"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// Lessons is the mode in which a probe is asked about a Moment.
const Lessons = pb.Mode_MODE_LESSONS

// maxLessons is far more than a block holds, so that the rest can be counted.
const maxLessons = 500

// Moment is what the agent is doing. The proto describes its fields.
type Moment struct {
	Prompt        query.Query
	Standing      bool
	Read, Written []string
	Command       string
	// Shown and Counted hold the IDs of crumbs, of any probe.
	Shown, Counted []string
}

// askLessons puts the request's Moment to one probe.
func (s *Session) askLessons(ctx context.Context, conn *launch.Conn, r Request, branch string, scope *pb.Scope, a *Answer) error {
	m := r.Moment
	r.Mode, r.Query, r.Path, r.Limit = Lessons, m.Prompt, "", maxLessons
	request := s.toWire(r, branch, scope, a.about)
	request.Moment = &pb.Moment{
		Standing: m.Standing, Read: after("", m.Read), Written: after("", m.Written), Command: strings.ToValidUTF8(m.Command, ""),
		Shown: after(a.Probe+":", m.Shown), Counted: after(a.Probe+":", m.Counted),
	}
	result, err := conn.Query(ctx, request)
	if err != nil {
		return err
	}
	own := Answer{Answer: crumb.Answer{Probe: a.Probe}, about: a.about}
	own.setResult(result, maxLessons)
	a.Lessons, a.Notices, a.queried = own.Crumbs, result.GetNotices(), true
	return nil
}

// after gives, as valid UTF-8, the rest of each text that has a prefix.
func after(prefix string, texts []string) (rests []string) {
	for _, text := range texts {
		if rest, found := strings.CutPrefix(text, prefix); found {
			rests = append(rests, strings.ToValidUTF8(rest, ""))
		}
	}
	return rests
}

// mayHaveLessons keeps small talk and plain commands from starting any other probe. One
// that was never asked in this folder counts only if it keeps files in our data folder.
func mayHaveLessons(probe string, known *pb.About) bool {
	if known != nil {
		return takesMode(known, Lessons)
	}
	_, err := os.Stat(paths.Data(probe))
	return err == nil
}
