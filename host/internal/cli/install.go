package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/install"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/plugin/launch"
	"github.com/brainspike/brainspike/internal/project"
)

func installCommand() *cobra.Command {
	var in install.Install
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Check the memory layers, build their indexes and register the hook",
		Long: `Check each memory layer, build its index, and register the hook with Claude Code for this
project. --agent names another agent, and "--agent all" takes each one that is on PATH or
has a folder in your home. --global registers for all projects.

It also turns on the conversations layer, unless you have disabled it, and adds allow rules
for "search", "seen" and "show". A project's file that it creates is kept out of git.

Every other setting stays as it is, and the old file is backed up outside the project. Running
it again is safe: it upgrades an earlier install, and replaces the shell tool's hooks.`,
		Example: "  brainspike install\n  brainspike install --global --agent all\n  brainspike install --agent gemini --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in.Session = newSession(cmd)
			in.Out = words.VisibleWriter{To: cmd.OutOrStdout()}
			in.Progress = io.Discard
			in.Session.Redetect = true
			in.Project = in.Session.Project
			if onTerminal(cmd.ErrOrStderr()) {
				in.Progress = cmd.ErrOrStderr()
			}
			return in.Run(cmd.Context())
		},
	}
	addTargetFlags(cmd, &in.Target, "write")
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "show what would happen, and change nothing")
	cmd.Flags().BoolVar(&in.NoRegister, "no-register", false, "leave the settings file alone")
	cmd.Flags().BoolVar(&in.NoAllow, "no-allow", false, "add no allow rules, and remove those of an earlier install")
	cmd.Flags().StringVar(&in.ProbesDir, "probes", "", "first install every probe in `DIR`, such as the shell tool's probes/")
	return cmd
}

func uninstallCommand() *cobra.Command {
	var target install.Target
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take the hook out of the settings, and stop the probes",
		Long: `Take brainspike's hooks out of the settings file, with the allow rules that "install" added.
Delete their launchers, and stop the resident probes. Other hooks and rules, your config and
your installed probes stay.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			target.Project = project.Find("")
			defer launch.StopAll()
			return install.Uninstall(target, words.VisibleWriter{To: cmd.OutOrStdout()})
		},
	}
	addTargetFlags(cmd, &target, "delete")
	return cmd
}

// allAgents is the value of --agent for which the client is nil.
const allAgents = "all"

// agentsFlag is an agentFlag that also takes allAgents.
type agentsFlag struct{ agentFlag }

func (f agentsFlag) String() string {
	if *f.agent == nil {
		return allAgents
	}
	return f.agentFlag.String()
}

func (f agentsFlag) Set(name string) error {
	if strings.EqualFold(name, allAgents) {
		*f.agent = nil
		return nil
	}
	if err := f.agentFlag.Set(name); err != nil {
		return fmt.Errorf("%w, or %s", err, allAgents)
	}
	return nil
}

func addAgentsFlag(cmd *cobra.Command, agent **client.Client) {
	names := append(client.Names(), allAgents)
	cmd.Flags().Var(agentsFlag{agentFlag{agent}}, "agent", "the coding agent: "+strings.Join(names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}

func addTargetFlags(cmd *cobra.Command, t *install.Target, verb string) {
	t.Client = client.Default()
	addAgentsFlag(cmd, &t.Client)
	cmd.Flags().BoolVar(&t.Global, "global", false, "use your own settings, for all projects")
	cmd.Flags().StringVar(&t.Settings, "settings", "", "use the settings file at `PATH`")
	cmd.Flags().StringVar(&t.Hook, "hook", "", verb+" a launcher script for prompts at `PATH`")
	cmd.Flags().StringVar(&t.PretoolHook, "pretool-hook", "", verb+" a launcher script for tool calls at `PATH`")
}

func sayIfOff(cmd *cobra.Command, p project.Project) {
	if why, undo := switches.WhyOff(p); why != "" {
		fmt.Fprintf(words.VisibleWriter{To: cmd.OutOrStdout()}, "The hook is silent here, because %s; %s.\n", why, undo)
	}
}
