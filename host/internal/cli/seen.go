package cli

import (
	"fmt"
	"strings"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/search"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/plugin/wire"
	"github.com/brainspike/brainspike/internal/query"
)

func seenCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "seen TERM|URL",
		Short: "Say where you have written a term or a link before",
		Long: `Find a term as it is, in any letter case, or a link under any of its spellings.

Like grep, it exits 0 if it was seen, 1 if not, and 2 on an error. A layer that could not
be searched is an error unless another had a match.`,
		Example: "  brainspike seen \"idempotency key\"\n  brainspike seen https://arxiv.org/abs/1706.03762",
		Args:    wants("a term or a URL", -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text := strings.TrimSpace(strings.Join(args, " "))
			if len(text) > wire.MaxText {
				return &exitError{2, fmt.Errorf("the term is over the limit of %d KiB", wire.MaxText>>10)}
			}
			q := query.Literal(text)
			if strings.ContainsAny(text, " \n") {
				q.Links = nil // a phrase, even if it holds a link
			}
			session := newSession(cmd)
			result := search.Run(cmd.Context(), session, fanout.Request{Mode: fanout.Literal, Query: q, Limit: search.MaxHits, Explain: onTerminal(cmd.OutOrStdout())})
			failed := warnOfFailures(cmd, result.Answers)
			crumbs := result.Crumbs.Distinct()
			if asJSON {
				if err := (hitPrinter{cmd.OutOrStdout(), session.Project}).json(crumbs); err != nil {
					return &exitError{2, err}
				}
			} else {
				for _, c := range crumbs {
					fields := strings.Fields(render.Date(c))
					if author := render.Line(c.Author, 40); author != "" {
						fields = append(fields, "seen by "+author)
					}
					fields = append(fields, `"`+render.Line(c.Title, 80)+`"`, render.Line(c.Excerpt, 120))
					fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", render.Place(c, session.Project), strings.TrimSpace(strings.Join(fields, "  ")))
				}
			}
			switch {
			case len(crumbs) > 0:
				return nil
			case failed:
				return &exitError{code: 2}
			}
			return &exitError{code: 1}
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the places as JSON")
	return cmd
}
