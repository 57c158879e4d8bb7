package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/search"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/query"
)

type searchOptions struct {
	probe           string
	limit           int
	asJSON, explain bool
	// filter is what since, until and agent mean.
	since, until, agent string
	filter              search.Filter
}

func searchCommand() *cobra.Command {
	var o searchOptions
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Search the memory layers",
		Long: `Search every memory layer of this project, best first. It ranks as the hook does, but
takes every word as meant, lists weaker matches too, and waits for a first index.

A DATE is 2026-03-04, "yesterday", "last week" or the like. A filter leaves out whatever has
no date or no agent, such as most pages.`,
		Example: "  brainspike search \"why do payment retries back off\"\n  brainspike search --probe markdown-docs --explain backoff\n" +
			"  brainspike search --since \"last week\" --agent codex migration",
		Args: cobra.MatchAll(wants("the text to search for", -1), func(*cobra.Command, []string) (err error) {
			if o.limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			o.filter, err = search.ParseFilter(o.since, o.until, o.agent)
			return err
		}),
		RunE: func(cmd *cobra.Command, args []string) error { return runSearch(cmd, strings.Join(args, " "), o) },
	}
	cmd.Flags().StringVar(&o.probe, "probe", "", "ask only the probe `NAME`")
	cmd.Flags().IntVar(&o.limit, "limit", 20, fmt.Sprintf("show at most `N` crumbs; each layer gives up to %d", search.MaxHits))
	cmd.Flags().StringVar(&o.since, "since", "", "only what is from this `DATE` or later")
	cmd.Flags().StringVar(&o.until, "until", "", "only what is from this `DATE` or earlier")
	cmd.Flags().StringVar(&o.agent, "agent", "", "only conversations with the agent `NAME`: "+strings.Join(client.Names(), ", "))
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print the crumbs as JSON")
	cmd.Flags().BoolVar(&o.explain, "explain", false, "show the terms, each probe's time, and why each crumb was kept or dropped")
	_ = cmd.RegisterFlagCompletionFunc("probe", completeProbes)
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(client.Names(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func runSearch(cmd *cobra.Command, text string, o searchOptions) error {
	session := newSession(cmd)
	if o.probe != "" {
		probe, err := registry.Find(session.Probes, o.probe)
		if err != nil {
			return err
		}
		session.Probes = []registry.Probe{probe}
	}
	q := query.Outright(text)
	ask := search.Outright{Query: q, Filter: o.filter, Limit: o.limit, OnlyPointers: o.asJSON && !o.explain}
	result, crumbs := ask.Run(cmd.Context(), session)
	if result.MuteErr != nil {
		warn(cmd, result.MuteErr.Error())
	}
	answers := result.Answers
	if o.probe == "" && answers != nil {
		warnOfConfig(cmd, session, answers)
	} else if err := session.Config.Err(); err != nil {
		warn(cmd, err.Error())
	}
	failed := warnOfFailures(cmd, answers)
	show := hitPrinter{out: cmd.OutOrStdout(), project: session.Project}
	if o.explain {
		why := show
		if o.asJSON {
			why.out = cmd.ErrOrStderr()
		}
		why.explain(q, answers, crumbs)
	}
	var err error
	switch kept := crumbs.Kept(); {
	case o.asJSON:
		err = show.json(kept)
	case o.explain:
	case len(kept) > 0:
		show.list(q, kept)
	case search.IsSmallTalk(q):
		warn(cmd, "no word in that names a subject, so no layer was asked; `brainspike seen` searches literally")
	case o.probe != "" && !failed && answers[0].State != crumb.Answered:
		warn(cmd, o.probe+" was not asked: "+answers[0].Status())
	case result.Any(crumb.Answered):
		warn(cmd, noMatches(ask.Suggest(cmd.Context(), session, result), o.filter))
	case !failed:
		warn(cmd, "no memory layer is here; `brainspike plugins list` says what each probe looks for")
	}
	if failed && !result.Any(crumb.Answered) {
		return &exitError{code: 1}
	}
	return err
}

func noMatches(suggestion string, filter search.Filter) string {
	switch {
	case suggestion != "":
		return fmt.Sprintf("no matches; did you mean %q?", suggestion)
	case filter != search.Filter{}:
		return "no matches; a filter also leaves out whatever has no date or no agent"
	}
	return "no matches; --explain shows what came close"
}

func warnOfFailures(cmd *cobra.Command, answers []fanout.Answer) (failed bool) {
	for _, a := range answers {
		if a.State == crumb.Failed {
			warn(cmd, a.Probe+" failed: "+a.Status())
			failed = true
		}
	}
	return failed
}
