package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/testkit/prose"
)

const (
	plantedSubject = "move the quokka ledger to the numbat cluster"
	runningSession = "running"
	forkSession    = "fork"
)

type object = map[string]any

// corpus is a home folder with one project's Claude Code transcripts.
type corpus struct {
	top, home, project, store string
	bytes                     int64
	// samples are the real transcripts, if any.
	samples []string
}

func newCorpus(top string, size int64) (*corpus, error) {
	c := &corpus{top: top, home: top + "/home", project: top + "/project"}
	c.store = filepath.Join(c.home, ".claude", "projects", client.ClaudeSlug(c.project))
	var err error
	if c.samples, err = filepath.Glob(*samples); *samples != "" && len(c.samples) == 0 {
		return nil, errors.Join(err, fmt.Errorf("no file matches %s", *samples))
	}
	err = errors.Join(
		os.MkdirAll(c.project, 0o700),
		write(c.home+"/.config/brainspike/config.toml", []byte("[probes.conversations]\nenabled = true\n")),
		write(c.transcript("planted"), c.planted()),
		write(c.transcript(runningSession), c.record("user", "running-1", "Look at the import")))
	for n := 0; err == nil && c.bytes < size; n++ {
		var data []byte
		if data, err = c.conversation(n); err == nil {
			c.bytes += int64(len(data))
			err = write(c.transcript(fmt.Sprint("s", n)), data)
		}
	}
	return c, err
}

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

func (c *corpus) transcript(session string) string { return filepath.Join(c.store, session+".jsonl") }

func (c *corpus) record(role, id string, content any) []byte {
	data, _ := json.Marshal(object{"type": role, "uuid": id, "cwd": c.project, "timestamp": time.Now().UTC(), "message": object{"role": role, "content": content}})
	return append(data, '\n')
}

func (c *corpus) planted() []byte {
	return append(c.record("user", "planted-1", plantedSubject), c.record("assistant", "planted-2", "The quokka ledger is on the numbat cluster now.")...)
}

func (c *corpus) grow(session, prompt string) error {
	f, err := os.OpenFile(c.transcript(session), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(c.record("user", fmt.Sprint(time.Now().UnixNano()), prompt))
	return errors.Join(err, f.Close())
}

var (
	folderField = regexp.MustCompile(`"cwd": ?"([^"]+)"`)
	idFields    = []string{`"uuid":"`, `"parentUuid":"`, `"logicalParentUuid":"`}
)

// conversation gives the nth transcript. A real one is moved into the project, and gets ids
// of its own, so that its repeats are no forks.
func (c *corpus) conversation(n int) ([]byte, error) {
	if len(c.samples) == 0 {
		return c.generated(n), nil
	}
	// A prime stride mixes the projects that the samples come from.
	data, err := os.ReadFile(c.samples[n*7919%len(c.samples)])
	if folder := folderField.FindSubmatch(data); folder != nil {
		data = bytes.ReplaceAll(data, folder[1], []byte(c.project))
	}
	for _, field := range idFields {
		data = bytes.ReplaceAll(data, []byte(field), fmt.Append(nil, field, n, "-"))
	}
	return data, err
}

// generated is about a megabyte, nearly all of it the output of commands.
func (c *corpus) generated(n int) (data []byte) {
	text := prose.New(uint64(n))
	add := func(role string, content any) {
		data = append(data, c.record(role, fmt.Sprint(n, "-", len(data)), content)...)
	}
	topic := text.Topic()
	output := text.Text(topic, 1500)
	for range 12 {
		add("user", text.Text(topic, 30))
		for call := range 8 {
			id := fmt.Sprint("call", call)
			add("assistant", []object{{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": "grep -rn " + text.Subject() + " src"}}})
			add("user", []object{{"type": "tool_result", "tool_use_id": id, "content": output}})
		}
		add("assistant", []object{{"type": "text", "text": text.Text(topic, 300)}})
	}
	return data
}

// writeFork adds a long conversation that began as a copy of the planted one.
func (c *corpus) writeFork(size int) error {
	planted, err := os.ReadFile(c.transcript("planted"))
	for n := 0; err == nil && len(planted) < size; n++ {
		planted = append(planted, c.generated(n)...)
	}
	return errors.Join(err, write(c.transcript(forkSession), planted))
}

// writeCodexSessions spreads sessions of 200 other projects over 300 days.
func writeCodexSessions(home string, count int) error {
	for n := range count {
		day := time.Date(2026, 1, 1+n%300, 0, 0, 0, 0, time.UTC).Format("2006/01/02")
		meta, _ := json.Marshal(object{"type": "session_meta", "payload": object{"id": fmt.Sprint(n), "cwd": fmt.Sprint("/src/other", n%200)}})
		if err := write(fmt.Sprintf("%s/sessions/%s/rollout-%d.jsonl", home, day, n), append(meta, '\n')); err != nil {
			return err
		}
	}
	return nil
}
