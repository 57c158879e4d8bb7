package view

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/paths"
)

const exchangesPerPage = 40

var errNoConversation = &problem{
	http.StatusNotFound, "Nothing here has that key",
	"It may have been forgotten, or belong to another project. Search for a few of its words.",
}

// chat is one page of a conversation.
type chat struct {
	archive.Head
	// HasTranscript is true while the agent has its own copy. Resume may then be the command that goes on with it.
	HasTranscript bool
	Resume        string
	Exchanges     []exchange
	Pager         pager
}

type exchange struct {
	archive.Exchange
	Key string
	// IsWanted is true for the exchange that the address names.
	IsWanted bool
	Parts    []part
}

// part is one message, or the commands and edits between two messages.
type part struct {
	Message archive.Step
	Work    []archive.Step
}

// conversationPath leads to a conversation, or to one of its exchanges.
func conversationPath(key string) string {
	key = strings.TrimPrefix(key, keeper.Probe+":")
	path := "/conversations/" + url.PathEscape(key)
	if _, line := archive.ParseKey(key); line > 0 {
		path += fmt.Sprint("#x", line)
	}
	return path
}

// load finds the conversation of a key, and the place of the exchange that it names, or -1.
func (r *request) load(project, key string) (c archive.Conversation, place int, err error) {
	id, line := keeper.ParseKey(key)
	h, err := r.archive.Find(project, id)
	if err == nil {
		c, err = r.archive.Load(h)
	}
	place, found := c.At(line)
	switch {
	case errors.Is(err, archive.ErrNotFound), err == nil && line > 0 && !found:
		return c, -1, errNoConversation
	case line == 0:
		return c, -1, err
	}
	return c, place, err
}

// locate is load in whichever project has the key, this one first. A global lesson may
// come from any.
func (r *request) locate(key string) (p projectLink, c archive.Conversation, place int, err error) {
	for _, p = range append([]projectLink{r.project}, r.projects...) {
		if c, place, err = r.load(p.Key, key); !errors.Is(err, errNoConversation) {
			break
		}
	}
	return p, c, place, err
}

func (r *request) showConversation() error {
	c, wanted, err := r.load(r.project.Key, r.PathValue("key"))
	if err != nil {
		return err
	}
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	if wanted >= 0 {
		number = 1 + wanted/exchangesPerPage
	}
	shown, pager, err := pageOf(r, conversationPath(c.ID), c.Exchanges, number, exchangesPerPage)
	if err != nil {
		return err
	}
	view := chat{Head: c.Head, Pager: pager, HasTranscript: paths.Exists(c.Transcript.Path)}
	if view.HasTranscript {
		view.Resume = resumeCommand(c.Head)
	}
	for _, x := range shown {
		view.Exchanges = append(view.Exchanges, exchange{x, c.Key(x), wanted >= 0 && x.Line == c.Exchanges[wanted].Line, partsOf(x.Steps)})
	}
	return r.show(page{template: "chat", Title: subjectOf(c), Section: "conversations", Data: view})
}

// resumeCommand goes to the conversation's folder first, since agents look for it from there.
func resumeCommand(h archive.Head) string {
	agent := transcripts.Named(h.Agent)
	if agent == nil {
		return ""
	}
	command := agent.Resume(h.Session)
	if command != "" && paths.Exists(h.Folder) {
		command = "cd " + shellescape.Quote(h.Folder) + " && " + command
	}
	return command
}

func partsOf(steps []archive.Step) (parts []part) {
	messages := []archive.Kind{archive.Prompt, archive.Answer, archive.Reply, archive.Relayed, archive.Compaction}
	for _, s := range steps {
		last := len(parts) - 1
		switch {
		case slices.Contains(messages, s.Kind):
			parts = append(parts, part{Message: s})
		case last >= 0 && parts[last].Work != nil:
			parts[last].Work = append(parts[last].Work, s)
		default:
			parts = append(parts, part{Work: []archive.Step{s}})
		}
	}
	return parts
}

// Summary counts the work, as in "3 commands, 1 edit".
func (p part) Summary() string {
	counts := map[archive.Kind]int{}
	for _, s := range p.Work {
		counts[s.Kind]++
	}
	var said []string
	for _, name := range []struct {
		kind      archive.Kind
		one, many string
	}{
		{archive.Command, "command", "commands"},
		{archive.Edit, "edit", "edits"},
		{archive.Tool, "tool call", "tool calls"},
		{archive.Link, "pull request", "pull requests"},
		{archive.Failure, "failure", "failures"},
		{archive.Refusal, "refusal", "refusals"},
	} {
		if n := counts[name.kind]; n > 0 {
			said = append(said, render.Count(n, name.one, name.many))
		}
	}
	return strings.Join(said, ", ")
}
