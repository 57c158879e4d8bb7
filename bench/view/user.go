package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/testkit/prose"
)

const exchangesEach = 4

// user has a home folder with one project.
type user struct{ home string }

func (u user) project() string { return filepath.Join(u.home, "project") }

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(*bin, "brainspike"), args...)
	cmd.Dir = u.project()
	cmd.Env = []string{"HOME=" + u.home, "PATH=" + os.Getenv("PATH"), "XDG_RUNTIME_DIR=" + u.home}
	return cmd
}

func (u user) run(args ...string) (string, error) {
	out, err := u.command(args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("brainspike %s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return string(out), nil
}

// fillArchive writes Claude Code's transcripts, four for each day, and has them imported.
// It returns the words that each one is about.
func (u user) fillArchive() (topics []string, err error) {
	store := filepath.Join(u.home, ".claude", "projects", client.ClaudeSlug(u.project()))
	if err := errors.Join(os.MkdirAll(store, 0o700), os.MkdirAll(u.project(), 0o700)); err != nil {
		return nil, err
	}
	text := prose.New(1)
	for n := range *conversations {
		topic := text.Topic()
		topics = append(topics, strings.Join(topic, " "))
		var transcript bytes.Buffer
		add := func(role string, words int) {
			_ = json.NewEncoder(&transcript).Encode(map[string]any{ // plain values into memory cannot fail
				"type": role, "uuid": fmt.Sprint(n, "-", transcript.Len()), "cwd": u.project(), "gitBranch": "main",
				"timestamp": time.Now().Add(-time.Duration(n+1) * 6 * time.Hour).UTC(),
				"message":   map[string]any{"role": role, "content": text.Text(topic, words)},
			})
		}
		for range exchangesEach {
			add("user", 25)
			add("assistant", 150)
		}
		if err := os.WriteFile(filepath.Join(store, fmt.Sprint("s", n, ".jsonl")), transcript.Bytes(), 0o600); err != nil {
			return nil, err
		}
	}
	out, err := u.run("install", "--no-register")
	if err == nil && !strings.Contains(strings.ReplaceAll(out, ",", ""), fmt.Sprint("(", *conversations, " conversation")) {
		err = fmt.Errorf("not every conversation was imported:\n%s", out)
	}
	return topics, err
}

func (u user) startView() (address string, stop func(), err error) {
	cmd := u.command("view", "--no-open")
	out, err := cmd.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	if err := cmd.Start(); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = cmd.Process.Kill() // it may have ended by itself
		_ = cmd.Wait()
	}
	if address, err = bufio.NewReader(out).ReadString('\n'); err != nil {
		stop()
		return "", nil, fmt.Errorf("view printed no address: %w", err)
	}
	return strings.TrimSpace(address), stop, nil
}

func fetch(address string) (string, error) {
	reply, err := http.Get(address)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	return string(body), err
}
