package install

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/brainspike/brainspike/host/internal/background"
	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/once"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/engine/watch"
)

// conversations is the one opt-in probe that an install turns on.
const conversations = "conversations"

// enableConversations leaves the probe alone if the user has turned it on or off.
func (in Install) enableConversations() {
	i := slices.IndexFunc(in.Session.Probes, func(p registry.Probe) bool { return p.Name == conversations })
	if i < 0 || in.Session.Probes[i].Enabled != nil {
		return
	}
	if !in.DryRun {
		if err := registry.SetEnabled(conversations, true); err != nil {
			fmt.Fprintf(in.Out, "Warning: the conversations layer stays off: %v.\n", err)
			return
		}
	}
	in.Session.Probes[i].Enabled = new(true)
	fmt.Fprintf(in.Out, "%s on the conversations layer, which searches your past chats with agents; `brainspike plugins disable conversations` turns it off.\n",
		in.tense("Turned", "Would turn"))
}

// importOthers archives every project's conversations before their agents remove them.
func (in Install) importOthers(answers []fanout.Answer) {
	isOn := slices.ContainsFunc(answers, func(a fanout.Answer) bool { return a.Probe == conversations && a.State != crumb.Disabled })
	if !isOn {
		return
	}
	if err := background.Sweep(true); err != nil {
		fmt.Fprintf(in.Out, "Warning: the other projects' conversations are imported only when you work there: %v.\n", err)
		return
	}
	fmt.Fprintln(in.Out, "Importing your other projects' conversations in the background.")
}

// checkLayers lists the layers that are here or have failed, and names the rest. A dry run
// gives the reason for each.
func (in Install) checkLayers(ctx context.Context) (answers []fanout.Answer, err error) {
	bar := indexBar{out: in.Progress, counts: map[string][2]int{}}
	progress := bar.update
	if in.DryRun {
		if in.Session.Scratch, err = os.MkdirTemp("", "brainspike-dry-run-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(in.Session.Scratch)
		// A watcher would note its share of the watches in a file.
		if err := os.Setenv(watch.OffVariable, "0"); err != nil {
			return nil, err
		}
		progress = nil
	}
	answers = in.Session.Check(ctx, progress)
	bar.clear()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	fmt.Fprintf(in.Out, "Memory layers for %s:\n", in.Project.Root)
	var absent []string
	for _, a := range answers {
		if !in.DryRun && (a.State == crumb.Absent || a.State == crumb.Disabled) {
			absent = append(absent, a.Probe)
			continue
		}
		verdict := "skip"
		if a.State == crumb.Answered {
			verdict = "ok"
		}
		in.row(verdict, a.Probe, a.Status())
		for _, warning := range a.Warnings() {
			fmt.Fprintf(in.Out, "%27s%s\n", "", render.Line(warning, 1200))
		}
	}
	if absent != nil {
		fmt.Fprintf(in.Out, "Absent or off: %s. `brainspike plugins list` says why.\n", strings.Join(absent, ", "))
	}
	for _, a := range answers {
		if a.Notice != "" && a.State != crumb.Disabled {
			fmt.Fprintln(in.Out, render.Line(a.Notice, 400))
			if !in.DryRun {
				once.Claim(a.Notice)
			}
		}
	}
	for _, problem := range in.Session.ConfigProblems(answers) {
		fmt.Fprintf(in.Out, "Warning: %v\n", problem)
	}
	offer := "You can also"
	if !slices.ContainsFunc(answers, func(a fanout.Answer) bool { return a.State == crumb.Answered }) {
		fmt.Fprintln(in.Out, "No layer is here yet. The hook stays silent, and finds one as soon as it appears.")
		offer = "To have a layer now,"
	}
	for _, a := range answers {
		if a.State == crumb.Disabled && a.Registered.Enabled == nil {
			fmt.Fprintf(in.Out, "%s run `brainspike plugins enable %s`: %s.\n", offer, a.Probe, render.Line(a.Description, 200))
		}
	}
	return answers, nil
}

// indexBar is one progress bar for all indexes. It appears once one has work pending.
type indexBar struct {
	out    io.Writer
	mu     sync.Mutex
	counts map[string][2]int
	bar    *progressbar.ProgressBar
}

func (b *indexBar) update(probe string, items, pending int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.counts[probe] = [2]int{items, items + pending}
	var done, total int
	for _, count := range b.counts {
		done += count[0]
		total += count[1]
	}
	if b.bar == nil && pending > 0 {
		b.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(b.out), progressbar.OptionSetDescription("Indexing"),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetPredictTime(false))
	}
	if b.bar != nil && done < total { // a bar that has once been full draws no more
		b.bar.ChangeMax(total)
		_ = b.bar.Set(done)
	}
}

func (b *indexBar) clear() {
	if b.bar != nil {
		_ = b.bar.Clear()
	}
}
