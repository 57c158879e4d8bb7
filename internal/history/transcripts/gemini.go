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
var gemini = &Agent{Name: "Gemini CLI", Client: "gemini", list: listGemini, read: readGemini}

// maxGeminiDocument is the largest transcript in the older form that is read.
const maxGeminiDocument = 64 << 20

func listGemini(s *search, a *Agent) {
	for _, dir := range s.in(below(folderIn("GEMINI_CLI_HOME", paths.Home()), ".gemini", "tmp")) {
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
			case found && isDocument && c.size > maxGeminiDocument:
				s.Errors = append(s.Errors, fmt.Errorf("%s is over %d MiB", path, maxGeminiDocument>>20))
			case found:
				c.Folder = folder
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

// geminiTexts leaves out thinking, and the files that a prompt named with @.
func geminiTexts(parts []geminiPart) (texts []string) {
	for _, p := range parts {
		text, _, atFiles := strings.Cut(p.Text, "--- Content from referenced files ---")
		if text != "" && !p.Thought {
			texts = append(texts, text)
		}
		if atFiles {
			break
		}
	}
	return texts
}

// geminiFailure reads a call's result. A command that exits with an error still counts as
// a success of the tool.
func geminiFailure(call string, result geminiPart) []Entry {
	response := result.FunctionResponse.Response
	output := cmp.Or(response.Error, response.Output)
	isShell := result.FunctionResponse.Name == "run_shell_command"
	if response.Error == "" && (!isShell || exitCode(output, "Exit Code: ") == 0) {
		return nil
	}
	// The header repeats the command, which may hold the words of an error.
	if _, rest, found := strings.Cut(output, "\nOutput: "); found && isShell {
		output = rest
	}
	return []Entry{failure(call, output)}
}

type geminiMessage struct {
	ID, Type  string
	Timestamp timestamp
	Content   blocks[geminiPart]
	ToolCalls []struct {
		ID, Name, Status string
		Args             toolInput
		Result           blocks[geminiPart]
	}
}

func (m geminiMessage) record() record {
	var done []Entry
	for _, call := range m.ToolCalls {
		if call.Status == "cancelled" { //nolint:misspell // as Gemini CLI spells it
			continue
		}
		done = append(done, toolCall(call.ID, call.Name, call.Args)...)
		for _, result := range call.Result {
			done = append(done, geminiFailure(call.ID, result)...)
		}
	}
	switch m.Type {
	case "user":
		return record{m.ID, m.Timestamp, spoken(Prompt, geminiTexts(m.Content), nil)}
	case "gemini":
		return record{m.ID, m.Timestamp, spoken(Reply, geminiTexts(m.Content), done)}
	}
	return record{id: m.ID}
}

// geminiChat holds the latest form of each message, at the place of its first.
type geminiChat struct {
	records []record
	places  []Position
	byID    map[string]int
}

func (chat *geminiChat) put(before int, m geminiMessage) {
	if i, known := chat.byID[m.ID]; known && m.ID != "" {
		chat.records[i] = m.record()
		return
	}
	chat.byID[m.ID] = len(chat.records)
	chat.records = append(chat.records, m.record())
	chat.places = append(chat.places, Position{Before: before})
}

// rewindTo takes back a message and all later ones.
func (chat *geminiChat) rewindTo(id string) {
	first, known := chat.byID[id]
	if !known {
		return
	}
	for _, r := range chat.records[first:] {
		delete(chat.byID, r.id)
	}
	chat.records = chat.records[:first]
	chat.places = chat.places[:first]
}

// addLine follows a rewind, which is the user's wish. It does not follow the removals and
// rewrites with which the client shortens the model's context: those things were still said.
func (chat *geminiChat) addLine(at Position, line []byte) bool {
	var r struct {
		geminiMessage
		RewindTo string                             `json:"$rewindTo"`
		Set      struct{ Messages []geminiMessage } `json:"$set"`
	}
	if has(headOf(line), `{"$patch":`) || !decode(line, &r) {
		return true
	}
	if r.RewindTo != "" {
		chat.rewindTo(r.RewindTo)
	}
	if r.Type != "" {
		chat.put(at.Before, r.geminiMessage)
	}
	for _, m := range r.Set.Messages {
		if _, known := chat.byID[m.ID]; !known {
			chat.put(at.Before, m)
		}
	}
	return true
}

func (chat *geminiChat) addDocument(path string) error {
	data, err := regular.Head(path, maxGeminiDocument)
	var document struct{ Messages []geminiMessage }
	decode(bytes.TrimPrefix(data, byteOrderMark), &document)
	for i, m := range document.Messages {
		chat.put(i, m)
	}
	return err
}

func readGemini(c Conversation, _ Position, yield func(Entry) bool) (err error) {
	chat := geminiChat{byID: map[string]int{}}
	if c.HasLines() {
		err = eachLine(c.Path, Position{}, chat.addLine)
	} else {
		err = chat.addDocument(c.Path)
	}
	if err != nil {
		return err
	}
	for i, r := range chat.records {
		if !r.yieldAt(chat.places[i], yield) {
			break
		}
	}
	return nil
}
