package render

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/wire"
)

const maxTitle = 80

// Location is relative to the working directory for a file in the project, and
// otherwise as the probe gave it.
func Location(c *pick.Crumb, p project.Project) string {
	if location := c.GetLocation(); paths.Within(p.Root, location) {
		if rel, err := filepath.Rel(p.Cwd, location); err == nil {
			return rel
		}
	}
	return c.GetLocation()
}

// Place is the Location with its line.
func Place(c *pick.Crumb, p project.Project) string {
	place := exact(Location(c, p))
	if place != "" && c.GetLine() > 0 {
		return fmt.Sprintf("%s:%d", place, c.GetLine())
	}
	return place
}

// Date is the crumb's day for the user. Midnight in UTC stands for a date with no
// time, which is the same everywhere.
func Date(c *pick.Crumb) string {
	if c.GetTimeUnix() == 0 {
		return ""
	}
	t := time.Unix(c.GetTimeUnix(), 0)
	if c.GetTimeUnix()%(24*60*60) == 0 {
		t = t.UTC()
	}
	return t.Format(time.DateOnly)
}

// Crumb is one crumb as text: `"Title" (docs/a.md:12, § Heading, label, date)`.
func Crumb(c *pick.Crumb, p project.Project) string {
	title := plain(c.GetTitle(), maxTitle)
	facts := []string{Place(c, p)}
	if section := plain(c.GetSection(), 50); section != "" && !strings.EqualFold(c.GetSection(), c.GetTitle()) {
		facts = append(facts, "§ "+section)
	}
	for _, label := range c.GetLabels()[:min(3, len(c.GetLabels()))] {
		facts = append(facts, plain(label, 100))
	}
	return `"` + cmp.Or(title, "(untitled)") + `"` + aside(append(facts, plain(c.GetAuthor(), 40), Date(c))...)
}

func aside(facts ...string) string {
	if facts = slices.DeleteFunc(facts, func(s string) bool { return s == "" }); len(facts) == 0 {
		return ""
	}
	return " (" + strings.Join(facts, ", ") + ")"
}

// Command is the layer's command for more. Cut short it would not run, so one
// that is too long gives way to `brainspike search`.
func Command(a fanout.Answer) string {
	const limit = 300
	if a.Command == "" || len(a.Command) > limit {
		return wire.SearchCommand(fanout.HostCommand(), a.Probe.Name)
	}
	return strings.NewReplacer("`", "'", "</", "‹/").Replace(Line(a.Command, limit))
}
