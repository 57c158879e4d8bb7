package transcripts

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/regular"
)

// Gemini CLI files a transcript as tmp/NAME/chats/session-*.jsonl. It writes a message
// again each time that it changes. Older versions wrote one JSON document.
var gemini = &Agent{Name: "Gemini CLI", Client: "gemini", resume: "gemini --resume ", list: listGemini, read: readGemini}

func geminiHome(name string) string {
	return below(folderIn("GEMINI_CLI_HOME", paths.Home()), ".gemini", name)
}

func listGemini(s *search, a *Agent) {
	store := geminiHome("tmp")
	for _, dir := range s.in(store) {
		folder := s.geminiFolder(a, dir)
		if !s.holds(folder) {
			continue
		}
		chats := s.in(filepath.Join(dir, "chats"))
		for _, path := range chats {
			// A resumed document is copied to the newer form.
			isDocument := strings.HasSuffix(path, ".json") && !slices.Contains(chats, path+"l")
			if !strings.HasPrefix(filepath.Base(path), "session-") || !isJSONL(path) && !isDocument {
				continue
			}
			c, found := s.head(a, path, func(c *Conversation) { c.Session = cmp.Or(firstString(path, "sessionId"), filepath.Base(path)) })
			switch {
			case found && isDocument && c.Size > maxDocument:
				s.Errors = append(s.Errors, fmt.Errorf("%s is over %d MiB", path, maxDocument>>20))
			case found:
				c.Folder = folder
				c.Store = store
				s.Conversations = append(s.Conversations, c)
			}
		}
	}
}

// geminiFolder gives the project that a folder of tmp is for. Older versions named that
// folder by a hash of the project's path.
func (s *search) geminiFolder(a *Agent, dir string) string {
	marker, found := s.head(a, filepath.Join(dir, ".project_root"), func(c *Conversation) {
		data, _ := regular.Head(c.Path, 4096) // with no folder it is nobody's
		c.Folder = string(bytes.TrimSpace(bytes.TrimPrefix(data, byteOrderMark)))
	})
	if found && marker.Folder != "" {
		return marker.Folder
	}
	for _, root := range s.project.Roots {
		if filepath.Base(dir) == fmt.Sprintf("%x", sha256.Sum256([]byte(root))) {
			return root
		}
	}
	s.watch(dir) // the marker may be about to be written
	return ""
}

// geminiPart is a part of a message in the Gemini API, which Qwen Code uses too.
type geminiPart struct {
	Text string
	// Thought is true for thinking.
	Thought      bool
	FunctionCall struct {
		ID, Name string
		Args     toolInput
	}
	FunctionResponse struct {
		ID, Name string
		Response struct{ Output, Error string }
	}
}

// geminiText leaves out thinking, and the files that a prompt named with @.
func geminiText(parts []geminiPart) string {
	var texts []string
	for _, p := range parts {
		text, _, atFiles := strings.Cut(p.Text, "--- Content from referenced files ---")
		if text != "" && !p.Thought {
			texts = append(texts, text)
		}
		if atFiles {
			break
		}
	}
	return strings.Join(texts, "\n")
}

// geminiResult reads a call's result. A command that exits with an error still counts as
// a success of the tool.
func geminiResult(r *reading, id string, result geminiPart) {
	response := result.FunctionResponse.Response
	output := cmp.Or(response.Error, response.Output)
	if output == "" {
		return
	}
	isShell := result.FunctionResponse.Name == "run_shell_command"
	failed := response.Error != "" || isShell && exitCode(output, "Exit Code: ") != 0
	// The header repeats the command, which may hold the words of an error.
	if _, rest, found := strings.Cut(output, "\nOutput: "); found && isShell {
		output = rest
	}
	r.result(id, output, failed)
}

type geminiMessage struct {
	ID, Type  string
	Timestamp timestamp
	// DisplayContent is a prompt as it was typed, if a command or a file was expanded in Content.
	Content, DisplayContent blocks[geminiPart]
	ToolCalls               []struct {
		ID, Name, Status string
		Args             toolInput
		Result           blocks[geminiPart]
	}
}

// typed gives the prompt in a message of the user's. When a hook or the client makes the agent
// go on, Content has their words, and DisplayContent repeats the last prompt or tool result.
func (chat *geminiChat) typed(m geminiMessage) string {
	content, shown := geminiText(m.Content), geminiText(m.DisplayContent)
	switch {
	case len(m.DisplayContent) == 0:
		shown = content
	case shown == chat.lastPrompt && m.ID != chat.lastPromptID && !strings.HasPrefix(shown, "/") && !strings.Contains(content, shown):
		return ""
	}
	if shown != "" {
		chat.lastPrompt, chat.lastPromptID = shown, m.ID
	}
	return shown
}

func (chat *geminiChat) addMessage(m geminiMessage) {
	r := chat.reading
	switch m.Type {
	case "user":
		r.record(m.ID, m.Timestamp)
		r.prompt(chat.typed(m))
	case "gemini":
		r.record(m.ID, m.Timestamp)
		r.reply(geminiText(m.Content))
		for _, call := range m.ToolCalls {
			refused := slices.ContainsFunc(call.Result, func(p geminiPart) bool { return isRefusal(p.FunctionResponse.Response.Error) })
			if call.Status == "cancelled" && !refused { //nolint:misspell // as Gemini CLI spells it
				continue
			}
			r.call(call.ID, call.Name, call.Args)
			for _, result := range call.Result {
				geminiResult(r, call.ID, result)
			}
		}
	}
}

// geminiChat holds the latest form of each message, at the place of its first.
type geminiChat struct {
	*reading
	messages []placedMessage
	byID     map[string]int

	lastPrompt, lastPromptID string
}

type placedMessage struct {
	id        string
	before    int
	takenBack bool
	entries   []Entry
}

func (chat *geminiChat) put(m geminiMessage) {
	i, known := chat.byID[m.ID]
	if !known || m.ID == "" {
		i = len(chat.messages)
		chat.byID[m.ID] = i
		chat.messages = append(chat.messages, placedMessage{id: m.ID, before: chat.here.Before})
	}
	clear(chat.links) // the message's earlier form had its links too
	chat.addMessage(m)
	chat.messages[i].entries = chat.Entries
	chat.Entries = nil
}

// rewindTo takes back a message and all later ones.
func (chat *geminiChat) rewindTo(id string) {
	first, known := chat.byID[id]
	for i := first; known && i < len(chat.messages); i++ {
		chat.messages[i].takenBack = true
		delete(chat.byID, chat.messages[i].id)
	}
}

// geminiSession is what a transcript says of itself.
type geminiSession struct {
	SessionID, Summary string
	Messages           []geminiMessage
}

// addLine follows a rewind, which is the user's wish. It does not follow the removals and
// rewrites with which the client shortens the model's context: those things were still said.
func (chat *geminiChat) addLine(line []byte) {
	var record struct {
		geminiMessage
		SessionID string
		RewindTo  string        `json:"$rewindTo"`
		Set       geminiSession `json:"$set"`
	}
	if has(headOf(line), `{"$patch":`) || !decode(line, &record) {
		return
	}
	chat.understood = chat.understood || record.SessionID != ""
	chat.Title = cmp.Or(record.Set.Summary, chat.Title)
	if record.RewindTo != "" {
		chat.rewindTo(record.RewindTo)
	}
	if record.Type != "" {
		chat.put(record.geminiMessage)
	}
	for _, m := range record.Set.Messages {
		if _, known := chat.byID[m.ID]; !known {
			chat.put(m)
		}
	}
}

func (chat *geminiChat) addDocument() error {
	data, err := chat.document()
	var session geminiSession
	decode(data, &session)
	chat.understood = session.Messages != nil
	chat.Title = session.Summary
	for i, m := range session.Messages {
		chat.here.Before = i
		chat.put(m)
	}
	return err
}

func readGemini(r *reading) (err error) {
	chat := geminiChat{reading: r, byID: map[string]int{}}
	if isJSONL(r.Conversation.Path) {
		err = r.eachLine(chat.addLine)
	} else {
		err = chat.addDocument()
	}
	for _, m := range chat.messages {
		for _, e := range m.entries {
			e.Before = m.before
			e.TakenBack = m.takenBack
			r.Entries = append(r.Entries, e)
		}
	}
	return err
}
