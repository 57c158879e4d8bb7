// Package transcripts finds and reads the conversations that coding agents keep on
// disk. Each agent has one file here, which knows where its store is and how to read it.
// The package links SQLite, so the hook must not import it.
package transcripts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/internal/history/speech"
	"github.com/brainspike/brainspike/internal/paths"
)

// Agent is a client whose conversations are read.
type Agent struct {
	// Name is the product's name, as people write it.
	Name string
	// Client is its name on our command line, as in --agent claude.
	Client string

	// list adds the project's conversations to a search.
	list func(*search, *Agent)
	read func(*reading) error
	// resume is the command that resumes a conversation, up to its id.
	resume string
}

var agents = []*Agent{claude, codex, gemini, copilot, opencode, qwen, pi, cursor, vscode}

// Named gives the agent with that Client, or nil.
func Named(client string) *Agent {
	for _, a := range agents {
		if a.Client == client {
			return a
		}
	}
	return nil
}

// NameOf gives the name by which people know a client's agent, or the client's own if it is unknown.
func NameOf(client string) string {
	if agent := Named(client); agent != nil {
		return agent.Name
	}
	return client
}

// Resume gives the shell command that resumes a conversation, or "" if there is none.
func (a *Agent) Resume(session string) string {
	// An id with a dash in front would be taken for an option.
	if a.resume == "" || session == "" || strings.HasPrefix(session, "-") {
		return ""
	}
	return a.resume + shellescape.Quote(session)
}

// Variables are the environment variables that move an agent's store or its settings.
var Variables = []string{
	"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "OPENCODE_DB", "XDG_DATA_HOME",
	"QWEN_HOME", "QWEN_RUNTIME_DIR", "PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR",
	"CURSOR_CONFIG_DIR", "XDG_CONFIG_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
}

// Conversation is one transcript, or one session of a database.
type Conversation struct {
	Agent *Agent
	// Session is the id that the agent gives to hooks.
	Session string
	// Path is the file that holds it, and InDatabase is true if that holds others too.
	Path       string
	InDatabase bool
	// Folder is where it was started.
	Folder string
	// Remote is the URL of that folder's repository, if the agent recorded it.
	Remote string
	// Store is the agent's whole folder of transcripts, or its database.
	Store string
	// Parent is set for a fork that does not repeat the entries of the session that it
	// came from. ForkedAt is when it left that session.
	Parent   string
	ForkedAt time.Time
	// Stamp changes when the conversation does, which was last at Changed.
	Stamp   string
	Changed time.Time

	// Title is set if the agent keeps it outside the transcript.
	Title string
	Size  int64
	// BySubagent is true if a program, and no person, wrote its prompts. Problem says why it
	// cannot be read. A Listing has no such conversations.
	BySubagent bool
	Problem    string
}

// Source tells a conversation from all others.
func (c Conversation) Source() string {
	if c.InDatabase {
		return filepath.Join(c.Path, c.Session)
	}
	return c.Path
}

// Kind is what happened in an entry.
type Kind int

const (
	// Prompt is what the user wrote.
	Prompt Kind = iota
	// Reply is what the agent said.
	Reply
	// Command is a call of the shell tool. Its Text is the command.
	Command
	// Edit is a call that writes a file. Its Text is the file's absolute path.
	Edit
	// Failure is the result of a call that failed. Its Text is the line of the output that
	// tells the cause, or empty. A command's error counts even if a pipe hid its status.
	Failure
	// Answer is what the user said inside a turn: the answer to the agent's question,
	// which is the Reply before it, or the reason for a Refusal.
	Answer
	// Refusal says that the user did not let a call run. It has no Text.
	Refusal
	// Relayed is a message from another agent or a program, which starts a turn as a
	// Prompt does. Its Text starts with the sender's name and a colon.
	Relayed
	// Link is a pull request that the conversation made. Its Text is the URL.
	Link
	// Tool is any other call. Its Text is the tool's name.
	Tool
	// Compaction says that the agent's context was replaced by a summary. It has no Text.
	Compaction
)

// Entry is one thing that was said or done. Thinking, successful output, subagents,
// and what a client or a hook added are left out.
type Entry struct {
	// Before counts the earlier records, which in most transcripts are lines.
	Before int
	Kind   Kind
	Text   string
	Time   time.Time
	// ID, if set, names the entry's record. A fork's copy of the record has the same.
	ID string
	// Call joins a Failure, a Refusal or an Answer to its Command, Edit or Tool.
	Call string
	// Input is the JSON that a Tool was given, if that was asked for and is short.
	Input string
	// Branch is the git branch of that moment, if the agent recorded it.
	Branch string
	// TakenBack is true if the user later rewound the conversation to before it.
	TakenBack bool
}

// Line is the number of the entry's record, counted from 1.
func (e Entry) Line() int { return e.Before + 1 }

// Transcript is all that is read of a conversation.
type Transcript struct {
	// Title is the one that the agent or the user gave it, if any.
	Title   string
	Entries []Entry
}

// Read reads the whole conversation, since a later record can take an earlier one back.
// A record that is not understood, or is still being written, is passed over. It is an
// error if all are, since an empty result would mean that the user deleted the text.
func (c Conversation) Read() (Transcript, error) { return c.read(false) }

func (c Conversation) read(keepsInputs bool) (Transcript, error) {
	r := reading{Transcript: Transcript{Title: c.Title}, Conversation: c, calls: map[string]call{}, links: map[string]bool{}, keepsInputs: keepsInputs}
	err := c.Agent.read(&r)
	if err == nil && r.hasRecords && !r.understood {
		err = errors.New("none of its records has a form that this version of brainspike knows")
	}
	if err != nil {
		return Transcript{}, fmt.Errorf("read %s: %w", c.Source(), err)
	}
	r.Title = speech.Own(r.Title)
	return r.Transcript, nil
}

// folderIn is the folder that a variable names, or else fallback.
func folderIn(variable, fallback string) string {
	if dir := paths.Expand(os.Getenv(variable)); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return fallback
}

// below joins a path to a folder, which is empty for a user with no home.
func below(dir string, elem ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(elem...))
}
