//go:build fit

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/query"
)

// set is the conversations of one project, and the prompts to ask of them.
type set struct {
	conversations []archive.Conversation
	prompts       []prompt
}

type prompt struct {
	text, session string
	at            time.Time
	opening       bool
	// wanted holds the sessions that have what the prompt needs. With none, it needs nothing.
	wanted []string
}

func readLines[Row any](path string) (rows []Row, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); ; {
		var row Row
		if err := decoder.Decode(&row); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		rows = append(rows, row)
	}
}

// need is a row of cases.jsonl: a prompt at which the agent lacked what earlier turns held.
type need struct {
	Session string
	At      time.Time `json:"first_needed_time"`
	Sources []struct{ Session string }
}

// loadProject reads what `brainspike export` wrote. Its prompts are those of the conversations.
func loadProject(export string, needs []need) (set, error) {
	var s set
	rows, err := readLines[archive.Conversation](export)
	asked := map[string]bool{} // a fork repeats its parent's prompts
	for _, c := range rows {
		s.conversations = append(s.conversations, c)
		opening := true
		for _, x := range c.Exchanges {
			if x.Steps[0].Kind != archive.Prompt {
				continue
			}
			p := prompt{text: x.Steps[0].Text, session: c.Session, at: x.Began, opening: opening}
			opening = opening && len(query.New(p.text).Terms) == 0
			for _, n := range needs {
				if n.At.Sub(x.Began).Abs() < time.Second || n.Session == c.Session && n.At.After(x.Began) && !n.At.After(x.Ended) {
					for _, source := range n.Sources {
						p.wanted = append(p.wanted, source.Session)
					}
				}
			}
			if !asked[x.CopyHash()] {
				asked[x.CopyHash()] = true
				s.prompts = append(s.prompts, p)
			}
		}
	}
	slices.SortStableFunc(s.prompts, func(a, b prompt) int { return a.at.Compare(b.at) })
	return s, err
}

// asked is when the prompts of a written set are asked.
var asked = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

// chat makes a conversation in which the user and the agent take turns.
func chat(session string, daysAgo int, messages []string) archive.Conversation {
	c := archive.Conversation{Head: archive.Head{ID: session, Origin: archive.Origin{Session: session}}}
	for pair := range slices.Chunk(messages, 2) {
		at := asked.AddDate(0, 0, -daysAgo).Add(time.Duration(len(c.Exchanges)) * time.Minute)
		x := archive.Exchange{Line: 1 + 2*len(c.Exchanges), Began: at, Ended: at}
		for i, message := range pair {
			x.Steps = append(x.Steps, archive.Step{Kind: []archive.Kind{archive.Prompt, archive.Reply}[i], Text: message, Line: x.Line + i})
		}
		c.Exchanges = append(c.Exchanges, x)
	}
	return c
}

// loadMeetings makes a conversation of each meeting's note, and asks each question as an
// opening prompt. It leaves out those that TestRankingOfMeetings asks.
func loadMeetings(dir string) (set, error) {
	var s set
	notes, _ := filepath.Glob(filepath.Join(dir, "docs", "*", "*.md")) // the pattern is valid
	for i, note := range notes {
		data, err := os.ReadFile(note)
		if err != nil {
			return s, err
		}
		s.conversations = append(s.conversations, chat(strings.TrimPrefix(note, dir+"/docs/"), 1+i%90, strings.Split(string(data), "\n\n")[1:]))
	}
	rows, err := readLines[struct {
		Prompt   string
		Relevant []string
	}](filepath.Join(dir, "queries.jsonl"))
	unrelated := 0
	for _, row := range rows {
		number := unrelated
		if len(row.Relevant) == 0 {
			unrelated++
		} else {
			number, _ = strconv.Atoi(filepath.Base(row.Relevant[0])[:2]) // each note's name starts with its meeting's number
		}
		if number%2 == 0 {
			s.prompts = append(s.prompts, prompt{text: row.Prompt, at: asked, opening: true, wanted: row.Relevant})
		}
	}
	return s, err
}

// loadDecisions hides every task's chats among the decoys, and asks each bug report.
func loadDecisions(dir string) (set, error) {
	type turns = []struct{ Text string }
	var s set
	add := func(messages turns, daysAgo int) (session string) {
		var texts []string
		for _, m := range messages {
			texts = append(texts, m.Text)
		}
		session = "chat" + strconv.Itoa(len(s.conversations))
		s.conversations = append(s.conversations, chat(session, daysAgo, texts))
		return session
	}
	decoys, err := readLines[turns](filepath.Join(dir, "decoys.jsonl"))
	if err != nil {
		return s, err
	}
	for i, decoy := range decoys {
		add(decoy, 1+i%27)
	}
	tasks, err := readLines[struct {
		Prompt string
		Chats  []turns
	}](filepath.Join(dir, "tasks.jsonl"))
	for _, task := range tasks {
		p := prompt{text: task.Prompt, at: asked, opening: true}
		for i, messages := range task.Chats {
			p.wanted = append(p.wanted, add(messages, 7*(1+len(task.Chats)-i)))
		}
		s.prompts = append(s.prompts, p)
	}
	return s, err
}
