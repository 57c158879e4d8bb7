package conversations

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/errorline"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/statefile"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
	"github.com/brainspike/brainspike/sdk/text"
)

// maxSearched is how much of one message is indexed, in bytes. The rest is a paste.
const maxSearched = 16 << 10

// meta is what the index keeps of an exchange, beside its title and time.
type meta struct {
	// Agent is the product's name, and AgentID the value of --agent.
	Agent   string `json:"a"`
	AgentID string `json:"i"`
	// Location is the transcript, or else the session's id. Line is 0 where it has no lines.
	Location string `json:"p"`
	Line     int    `json:"l,omitempty"`
	// Record is the id of the exchange's first record, and Root that of the conversation's.
	Record string `json:"e,omitempty"`
	Root   string `json:"r,omitempty"`

	Began  time.Time `json:"t,omitzero"`
	Branch string    `json:"b,omitempty"`
	// Idle is true of an exchange that holds no work.
	Idle bool `json:"n,omitempty"`
}

func metaOf(h index.Hit) (m meta) {
	_ = json.Unmarshal([]byte(h.Meta), &m) // hitOf wrote it
	return m
}

func hitOf(c archive.Conversation, x archive.Exchange, title string) index.Hit {
	m := meta{Agent: transcripts.NameOf(c.Agent), AgentID: c.Agent, Location: c.Session, Record: x.Record, Root: c.Exchanges[0].Record}
	m.Began, m.Branch, m.Idle = x.Began, x.Branch, isIdle(x, title)
	if c.File != "" {
		m.Location = cmp.Or(c.Transcript.Path, c.Session)
	}
	if strings.HasSuffix(m.Location, ".jsonl") {
		m.Line = x.Line
	}
	data, _ := json.Marshal(m) // it holds nothing that could fail
	return index.Hit{Key: c.Key(x), Title: title, Group: c.Session, Meta: string(data), Time: x.Ended}
}

// finish completes a crumb. An agent cannot read a raw transcript, so it gets the key.
func finish(h index.Hit, c *sdk.Crumb) {
	m := metaOf(h)
	c.Key = h.Key
	c.Group = h.Group
	c.ByKey = true
	c.Agent = m.AgentID
	c.Title = h.Title
	c.Location = m.Location
	c.Labels = append([]string{m.Agent}, c.Labels...)
	if c.Line == 0 || m.Line == 0 {
		c.Line = m.Line
	}
	if h.Time.Unix() > 0 {
		c.Time = h.Time
	}
}

// errorLink is the link under which an exchange is found by an error that it met.
func errorLink(line string) string { return "error:" + statefile.Digest(errorline.Normal(line)) }

// itemsOf leaves out what the user took back, which would be told as fact.
func itemsOf(c archive.Conversation) (items []index.Item) {
	titles := c.Titles()
	for i, x := range c.Exchanges {
		if !x.TakenBack {
			items = append(items, newItem(hitOf(c, x, titles[i]), x))
		}
	}
	return items
}

// newItem puts exchanges with one title in a family, because a fork repeats its parent's,
// and a script sends the same prompt many times.
func newItem(h index.Hit, x archive.Exchange) index.Item {
	item := index.Item{Key: h.Key, Title: h.Title, Time: h.Time, Group: h.Group, Family: h.Title, Meta: h.Meta}
	var edited []string
	for _, s := range x.Steps {
		switch {
		case s.IsSpeech():
			// In the transcript the whole message is one line.
			said := strings.ReplaceAll(archive.Cut(s.Text, maxSearched), "\n", " ")
			item.Sections = append(item.Sections, index.Section{Line: s.Line, Text: withBaseForms(strings.ReplaceAll(said, redact.Marker, " "))})
			item.Links = append(item.Links, linksIn(said, s.Line)...)
			item.Links = append(item.Links, history.KeyLinks(said)...)
		case s.Kind == archive.Edit && !strings.HasPrefix(s.Text, "/") && !slices.Contains(edited[max(0, len(edited)-history.MaxFiles):], s.Text):
			edited = append(edited, s.Text)
		case s.Kind == archive.Failure && s.Text != "":
			item.Links = append(item.Links, index.Link{Canonical: errorLink(s.Text)})
		}
	}
	item.Path = strings.Join(edited[:min(len(edited), history.MaxFiles)], " ")
	item.Links = append(item.Links, history.FileLinks(edited)...)
	return item
}

func linksIn(said string, line int) (links []index.Link) {
	for _, l := range text.Links(said) {
		links = append(links, index.Link{Canonical: l.Canonical, Line: line})
	}
	return links
}
