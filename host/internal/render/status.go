package render

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/brainspike/brainspike/host/internal/fanout"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const maxStatus = 600

// Status says in one line, for a person, where a probe stands.
func Status(a fanout.Answer) string {
	reason := Line(a.Layer.GetReason(), maxStatus)
	switch a.State {
	case fanout.Failed:
		if problem, ok := errors.AsType[*fanout.Problem](a.Err); ok && problem.Fix != "" {
			return Line(problem.Summary+"; "+problem.Fix, maxStatus)
		}
		return Line(a.Err.Error(), maxStatus)
	case fanout.Disabled:
		if a.Probe.Enabled == nil {
			return "off until enabled"
		}
		return "disabled"
	case fanout.Absent:
		return cmp.Or(reason, "its layer is not here")
	}
	reason = cmp.Or(reason, "its layer is here")
	if items := a.Health.GetItems(); items > 0 {
		reason += " (" + Count(int(items), "item", "items") + ")"
	}
	return reason
}

// Warnings lists what a working layer had to leave out.
func Warnings(a fanout.Answer) (warnings []string) {
	for _, d := range a.Health.GetDiagnostics() {
		if d.GetSeverity() != pb.Severity_SEVERITY_ERROR && len(warnings) < 10 {
			warnings = append(warnings, Line(d.GetSummary(), maxStatus)+aside(Line(d.GetFix(), maxStatus)))
		}
	}
	return warnings
}

// Count is a number with its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
