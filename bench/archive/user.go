package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// user has a corpus's home folder, but an archive, indexes and residents of its own.
type user struct {
	*corpus
	bin, dir string
	env      []string
}

func (c *corpus) newUser(name, bin string) user {
	dir := filepath.Join(c.top, name)
	return user{corpus: c, bin: bin, dir: dir, env: []string{
		"HOME=" + c.home, "PATH=" + os.Getenv("PATH"), "XDG_RUNTIME_DIR=" + dir, "XDG_DATA_HOME=" + dir + "/data",
		"XDG_CACHE_HOME=" + dir + "/cache", "XDG_STATE_HOME=" + dir + "/state",
	}}
}

func (u user) host() string { return filepath.Join(u.bin, "brainspike") }

func (u user) run(stdin, program string, args ...string) (string, time.Duration, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = u.project
	cmd.Env = u.env
	cmd.Stdin = strings.NewReader(stdin)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), err, out)
	}
	return string(out), time.Since(start), err
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return 0
}

// stop ends the residents. One that stays ends when its socket is removed.
func (u user) stop() { _, _, _ = u.run("", u.host(), "stop") }

// firstImport reads every transcript, and gives what the probe spent on that.
func (u user) firstImport() (cpu time.Duration, peakMB float64, err error) {
	if err := os.MkdirAll(u.dir, 0o700); err != nil {
		return 0, 0, err
	}
	out, _, err := u.run("", u.host(), "search", "--probe", "conversations", plantedSubject)
	if err != nil || !strings.Contains(out, plantedSubject) {
		return 0, 0, errors.Join(err, fmt.Errorf("the search did not find the planted conversation: %s", out))
	}
	processes, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	for _, process := range processes {
		name, _ := os.ReadFile(process + "/cmdline") // a process may have ended
		env, _ := os.ReadFile(process + "/environ")
		if bytes.Contains(name, []byte("-conversations")) && bytes.Contains(env, []byte(u.dir+"/data\x00")) && len(name) < len(u.bin)+40 {
			return usage(process)
		}
	}
	return 0, 0, errors.New("the probe did not stay")
}

func usage(process string) (cpu time.Duration, peakMB float64, err error) {
	stat, statErr := os.ReadFile(process + "/stat")
	status, statusErr := os.ReadFile(process + "/status")
	if err := errors.Join(statErr, statusErr); err != nil {
		return 0, 0, err
	}
	// After the name come the state and ten more fields, and then the times in hundredths of a second.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var inUser, inKernel time.Duration
	_, err = fmt.Sscan(fields[11]+" "+fields[12]+" "+peak, &inUser, &inKernel, &peakMB)
	return (inUser + inKernel) * 10 * time.Millisecond, peakMB * 1024 / 1e6, err
}

// promptIn asks about the planted conversation. The session's transcript grows first, as it
// does in use, and the host forgets what it has shown, so that each prompt must find it.
func (u user) promptIn(session string) timed {
	return func(int) (time.Duration, error) {
		prompt := "Why did we " + plantedSubject + "?"
		if err := errors.Join(u.grow(session, "go on"), os.RemoveAll(u.dir+"/state/brainspike/conversations")); err != nil {
			return 0, err
		}
		event, _ := json.Marshal(object{"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": u.project, "prompt": prompt})
		out, took, err := u.run(string(event), u.host(), "hook")
		if err == nil && session != forkSession && !strings.Contains(out, "(conversations:") {
			err = fmt.Errorf("the hook gave no conversation: %s", out)
		}
		return took, err
	}
}
