package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/journal"
	"github.com/brainspike/brainspike/internal/project"
)

func lastCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "last",
		Short: "Show what was last injected in this project, with keys",
		Long:  "Show the last block that the hook injected in this project, and each crumb's key for\n\"brainspike mute\".",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			out := cmd.OutOrStdout()
			for _, e := range slices.Backward(journal.Of(project.Current("").Main)) {
				if e.Block == "" {
					continue
				}
				fmt.Fprintf(out, "%s, on %s:\n\n%s\n", e.Time.Local().Format(time.DateTime), e.Event, e.Block)
				if len(e.Crumbs) > 0 {
					fmt.Fprintln(out, "\nKeys, for `brainspike mute KEY`:")
				}
				for _, c := range e.Crumbs {
					fmt.Fprintln(out, " ", keyWord(c.Probe+":"+c.Key))
				}
				return
			}
			fmt.Fprintln(out, "Nothing has been injected in this project yet.")
		},
	}
}

// keyWord is a key as a shell word that can be pasted, whatever a probe put in it.
func keyWord(key string) string {
	if strings.ContainsFunc(key, func(r rune) bool { return !strconv.IsPrint(r) }) {
		quoted := strconv.Quote(key)
		return "$'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'"
	}
	return shellescape.Quote(key)
}

func statsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Show each probe's latency, failures, crumbs and how often they were opened",
		Long: `Sum up the recent hook events of all projects for each probe. TOKENS is a cautious
estimate for its crumbs' lines. OPENED counts the crumbs that a later tool call named,
out of those whose transcript still exists. Nothing leaves this machine.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			entries := journal.Read()
			probes := journal.StatsOf(entries)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), probes)
			}
			if len(probes) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "No probe has answered a hook yet.")
				return nil
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintf(table, "Since %s:\nPROBE\tCALLS\tFAILURES\tP50\tP95\tP99\tSHOWN\tTOKENS\tOPENED\n", entries[0].Time.Local().Format(time.DateTime))
			for _, p := range probes {
				fmt.Fprintf(table, "%s\t%d\t%d\t%.1f ms\t%.1f ms\t%.1f ms\t%d\t%d\t%d of %d\n",
					p.Name, p.Calls, p.Failures, p.P50, p.P95, p.P99, p.Shown, p.Tokens, p.Opened, p.Traced)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the figures as JSON")
	return cmd
}
