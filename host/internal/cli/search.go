package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/query"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/switches"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// maxHits keeps a probe's reply well under its limit.
const maxHits = 500

type searchOptions struct {
	probe           string
	limit           int
	asJSON, explain bool
}

func searchCommand() *cobra.Command {
	var o searchOptions
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Search the memory layers as the hook does",
		Long: `Search every memory layer of this project, best first. It ranks and abstains as the hook
does, but has no budget, shows repeats, and waits for a first index.`,
		Example: "  brainspike search \"why do payment retries back off\"\n  brainspike search --probe markdown-docs --explain backoff",
		Args: cobra.MatchAll(wants("the text to search for", -1), func(*cobra.Command, []string) error {
			if o.limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, args []string) error { return search(cmd, strings.Join(args, " "), o) },
	}
	cmd.Flags().StringVar(&o.probe, "probe", "", "ask only the probe `NAME`")
	cmd.Flags().IntVar(&o.limit, "limit", 20, fmt.Sprintf("show at most `N` crumbs; each layer gives up to %d", maxHits))
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print the crumbs as JSON")
	cmd.Flags().BoolVar(&o.explain, "explain", false, "show the terms, each probe's time, and why each crumb was kept or dropped")
	_ = cmd.RegisterFlagCompletionFunc("probe", completeProbes)
	return cmd
}

func search(cmd *cobra.Command, text string, o searchOptions) error {
	pool := newPool(cmd)
	if o.probe != "" {
		probe, err := registry.Find(pool.Probes, o.probe)
		if err != nil {
			return err
		}
		pool.Probes = []registry.Probe{probe}
	}
	q := query.New(text)
	// Some will be dropped, so ask for more than is shown.
	req := pool.Request(pb.Mode_MODE_SEARCH, q, min(o.limit, maxHits-20)+20)
	req.Explain = o.explain || onTerminal(cmd.OutOrStdout())
	var answers []fanout.Answer
	if !q.SmallTalk() {
		answers = pool.Query(cmd.Context(), req)
	}
	muted, err := switches.LoadMuted()
	if err != nil {
		warn(cmd, err.Error())
	}
	crumbs := pick.Gather(req, answers, muted)
	crumbs.Abstain(pick.Weak)
	crumbs.Merge()
	for _, c := range crumbs.Kept()[min(o.limit, len(crumbs.Kept())):] {
		c.Dropped = "over --limit"
	}

	if o.probe == "" && answers != nil {
		warnOfConfig(cmd, pool, answers)
	} else if err := pool.Config.Err(); err != nil {
		warn(cmd, err.Error())
	}
	failed := warnOfFailures(cmd, answers)
	show := hitPrinter{out: cmd.OutOrStdout(), project: pool.Project}
	if o.explain {
		why := show
		if o.asJSON {
			why.out = cmd.ErrOrStderr()
		}
		why.explain(q, answers, crumbs)
	}
	switch kept := crumbs.Kept(); {
	case o.asJSON:
		err = show.json(kept)
	case o.explain:
	case len(kept) > 0:
		show.list(kept)
	case q.SmallTalk():
		warn(cmd, "no word in that names a subject, so no layer was asked; `brainspike seen` searches literally")
	case o.probe != "" && !failed && answers[0].State != fanout.Answered:
		warn(cmd, o.probe+" was not asked: "+render.Status(answers[0]))
	case anyAnswered(answers):
		warn(cmd, "no matches; --explain shows what came close")
	case !failed:
		warn(cmd, "no memory layer is here; `brainspike plugins list` says what each probe looks for")
	}
	if failed && !anyAnswered(answers) {
		return &exitError{code: 1}
	}
	return err
}

func anyAnswered(answers []fanout.Answer) bool {
	return slices.ContainsFunc(answers, func(a fanout.Answer) bool { return a.State == fanout.Answered })
}

func warnOfFailures(cmd *cobra.Command, answers []fanout.Answer) (failed bool) {
	for _, a := range answers {
		if a.State == fanout.Failed {
			warn(cmd, a.Probe.Name+" failed: "+render.Status(a))
			failed = true
		}
	}
	return failed
}
