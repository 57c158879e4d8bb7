package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// user has a corpus's home folder, but config, indexes and residents of its own.
// So the warm and the cold case can take turns.
type user struct {
	*corpus
	bin, dir string
	env      []string
}

func (b *bench) newUser(c *corpus, bin string, env ...string) *user {
	dir := filepath.Join(b.work, fmt.Sprint("u", len(b.users)))
	if err := os.Mkdir(dir, 0o700); err != nil {
		c.err = err
	}
	u := &user{corpus: c, bin: filepath.Join(b.work, bin), dir: dir, env: append(env,
		"HOME="+c.home, "PATH="+os.Getenv("PATH"), "XDG_RUNTIME_DIR="+dir,
		"XDG_CONFIG_HOME="+dir+"/config", "XDG_CACHE_HOME="+dir+"/cache", "XDG_STATE_HOME="+dir+"/state")}
	b.users = append(b.users, u)
	return u
}

// sample is one whole process, from fork to exit.
type sample struct {
	wall, cpu time.Duration
	output    string
}

func (u *user) run(stdin, program string, args ...string) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir = u.project
	cmd.Env = u.env
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	foundNothing := program == "rg" && cmd.ProcessState.ExitCode() == 1
	if err != nil && !foundNothing {
		return sample{}, fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), err, &stderr)
	}
	return sample{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), stdout.String()}, nil
}

func (u *user) brainspike(args ...string) (sample, error) {
	return u.run("", filepath.Join(u.bin, "brainspike"), args...)
}

// hook sends one event. The sample's output is the context that came back.
func (u *user) hook(event string) (sample, error) {
	s, err := u.run(event, filepath.Join(u.bin, "brainspike"), "hook")
	if err != nil || s.output == "" {
		return s, err
	}
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal([]byte(s.output), &reply); err != nil {
		return s, fmt.Errorf("the hook printed %q: %w", s.output, err)
	}
	s.output = reply.HookSpecificOutput.AdditionalContext
	return s, nil
}

// ask is hook for an event that must reach the named probes. A block does not
// say that a layer failed or was passed over, but the host's journal does.
func (u *user) ask(event string, probes []string) (sample, error) {
	start := time.Now()
	s, err := u.hook(event)
	if err != nil {
		return s, err
	}
	journal, err := os.ReadFile(filepath.Join(u.dir, "state", "brainspike", "journal.jsonl"))
	if err != nil {
		return s, err
	}
	type run struct{ Name, Error string }
	var entry struct {
		Time   time.Time
		Probes []run
	}
	last := journal[bytes.LastIndexByte(bytes.TrimSpace(journal), '\n')+1:]
	if err := json.Unmarshal(last, &entry); err != nil || entry.Time.Before(start) {
		return s, fmt.Errorf("the hook left no record; the last is %s", last)
	}
	for _, name := range probes {
		if !slices.ContainsFunc(entry.Probes, func(r run) bool { return r.Name == name }) {
			return s, fmt.Errorf("the hook did not ask %s; its record is %s", name, last)
		}
	}
	for _, probe := range entry.Probes {
		if probe.Error != "" {
			return s, fmt.Errorf("%s failed: %s", probe.Name, probe.Error)
		}
	}
	return s, nil
}

// index returns when every index is built, as `search` does.
func (u *user) index() (sample, error) {
	return u.brainspike("search", strings.Join(u.topics[searched[0]][0], " "))
}

func (u *user) stop() error {
	_, err := u.brainspike("stop")
	return err
}

// reset goes back to before the first ever run.
func (u *user) reset() error {
	if err := u.stop(); err != nil {
		return err
	}
	if err := os.RemoveAll(filepath.Join(u.dir, "state")); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(u.dir, "cache"))
}

// withFiveLayers makes a user who has the searched layers and the Slack skill.
func (b *bench) withFiveLayers(c *corpus, env ...string) *user {
	u := b.newUser(c, "bin", env...)
	u.configure(false, extra...)
	return u
}

// withEveryLayer makes a user who has every layer that needs no server.
func (b *bench) withEveryLayer(c *corpus, bin string) *user {
	u := b.newUser(c, bin, "BRAINSPIKE_NOTES="+c.vault())
	u.configure(true, extra...)
	return u
}

func (u *user) configure(enabled bool, layers ...string) {
	var config strings.Builder
	for _, layer := range layers {
		fmt.Fprintf(&config, "[probes.%s]\nenabled = %t\n", layer, enabled)
	}
	u.write(config.String(), u.dir, "config", "brainspike", "config.toml")
}
