package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// user runs the built binaries under a throwaway HOME.
type user struct {
	bin, top string
	sessions int
}

func newUser(bin string) (*user, error) {
	if _, err := os.Stat(filepath.Join(bin, "brainspike-probe-markdown-docs")); err != nil {
		return nil, fmt.Errorf("%w; run `make build`, or name the binaries' folder with -bin", err)
	}
	top, err := os.MkdirTemp("", "brainspike-eval-")
	return &user{bin: bin, top: top}, err
}

func (u *user) close() {
	_, _ = u.run(nil, "stop")
	_ = os.RemoveAll(u.top)
}

func (u *user) project() string { return filepath.Join(u.top, "project") }

func (u *user) run(stdin []byte, args ...string) ([]byte, error) {
	cmd := exec.Command(filepath.Join(u.bin, "brainspike"), args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = u.project(), bytes.NewReader(stdin), os.Stderr
	cmd.Env = []string{"HOME=" + filepath.Join(u.top, "home"), "PATH=" + u.bin}
	return cmd.Output()
}

// load makes docs the project's, and waits until they are indexed.
func (u *user) load(docs map[string]string) error {
	if err := os.RemoveAll(filepath.Join(u.project(), "docs")); err != nil {
		return err
	}
	for name, text := range docs {
		path := filepath.Join(u.project(), "docs", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	_, err := u.run(nil, "search", "--json", "quokka")
	return err
}

var crumbPath = regexp.MustCompile(`(?m)^  - ".*" \(docs/(.+?\.\w+)[:,)]`)

// ask sends the first prompt of a new conversation. It returns the files that
// the block names, in order, and the block.
func (u *user) ask(prompt string) (found []string, block string, err error) {
	u.sessions++
	event, _ := json.Marshal(map[string]string{
		"hook_event_name": "UserPromptSubmit", "session_id": strconv.Itoa(u.sessions), "cwd": u.project(), "prompt": prompt,
	})
	out, err := u.run(event, "hook")
	if err != nil || len(out) == 0 {
		return nil, "", err
	}
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal(out, &reply); err != nil {
		return nil, "", fmt.Errorf("the hook printed %.200q: %w", out, err)
	}
	block = reply.HookSpecificOutput.AdditionalContext
	if strings.Contains(block, "could not be searched") {
		return nil, "", fmt.Errorf("the probe failed on %.80q, which must not pass for silence", prompt)
	}
	for _, m := range crumbPath.FindAllStringSubmatch(block, top) {
		found = append(found, m[1])
	}
	return found, block, nil
}
