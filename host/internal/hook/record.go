package hook

import (
	"os"
	"slices"
	"time"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/journal"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/statefile"
)

// DoctorVariable is the variable that marks an event as `doctor`'s own, which is kept
// out of the records.
const DoctorVariable = "BRAINSPIKE_REHEARSAL"

const maxToolLog = 256 << 10

// record adds the event to the journal. No record is worth failing a prompt for.
func (t turn) record(answers []fanout.Answer, said composition) {
	entry := journal.Entry{Time: t.start, Project: t.project.Main, Agent: t.Client.Name, Session: render.Line(t.SessionID, 200), Event: t.Name, Block: said.reply.Context}
	if t.Kind == client.Prompt {
		entry.Silence = said.silence
	}
	for _, a := range answers {
		if a.Elapsed > 0 && (a.State == crumb.Answered || a.State == crumb.Failed) {
			run := journal.Run{Name: a.Probe, Millis: float64(a.Elapsed.Microseconds()) / 1000}
			if a.Err != nil {
				run.Error = render.Line(redact.Mask(a.Err.Error()), 300)
			}
			entry.Probes = append(entry.Probes, run)
		}
	}
	for i, c := range slices.Concat(said.lessons.Shown, said.shown) {
		if len(c.Key)+len(c.Location) <= 8<<10 {
			entry.Crumbs = append(entry.Crumbs, journal.Crumb{
				Probe: c.Probe, Key: c.Key, Location: c.Location, Shown: render.Location(c, t.project),
				Name: render.Name(c, t.project), ByKey: c.ByKey, Lesson: i < len(said.lessons.Shown),
				Tokens: render.Tokens(render.Crumb(c, t.project)),
			})
		}
	}
	if len(said.shown) > 0 {
		entry.Transcript = t.Transcript()
		if info, err := os.Stat(entry.Transcript); err == nil {
			entry.Offset = info.Size()
		}
	}
	// An agent opens hundreds of files, which would soon push the prompts out.
	failed := slices.ContainsFunc(entry.Probes, func(r journal.Run) bool { return r.Error != "" })
	asked := entry.Probes != nil && (t.Kind != client.File || failed)
	if (asked || entry.Block != "" || entry.Silence != "") && os.Getenv(DoctorVariable) == "" {
		debuglog.Dropped("write the journal", journal.Append(entry))
	}
}

// logToolCall keeps the shell tool's log, in its place and format. Only the start
// of the query goes in, since a subagent's is a whole prompt.
func (t turn) logToolCall(query string, shown []crumb.Crumb) {
	line := struct {
		Session    string   `json:"session"`
		Tool       string   `json:"tool"`
		Query      string   `json:"query"`
		Keys       []string `json:"keys"`
		DurationMs int64    `json:"durationMs"`
	}{Session: render.Line(t.SessionID, 200), Tool: t.ToolName, Query: render.Line(query, 120), DurationMs: time.Since(t.start).Milliseconds()}
	for _, c := range shown {
		line.Keys = append(line.Keys, render.Line(c.ID(), 1024))
	}
	debuglog.Dropped("log the tool call", statefile.AppendJSON(paths.Claude("brainspike-pretool.log"), maxToolLog, line))
}
