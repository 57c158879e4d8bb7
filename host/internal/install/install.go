package install

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/hostpath"
)

// Install checks the layers, builds their indexes and registers the hook.
type Install struct {
	Target
	DryRun, NoRegister bool
	// NoAllow leaves out the allow rules.
	NoAllow bool
	// ProbesDir holds probes to install first.
	ProbesDir string

	Session *fanout.Session
	// Out gets the report, and Progress the bar.
	Out, Progress io.Writer
}

// Run does the install. What can be refused is refused before anything changes.
func (in Install) Run(ctx context.Context) error {
	self, err := hostpath.Stable(in.Project)
	if err != nil {
		return err
	}
	targets, err := in.targets()
	if err != nil {
		return err
	}
	var old []settings.Hook
	for _, t := range targets {
		e, _, err := in.plan(t, self)
		if err != nil {
			return err
		}
		old = append(old, e.had...)
	}
	for _, script := range in.launchers() {
		if err := checkLauncher(script); err != nil {
			return err
		}
		old = append(old, settings.Hook{Command: script})
	}
	brought, err := in.bringOver(ctx)
	if err != nil {
		return err
	}
	in.enableConversations()
	answers, err := in.checkLayers(ctx)
	if err != nil {
		return err
	}
	in.nameLost(old, brought)

	for _, script := range slices.Compact([]string{in.Hook, in.PretoolHook}) {
		if script == "" {
			continue
		}
		if !in.DryRun {
			if err := writeLauncher(script, HookCommand(self, in.Client)); err != nil {
				return err
			}
		}
		fmt.Fprintf(in.Out, "%s the launcher %s.\n", in.tense("Wrote", "Would write"), script)
	}
	if in.NoRegister {
		fmt.Fprintln(in.Out, "Not registered, because of --no-register.")
	}
	for _, t := range targets {
		if err := in.register(t, self); err != nil {
			return err
		}
	}
	if why, undo := switches.WhyOff(in.Project); why != "" {
		fmt.Fprintf(in.Out, "The hook is silent here, because %s; %s.\n", why, undo)
	}
	if !in.DryRun && in.Global {
		in.importOthers(answers)
	}
	if !in.DryRun {
		in.summarize(ctx, answers)
	}
	return nil
}

// targets lists where the hook is to be registered.
func (in Install) targets() ([]Target, error) {
	installed := slices.DeleteFunc(slices.Clone(client.All), func(c *client.Client) bool { return !c.Installed(in.Project) })
	targets, err := in.each(installed)
	switch {
	case err != nil || in.NoRegister:
		return nil, err
	case len(targets) == 0:
		return nil, fmt.Errorf("no agent is on PATH or has a folder in your home; name one with --agent: %s", strings.Join(client.Names(), ", "))
	}
	return targets, nil
}

func (in Install) tense(done, would string) string {
	if in.DryRun {
		return would
	}
	return done
}

// bringOver installs each probe in ProbesDir, and returns their names. One that
// fails does not stop the others.
func (in Install) bringOver(ctx context.Context) (names []string, err error) {
	if in.ProbesDir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(in.ProbesDir)
	if err != nil {
		return nil, fmt.Errorf("--probes: %w", err)
	}
	fmt.Fprintf(in.Out, "Probes in %s:\n", in.ProbesDir)
	for _, entry := range entries {
		path := filepath.Join(in.ProbesDir, entry.Name())
		name, isShell := strings.CutSuffix(entry.Name(), ".sh")
		info, err := os.Stat(path)
		switch {
		case err != nil || !info.Mode().IsRegular() || !isShell && info.Mode()&0o111 == 0 || strings.HasPrefix(name, "."):
		case registry.IsBuiltIn(name):
			in.row("skip", name, "the built-in probe of that name takes its place")
		default:
			if o, err := Probe(ctx, in.Session, path, in.DryRun); err != nil {
				in.row("skip", name, strings.TrimPrefix(err.Error(), path+": "))
			} else {
				names = append(names, o.Probe)
				in.row("ok", o.Probe, in.tense("installed", "would be installed"))
			}
		}
	}
	in.Session.Probes, err = registry.List(in.Session.Config)
	return names, err
}

func (in Install) row(verdict, name, detail string) {
	fmt.Fprintf(in.Out, "  %-7s %-16s %s\n", "["+verdict+"]", render.Line(name, 60), render.Line(detail, 400))
}

// nameLost warns of layers that only the shell tool's hook has.
func (in Install) nameLost(old []settings.Hook, brought []string) {
	var lost []string
	for _, h := range old {
		if role, script := RoleOf(h); role == ShellTool {
			lost = append(lost, oldLayers(script)...)
		}
	}
	slices.Sort(lost)
	lost = slices.DeleteFunc(slices.Compact(lost), func(name string) bool {
		_, err := registry.Find(in.Session.Probes, name)
		return err == nil || slices.Contains(brought, name)
	})
	if len(lost) > 0 {
		fmt.Fprintf(in.Out, "These layers of the shell tool's hook have no probe here and would be lost: %s.\n"+
			"To keep them, run `brainspike install --probes DIR` on the shell tool's probes folder.\n", render.Line(strings.Join(lost, ", "), 400))
	}
}
