package install

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/search"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/query"
)

// summarize ends an install with what the layers hold, and the next steps.
func (in Install) summarize(ctx context.Context, answers []fanout.Answer) {
	var counts []string
	for _, a := range answers {
		if a.State != crumb.Answered || a.Health.Items == 0 {
			continue
		}
		count := a.Health.Count()
		if a.Health.Noun == "" {
			count += " in " + render.Line(a.Probe, 60)
		}
		counts = append(counts, count)
	}
	fmt.Fprintln(in.Out)
	var title string
	if counts != nil {
		fmt.Fprintf(in.Out, "Found %s.\n", strings.Join(counts, ", "))
		title = in.sampleTitle(ctx, answers)
	}
	host := fanout.HostCommand()
	fmt.Fprintf(in.Out, "Try: %s search %s\n", host, shellescape.Quote(cmp.Or(title, "where did we leave off?")))
	fmt.Fprintf(in.Out, "To find lessons in what you have told your agents: %s learn --run\n", host)
	fmt.Fprintf(in.Out, "To look through it all in your browser: %s view\n", host)
}

// sampleTitle is a title of the project's own that a search finds, if there is one.
func (in Install) sampleTitle(ctx context.Context, answers []fanout.Answer) string {
	var written, spoken []registry.Probe
	for _, a := range answers {
		switch {
		case a.State != crumb.Answered || a.Personal:
		case a.Probe == conversations: // the slowest to search literally, so it comes last
			spoken = append(spoken, a.Registered)
		default:
			written = append(written, a.Registered)
		}
	}
	session := *in.Session
	for _, probes := range [][]registry.Probe{written, spoken} {
		session.Probes = probes
		if title := KnownTitle(ctx, &session, pick.Search); title != "" {
			return title
		}
	}
	return ""
}

// KnownTitle finds a text that must get a crumb on that kind of turn: the title of a
// memory. No call lists those, so it asks questions that nearly every layer answers.
func KnownTitle(ctx context.Context, s *fanout.Session, kind pick.Kind) string {
	const triesPerQuestion = 4
	session := *s
	session.Redetect = false
	ask := func(mode fanout.Mode, text string) search.Result {
		return search.Run(ctx, &session, fanout.Request{Mode: mode, Query: query.New(text), Event: "prompt", Limit: 10})
	}
	for _, question := range []struct {
		mode fanout.Mode
		text string
	}{{fanout.Literal, "e"}, {fanout.Brief, ""}, {fanout.Search, filepath.Base(session.Project.Main)}, {fanout.Search, "where did we leave off?"}} {
		titles := titlesOf(ask(question.mode, question.text).Crumbs.Kept(), session.Project.Root)
		for _, title := range titles[:min(triesPerQuestion, len(titles))] {
			shown := ask(fanout.Search, title).Choose(&session, kind, title).Kept()
			if slices.ContainsFunc(shown, func(found crumb.Crumb) bool { return found.Link == "" }) {
				return title
			}
		}
	}
	return ""
}

// titlesOf puts the project's files first, and among them the titles of several words.
// Each title is one line, and does not look like a flag.
func titlesOf(crumbs []crumb.Crumb, root string) (titles []string) {
	rank := func(c crumb.Crumb) (n int) {
		if !paths.Within(root, c.Location) {
			n += 2
		}
		if len(strings.Fields(c.Title)) < 2 {
			n++
		}
		return n
	}
	slices.SortStableFunc(crumbs, func(a, b crumb.Crumb) int { return rank(a) - rank(b) })
	for _, c := range crumbs {
		if title := strings.TrimLeft(render.Line(c.Title, 80), "- "); title != "" {
			titles = append(titles, title)
		}
	}
	return titles
}
