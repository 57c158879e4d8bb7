package doctor

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/host/internal/install"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/hostpath"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
)

// agentChecker makes the checks of one agent.
type agentChecker struct {
	*checker
	agent *client.Client
	// named is true if several agents are checked, so that a finding must say which.
	named bool
	// command is what the agent runs for a prompt, if doctor may run it too.
	command string
}

func (c agentChecker) add(name, status, detail, fix string) {
	if c.named {
		detail = c.agent.Name + ": " + detail
	}
	c.checker.add(name, status, detail, fix)
}

// agents returns the chosen agent, or else those that have the hook, or else the default.
func (c *checker) agents(chosen *client.Client) (checkers []agentChecker) {
	agents := []*client.Client{chosen}
	if chosen == nil {
		agents = slices.DeleteFunc(slices.Clone(client.All), func(agent *client.Client) bool { return !mayHaveHook(agent, c.session.Project) })
	}
	if len(agents) == 0 {
		agents = []*client.Client{client.Default()}
	}
	for _, agent := range agents {
		checkers = append(checkers, agentChecker{checker: c, agent: agent, named: len(agents) > 1})
	}
	return checkers
}

// mayHaveHook goes by the text of the files, so that one with a syntax error counts too.
func mayHaveHook(agent *client.Client, p project.Project) bool {
	s := agent.Settings(p)
	for _, path := range slices.Concat([]string{s.Local, s.Shared, s.Global, s.Ignored}, s.Managed) {
		file, err := s.Load(path)
		if err == nil {
			if slices.ContainsFunc(file.Hooks(), isOurs) || s.Own && file.Original() != nil {
				return true
			}
		} else if text, _ := regular.Head(path, 1<<20); bytes.Contains(text, []byte("brainspike")) {
			return true
		}
	}
	return agent.Inspect(p).Plugin != ""
}

func isOurs(h settings.Hook) bool {
	role, _ := install.RoleOf(h)
	return role != install.Foreign
}

const registrationCheck = "registration"

// registration checks the client's settings, and returns the command that it
// runs for a prompt, if there is one.
func (c agentChecker) registration() (command string) {
	inspection := c.agent.Inspect(c.session.Project)
	places := inspection.Settings
	for _, problem := range inspection.Problems {
		status := Fail
		if problem.Asks {
			status = Warn
		}
		c.add(registrationCheck, status, problem.Summary, problem.Fix)
	}
	self, _ := hostpath.Stable(c.session.Project) // without it no committed command is run
	own := install.HookCommand(self, c.agent)
	var found []string
	var working []settings.Hook
	for _, file := range slices.Backward(inspection.Files) {
		if !slices.ContainsFunc(file.Hooks(), isOurs) {
			continue
		}
		found = append(found, file.Path)
		hooks := c.workingHooks(file, places)
		working = append(working, hooks...)
		i := slices.IndexFunc(hooks, func(h settings.Hook) bool { return h.Event == c.agent.EventName(client.Prompt) })
		switch {
		case i < 0 || command != "":
		case file.Path != places.Global && hooks[i].Command != own && install.Committed(file.Path):
			c.add("events", Skip, "not sent: "+file.Path+" is committed, and doctor runs no command that a clone could bring", "")
		default:
			command = hooks[i].Command
		}
	}
	switch {
	case inspection.Plugin != "":
		c.add(registrationCheck, OK, "enabled as a Claude Code plugin", "")
		return cmp.Or(command, own)
	case found == nil:
		c.reportNone(places)
	default:
		c.reportEvents(found, working, places)
	}
	return command
}

// reinstall is the advice that mends our hooks in a file.
func (c agentChecker) reinstall(path string, places client.Settings) string {
	command := "brainspike install" + c.agent.Flag()
	switch path {
	case places.Local:
	case places.Global:
		command += " --global"
	default:
		command += " --settings " + shellescape.Quote(path)
	}
	return "run `" + command + "`"
}

// workingHooks returns those of our hooks in a file that would run, and reports the first
// that would not.
func (c agentChecker) workingHooks(file *settings.File, places client.Settings) (working []settings.Hook) {
	if file.Path == places.Local && places.Folder != "" {
		if _, err := os.Stat(places.Folder); err != nil {
			c.add(registrationCheck, Fail, c.agent.Name+" reads "+file.Path+" only if "+places.Folder+" exists", c.reinstall(file.Path, places))
			return nil
		}
	}
	var fault string
	for _, h := range file.Hooks() {
		role, program := install.RoleOf(h)
		if role == install.Foreign {
			continue
		}
		_, err := exec.LookPath(program)
		switch {
		case role == install.ShellTool:
			fault = cmp.Or(fault, " still runs the shell tool's "+program)
		case err != nil:
			fault = cmp.Or(fault, " runs "+program+", which is gone or not executable")
		default:
			working = append(working, h)
		}
	}
	if fault != "" {
		c.add(registrationCheck, Fail, file.Path+fault, c.reinstall(file.Path, places))
	} else if places.Script != "" && file.Changed() {
		c.add(registrationCheck, Warn, file.Path+" was edited, or written by another version", c.reinstall(file.Path, places))
	}
	return working
}

func (c agentChecker) reportNone(places client.Settings) {
	hasHook := func(path string) bool {
		file, err := settings.Load(path)
		return err == nil && slices.ContainsFunc(file.Hooks(), install.RunsBrainspike)
	}
	fix := c.reinstall(places.Local, places)
	switch {
	case hasHook(places.Borrowed):
		c.add(registrationCheck, Warn, "it runs Claude Code's hook from "+places.Borrowed+", which misses some of its events", fix)
	case hasHook(places.Ignored):
		c.add(registrationCheck, Fail, "the hook is in "+places.Ignored+", but "+c.agent.Name+" reads "+places.Local, fix)
	default:
		c.add(registrationCheck, Fail, "no brainspike hook is in "+places.Local+" or "+places.Global, fix)
	}
}

// reportEvents compares the working hooks with those that an install registers.
func (c agentChecker) reportEvents(files []string, working []settings.Hook, places client.Settings) {
	var missing []string
	outdated := false
	for _, want := range c.agent.Hooks {
		sameEvent := func(h settings.Hook) bool { return h.Event == want.Event }
		same := func(h settings.Hook) bool { return sameEvent(h) && h.Matcher == want.Matcher }
		if !slices.ContainsFunc(working, sameEvent) {
			missing = append(missing, want.Event)
		}
		outdated = outdated || !slices.ContainsFunc(working, same)
	}
	fix := c.reinstall(files[0], places)
	if missing != nil {
		c.add(registrationCheck, Fail, "no working hook for "+strings.Join(missing, ", "), fix)
		return
	}
	c.add(registrationCheck, OK, strings.Join(files, ", "), "")
	if outdated {
		c.add(registrationCheck, Warn, "the hook is not registered for every tool call that it can answer", fix)
	}
}
