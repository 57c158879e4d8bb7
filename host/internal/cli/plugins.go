package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/install"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/plugin/launch"
)

func pluginsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plugins",
		Short: "List, install, switch and write probes",
		Long:  "A probe is a program that searches one memory layer. It runs with your rights.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		listCommand(), installProbeCommand(),
		probeCommand("remove", "Delete an installed probe and its caches", removeProbe),
		probeCommand("enable", "Turn a probe on, and end its rest", func(p registry.Probe) error { return switchProbe(p, true) }),
		probeCommand("disable", "Turn a probe off, and stop it", func(p registry.Probe) error { return switchProbe(p, false) }),
		sideCommand(authorBinary, "new NAME", "Write a working probe in Go, Python, Node.js or sh", "new"),
		sideCommand(authorBinary, "test PATH", "Run the conformance suite on a probe", "test"),
	)
	return cmd
}

func installProbeCommand() *cobra.Command {
	var source string
	cmd := &cobra.Command{
		Use:   "install PATH | --source PATH",
		Short: "Try a probe, copy it and enable it",
		Long: `Install an executable, a folder of Go source or a shell probe. With --source, install
a program that prints its items as lines of JSON; brainspike indexes them.

The probe is started and asked for a test query first. If that fails, nothing changes.
Installing again upgrades it. An upgrade is also tried in the project where its layer
was last seen, and is refused if it fails where the installed probe works. To put it
in place regardless, remove the installed one first.

A probe runs with your rights and sees your prompts. Install only what you trust.`,
		Example: "  brainspike plugins install ./my-probe\n  brainspike plugins install --source ./tickets.py",
		Args: func(cmd *cobra.Command, args []string) error {
			if source != "" {
				args = append(args, source)
			}
			return wants("the path of one probe", 1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			session := newSession(cmd)
			var o install.Outcome
			if source != "" {
				o, err = install.Source(cmd.Context(), session, source)
			} else {
				o, err = install.Probe(cmd.Context(), session, args[0], false)
			}
			if err == nil {
				printOutcome(words.VisibleWriter{To: cmd.OutOrStdout()}, session, o)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&source, "source", "", "the `PATH` of a program that answers \"describe\" and \"list\"")
	return cmd
}

func printOutcome(out io.Writer, session *fanout.Session, o install.Outcome) {
	verb := "Installed"
	if o.Upgraded {
		verb = "Upgraded"
	}
	fmt.Fprintf(out, "%s %s.\n", verb, strings.TrimSpace(o.Probe+" "+render.Line(o.Version, 40)))
	if !o.Detected {
		fmt.Fprintf(out, "Its layer is not detected here (%s). It takes part wherever the layer is.\n",
			render.Line(cmp.Or(o.Reason, "it gives no reason"), 300))
	} else if (o.Health.Items > 0 || o.Health.Noun != "") && o.Health.Pending == 0 {
		fmt.Fprintf(out, "It has %s here.\n", o.Health.Count())
	}
	for _, warning := range o.Warnings() {
		fmt.Fprintln(out, "Warning:", render.Line(warning, 600))
	}
	if there := o.Elsewhere; there != nil && there.Detected {
		fmt.Fprintf(out, "It was tried in %s, where its layer was last seen.\n", there.Dir)
	} else if there != nil {
		fmt.Fprintf(out, "Warning: it no longer finds its layer in %s.\n", there.Dir)
	}
	if enabled := session.Config.Probes[o.Probe].Enabled; enabled != nil && !*enabled {
		fmt.Fprintf(out, "It stays off, since %s sets enabled = false for it.\n", config.Path())
	}
}

// probeCommand is a command that acts on one probe. Its verb ends in "e".
func probeCommand(verb, short string, act func(registry.Probe) error) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME", Short: short, Long: short + ". \"brainspike plugins list\" gives the names.",
		Args: wants("the name of one probe", 1), ValidArgsFunction: completeProbes,
		RunE: func(cmd *cobra.Command, args []string) error {
			probes, err := registry.List(config.Load())
			if err != nil && !errors.Is(err, registry.ErrDamaged) {
				return err
			}
			probe, err := registry.Find(probes, args[0])
			if err == nil {
				err = act(probe)
			}
			if err == nil {
				fanout.ResetBackoff(probe.Name)
				fmt.Fprintf(cmd.OutOrStdout(), "%s is %sd.\n", probe.Name, verb)
			}
			return err
		},
	}
}

func completeProbes(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	probes, _ := registry.List(config.Load())
	for _, p := range probes {
		names = append(names, p.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func removeProbe(p registry.Probe) error {
	if p.Entry == nil {
		return fmt.Errorf("%s is built in and cannot be removed; run `brainspike plugins disable %[1]s`", p.Name)
	}
	launch.Stop(p.Name)         // so that it does not write its cache again
	defer launch.Forget(p.Name) // a hook may have started it meanwhile
	return registry.Remove(p.Name)
}

func switchProbe(p registry.Probe, enabled bool) error {
	if set := p.Config.Enabled; set != nil && *set != enabled {
		return fmt.Errorf("%s sets enabled = %v in [probes.%s], which wins; change it there", config.Path(), *set, p.Name)
	}
	if !enabled {
		defer launch.Stop(p.Name)
	}
	return registry.SetEnabled(p.Name, enabled)
}
