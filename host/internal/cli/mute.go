package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/journal"
	"github.com/brainspike/brainspike/host/internal/switches"
)

func muteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mute [PATH | GLOB | KEY]",
		Short: "Never show a file, a folder or a crumb again",
		Long: `Never show a file, a folder, the files that match a glob, or the crumb with a key.
"brainspike last" and "brainspike search --json" give keys. The part of a key before its dot
mutes the whole item, such as a conversation. PROBE: before a path mutes it in that layer
alone. A glob with no slash matches at any depth below this folder.
With no argument, list what is muted.`,
		Example: "  brainspike mute CHANGELOG.md\n  brainspike mute docs/archive\n  brainspike mute '*.draft.md'\n  brainspike mute claude-mem:4812",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				muted, err := switches.LoadMuted()
				for _, entry := range muted {
					fmt.Fprintln(cmd.OutOrStdout(), keyWord(entry))
				}
				return err
			}
			return mute(cmd, args)
		},
	}
}

// mute takes several arguments, since the shell expands a glob that is not quoted. If one
// of them can never match, it mutes none.
func mute(cmd *cobra.Command, args []string) error {
	here := muteScope(cmd)
	var targets []switches.Target
	for _, arg := range args {
		target := here.Parse(arg)
		if target.Problem != nil {
			return target.Problem
		}
		targets = append(targets, target)
	}
	for _, target := range targets {
		if _, err := switches.SetMuted(target.Entry, true); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Muted %s.\n", keyWord(target.Entry))
		if !target.Known {
			fmt.Fprintln(cmd.OutOrStdout(), "No recent crumb had that key; `brainspike last` shows the keys.")
		}
	}
	return nil
}

func muteScope(cmd *cobra.Command) switches.MuteScope {
	session := newSession(cmd)
	scope := switches.MuteScope{Cwd: session.Project.Cwd}
	for _, probe := range session.Probes {
		scope.Probes = append(scope.Probes, probe.Name)
	}
	for _, e := range journal.Read() {
		for _, c := range e.Crumbs {
			scope.RecentKeys = append(scope.RecentKeys, c.Key, c.Probe+":"+c.Key)
			if whole, _, isPart := strings.Cut(c.Key, "."); isPart && c.ByKey {
				scope.RecentKeys = append(scope.RecentKeys, c.Probe+":"+whole)
			}
		}
	}
	return scope
}

func unmuteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unmute PATH | GLOB | KEY",
		Short: "Show what was muted again",
		Long:  "Undo \"brainspike mute\". With no argument, that command lists what is muted.",
		Args:  wants("one path, glob or key", 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			muted, _ := switches.LoadMuted()
			return muted, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			muted, err := switches.LoadMuted()
			if err != nil {
				return err
			}
			entry := args[0]
			if !slices.Contains(muted, entry) {
				entry = muteScope(cmd).Parse(entry).Entry
			}
			changed, err := switches.SetMuted(entry, false)
			if err != nil {
				return err
			}
			if !changed {
				return fmt.Errorf("%q is not muted; `brainspike mute` lists what is", args[0])
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Unmuted %s.\n", keyWord(entry))
			return nil
		},
	}
}
