package conversations

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/internal/history/errorline"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/statefile"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
	"github.com/brainspike/brainspike/sdk/text"
)

// shortID names a conversation in eight characters. The end of its source is enough to
// tell it from the others, and stays the same when the home folder moves.
func shortID(c transcripts.Conversation) string {
	dir, name := filepath.Split(c.Source())
	sum := sha256.Sum256([]byte(filepath.Join(filepath.Base(dir), name)))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))
}

// keyOf gives an exchange's key: its conversation and its first record, as in "kq3w7ab2.14".
func keyOf(c transcripts.Conversation, start transcripts.Position) string {
	return shortID(c) + "." + strconv.Itoa(start.Line())
}

// meta is what the index keeps of an exchange, beside its title and time.
type meta struct {
	Agent string `json:"a"`
	// Location is the transcript, or else the session's id. Line is 0 where it has no lines.
	Location string `json:"p"`
	Line     int    `json:"l,omitempty"`
	// Record is the ID of the exchange's first entry, and Root that of the conversation's.
	Record string `json:"e,omitempty"`
	Root   string `json:"r,omitempty"`
}

func metaOf(h index.Hit) (m meta) {
	_ = json.Unmarshal([]byte(h.Meta), &m) // hitOf wrote it
	return m
}

func hitOf(c transcripts.Conversation, x exchange, root string) index.Hit {
	m := meta{Agent: c.Agent.Name, Location: c.Path, Record: x.entries[0].ID, Root: root}
	if c.InDatabase {
		m.Location = c.Session
	}
	if c.HasLines() {
		m.Line = x.start().Line()
	}
	data, _ := json.Marshal(m) // it holds nothing that could fail
	return index.Hit{Key: keyOf(c, x.start()), Title: x.title, Group: c.Session, Meta: string(data), Time: x.time()}
}

// finish completes a crumb. An agent cannot read a raw transcript, so it gets the key.
func finish(h index.Hit, c *sdk.Crumb) {
	m := metaOf(h)
	c.Key = h.Key
	c.Group = h.Group
	c.ByKey = true
	c.Title = h.Title
	c.Location = m.Location
	c.Labels = []string{m.Agent}
	if c.Line == 0 || m.Line == 0 {
		c.Line = m.Line
	}
	if h.Time.Unix() > 0 {
		c.Time = h.Time
	}
}

// errorLink is the link under which an exchange is found by an error that it met.
func errorLink(line string) string { return "error:" + statefile.Digest(errorline.Normal(line)) }

// newItem puts exchanges with one title in a family, because a fork repeats its parent's,
// and a script sends the same prompt many times. roots are the tops of the worktrees.
func newItem(h index.Hit, x exchange, roots []string) index.Item {
	item := index.Item{Key: h.Key, Title: h.Title, Time: h.Time, Group: h.Group, Family: h.Title, Meta: h.Meta}
	var edited []string
	for _, e := range x.entries {
		switch {
		case e.Kind == transcripts.Prompt || e.Kind == transcripts.Reply:
			// In the transcript the whole message is one line.
			said := strings.ReplaceAll(cutAtSpace(e.Text, maxSpeech), "\n", " ")
			item.Sections = append(item.Sections, index.Section{Line: e.Line(), Text: withBaseForms(said)})
			item.Links = append(item.Links, linksIn(said, e.Line())...)
		case e.Kind == transcripts.Edit && !slices.Contains(edited[max(0, len(edited)-history.MaxFiles):], e.Text):
			edited = append(edited, e.Text)
		case e.Kind == transcripts.Failure && e.Text != "":
			item.Links = append(item.Links, index.Link{Canonical: errorLink(e.Text)})
		}
	}
	for i, path := range edited {
		edited[i] = fromTop(roots, path)
	}
	edited = slices.DeleteFunc(edited, func(path string) bool { return path == "" })
	item.Path = strings.Join(edited[:min(len(edited), history.MaxFiles)], " ")
	item.Links = append(item.Links, history.FileLinks(edited)...)
	return item
}

// linksIn leaves out a link that is itself a secret, as a webhook's address is.
func linksIn(said string, line int) (links []index.Link) {
	for _, l := range text.Links(said) {
		if address := "https://" + l.Canonical; redact.Mask(address) == address {
			links = append(links, index.Link{Canonical: l.Canonical, Line: line})
		}
	}
	return links
}
