package install

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/project"
)

// Uninstall removes our hooks from the settings, the launchers that they ran, and the
// allow rules that install added.
func Uninstall(t Target, out io.Writer) error {
	targets, err := t.each(client.All)
	if err != nil {
		return err
	}
	defer lock()()
	var failures []error
	anyRemoved := false
	for _, target := range targets {
		removed, err := target.uninstall(out, len(targets) == 1)
		anyRemoved = anyRemoved || removed
		failures = append(failures, err)
	}
	if len(targets) > 1 && !anyRemoved {
		fmt.Fprintln(out, "No brainspike hook was removed.")
	}
	if t.Client != nil {
		t.nameOtherAgents(out)
	}
	return errors.Join(failures...)
}

// nameOtherAgents says which agents still run the hook in this project, and how to end that.
func (t Target) nameOtherAgents(out io.Writer) {
	for _, r := range Registered(t.Project) {
		agent, err := client.Named(r.Agent)
		if err != nil || agent == t.Client {
			continue
		}
		var undo string
		switch places := agent.Settings(t.Project); {
		case project.Same(r.Path, places.Global):
			undo = "; `brainspike uninstall --global" + agent.Flag() + "` removes it"
		case project.Same(r.Path, places.Local):
			undo = "; `brainspike uninstall" + agent.Flag() + "` removes it"
		}
		fmt.Fprintf(out, "%s is still hooked, in %s%s.\n", agent.Name, r.Path, undo)
	}
}

func (t Target) uninstall(out io.Writer, sayIfNone bool) (removed bool, err error) {
	e, err := t.edit(nil, nil)
	if err != nil {
		return false, err
	}
	if _, err := e.save(out); err != nil {
		return false, err
	}
	switch {
	case e.file.Changed() && e.file.Bytes() == nil:
		fmt.Fprintf(out, "Removed %s.\n", e.file.Path)
	case len(e.had) > 0:
		fmt.Fprintf(out, "Removed %s from %s.\n", render.Count(len(e.had), "hook", "hooks"), e.file.Path)
	case sayIfNone:
		fmt.Fprintf(out, "No brainspike hook is in %s.\n", e.file.Path)
	}
	if n := len(e.rules.removed); n > 0 {
		fmt.Fprintf(out, "Removed %s that install had added.\n", render.Count(n, "allow rule", "allow rules"))
	}
	err = errors.Join(t.clearIgnored(out), t.removeLaunchers(e, out))
	for _, other := range t.elsewhere(e.file) {
		fmt.Fprintf(out, "A brainspike hook is still in %s; `%s` removes it.\n", other.path, other.undo)
	}
	return e.file.Changed(), err
}

// removeLaunchers deletes the shell tool's scripts only if they are named, since other
// projects may use them.
func (t Target) removeLaunchers(e edit, out io.Writer) (err error) {
	scripts := []string{t.Hook, t.PretoolHook}
	for _, h := range e.had {
		if role, script := RoleOf(h); role == Launcher {
			scripts = append(scripts, script)
		}
	}
	for _, script := range scripts {
		if headOf(script) != nil && scriptRole(script) != Foreign {
			err = errors.Join(err, os.Remove(script))
			fmt.Fprintf(out, "Removed %s.\n", script)
		}
	}
	return err
}
