package render

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/crumb"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

const (
	maxTitle = 80
	// A summary's line has at most 200 characters, with its indent.
	summaryIndent = "    "
	maxSummary    = 200 - len(summaryIndent)
)

// Location is relative to the working directory for a file in the project, and
// otherwise as the probe gave it.
func Location(c crumb.Crumb, p project.Project) string {
	if location := c.Location; paths.Within(p.Root, location) {
		if rel, err := filepath.Rel(p.Cwd, location); err == nil {
			return rel
		}
	}
	return c.Location
}

// Place is the Location with its line, or what `brainspike show` takes.
func Place(c crumb.Crumb, p project.Project) string {
	if c.ByKey {
		return escapePath(c.ID())
	}
	place := escapePath(Location(c, p))
	if place != "" && c.Line > 0 {
		return fmt.Sprintf("%s:%d", place, c.Line)
	}
	return place
}

// Date is the crumb's day for the user. Midnight in UTC stands for a date with no
// time, which is the same everywhere.
func Date(c crumb.Crumb) string {
	if c.Unix == 0 {
		return ""
	}
	t := time.Unix(c.Unix, 0)
	if c.Unix%(24*60*60) == 0 {
		t = t.UTC()
	}
	return t.Format(time.DateOnly)
}

// Crumb is one crumb as text: `"Title" (docs/a.md:12, § Heading, label, date)`.
func Crumb(c crumb.Crumb, p project.Project) string {
	title := escapeText(c.Title, maxTitle)
	facts := []string{Place(c, p)}
	if section := escapeText(c.Section, 50); section != "" && !strings.EqualFold(c.Section, c.Title) {
		facts = append(facts, "§ "+section)
	}
	for _, label := range c.Labels[:min(3, len(c.Labels))] {
		facts = append(facts, escapeText(label, 100))
	}
	return `"` + cmp.Or(title, "(untitled)") + `"` + parens(append(facts, escapeText(c.Author, 40), Date(c))...)
}

// summary is the line below a crumb, if it has one.
func summary(c crumb.Crumb) string {
	if text := escapeText(c.Summary, maxSummary); text != "" {
		return "\n" + summaryIndent + text
	}
	return ""
}

func parens(facts ...string) string {
	facts = slices.DeleteFunc(facts, func(s string) bool { return s == "" })
	if len(facts) == 0 {
		return ""
	}
	return " (" + strings.Join(facts, ", ") + ")"
}

// command is the layer's command for more. Cut short it would not run, so one
// that is too long gives way to `brainspike search`.
func (b Block) command(a crumb.Answer) string {
	const limit = 300
	own := fmt.Sprintf(`%s search --probe %s "<query>"`, b.Host, a.Probe)
	if a.Command == "" || a.Command == own || len(a.Command) > limit {
		return own
	}
	// The host's quoted path must keep its spaces.
	host, rest := "", a.Command
	if arguments, ok := strings.CutPrefix(a.Command, b.Host+" "); ok {
		host, rest = b.Host+" ", arguments
	}
	return host + strings.NewReplacer("`", "'", "</", "‹/").Replace(Line(rest, limit))
}
