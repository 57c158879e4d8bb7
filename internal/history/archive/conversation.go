package archive

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Head describes a conversation, without what was said in it.
type Head struct {
	// Project is the key of its project, and ID names it there.
	Project string `json:"project"`
	ID      string `json:"id"`
	Origin
	// Folder is where it began, and Branch is the last git branch that it was on.
	Folder string `json:"folder"`
	Branch string `json:"branch,omitempty"`
	// Title is the one that the agent or the user gave it, if any.
	Title string `json:"title,omitempty"`
	// Began and Ended are the times of its first and last exchange that are kept.
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended"`
	// Parent is set for a fork that names the session that it came from, whether or not it
	// repeats that. ForkedAt is when it left that session.
	Parent   string    `json:"parent,omitempty"`
	ForkedAt time.Time `json:"forked_at,omitzero"`

	// Count is the number of its exchanges. A conversation with none only notes that its
	// transcript was read.
	Count int `json:"-"`
	// Revision changes whenever its contents or its transcript's place do.
	Revision   string     `json:"-"`
	Transcript Transcript `json:"-"`
}

// Origin tells a transcript from all others, wherever it is moved.
type Origin struct {
	// Agent is the value of --agent, and Session the id that the agent gives to hooks.
	Agent   string `json:"agent"`
	Session string `json:"session"`
	// File is the transcript's name without its extensions, since one session can fill
	// several. It is empty for a session of a database.
	File string `json:"file,omitempty"`
}

// Transcript is the agent's own copy, as it was when it was last read.
type Transcript struct {
	// Path is empty once the archive has the only copy.
	Path string
	// Store is the agent's whole folder or database, which was created at StoreBorn.
	Store     string
	StoreBorn time.Time
	// Stamp changes when the transcript does, which was last at Changed.
	Stamp   string
	Changed time.Time
}

// Conversation is all that is kept of one conversation. All its text is masked.
type Conversation struct {
	Head
	Exchanges []Exchange `json:"exchanges"`
}

// Exchange is a prompt, and all that was said and done until the next.
type Exchange struct {
	// Line is that of its first record in the transcript. It is the end of its key.
	Line int `json:"line"`
	// Record is that record's id, if it has one. A fork's copy has the same.
	Record string    `json:"record,omitempty"`
	Began  time.Time `json:"began"`
	Ended  time.Time `json:"ended"`
	Branch string    `json:"branch,omitempty"`
	// TakenBack is true if the user rewound the conversation to before it.
	TakenBack bool `json:"taken_back,omitempty"`
	// Calls counts the tool calls, most of which leave no step.
	Calls int `json:"calls,omitempty"`
	// Steps is never empty.
	Steps []Step `json:"steps"`
}

// Step is one thing that was said or done.
type Step struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text,omitempty"`
	// Line is its record's line in the transcript. It is kept only for speech.
	Line int `json:"line,omitempty"`
}

// Kind is what happened in a step. Its values are stored.
type Kind string

const (
	// Prompt is what the user wrote to begin a turn.
	Prompt Kind = "prompt"
	// Answer is what the user said inside a turn: in answer to a question, or on
	// refusing a call.
	Answer Kind = "answer"
	// Reply is what the agent said.
	Reply Kind = "reply"
	// Relayed is a message from another agent or a program.
	Relayed Kind = "relayed"
	// Command is a shell command that was run.
	Command Kind = "command"
	// Refusal is a command or an edit that the user did not allow.
	Refusal Kind = "refusal"
	// Edit is the path of a file that was written: from the top of its worktree, or
	// absolute for a file outside the project.
	Edit Kind = "edit"
	// Failure is the line that tells why the command before it failed, if one does.
	Failure Kind = "failure"
	// Link is the URL of a pull request that was made.
	Link Kind = "link"
	// Tool is the name of an MCP tool that was called.
	Tool Kind = "tool"
	// Compaction is the moment when the agent lost its earlier context.
	Compaction Kind = "compaction"
)

var kinds = []Kind{Prompt, Answer, Reply, Relayed, Command, Refusal, Edit, Failure, Link, Tool, Compaction}

// ByUser reports whether a step holds the user's own words.
func (s Step) ByUser() bool { return s.Kind == Prompt || s.Kind == Answer }

// IsSpeech reports whether a step is searched.
func (s Step) IsSpeech() bool {
	return s.ByUser() || s.Kind == Reply || s.Kind == Relayed || s.Kind == Link
}

// Outcome is the agent's last reply, if it gave one.
func (x Exchange) Outcome() string {
	for _, s := range slices.Backward(x.Steps) {
		if s.Kind == Reply {
			return s.Text
		}
	}
	return ""
}

// Key names an exchange of this conversation, as in "kq3w7ab2.14".
func (h Head) Key(x Exchange) string { return h.ID + "." + strconv.Itoa(x.Line) }

// ParseKey splits the key of an exchange, or of a whole conversation, whose line is 0.
func ParseKey(key string) (id string, line int) {
	id, number, _ := strings.Cut(key, ".")
	line, err := strconv.Atoi(number)
	if err != nil || line <= 0 {
		return key, 0
	}
	return id, line
}

// At gives the place of the exchange that begins at a line.
func (c Conversation) At(line int) (i int, found bool) {
	return slices.BinarySearchFunc(c.Exchanges, line, func(x Exchange, line int) int { return cmp.Compare(x.Line, line) })
}

// summarise sets the fields of the head that follow from the exchanges.
func (c *Conversation) summarise() {
	c.Count = len(c.Exchanges)
	c.Began, c.Ended, c.Branch = time.Time{}, time.Time{}, ""
	for i, x := range c.Exchanges {
		if i == 0 || x.Ended.Before(c.Began) {
			c.Began = x.Ended
		}
		if x.Ended.After(c.Ended) {
			c.Ended = x.Ended
		}
		c.Branch = cmp.Or(x.Branch, c.Branch)
	}
	if c.Count == 0 {
		c.Title = ""
	}
}
