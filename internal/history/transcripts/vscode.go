package transcripts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/client"
)

// VS Code files a chat as workspaceStorage/HASH/chatSessions/SESSION.jsonl, a log of changes
// to one JSON document. Older versions wrote the document itself.
var vscode = &Agent{Name: "VS Code", Client: client.VSCode, list: listVSCode, read: readVSCode}

// editorFolder is a path in the "User" folder of VS Code or of an editor that is built on it.
func editorFolder(editor, name string) string {
	config, _ := os.UserConfigDir() // empty for a user with no home
	return below(config, editor, "User", name)
}

func listVSCode(s *search, a *Agent) {
	first := len(s.Conversations)
	for _, editor := range []string{"Code", "Code - Insiders", "VSCodium"} {
		store := editorFolder(editor, "workspaceStorage")
		for _, dir := range s.in(store) {
			folder := s.workspaceFolder(a, dir)
			if !s.holds(folder) {
				continue
			}
			chats := s.in(filepath.Join(dir, "chatSessions"))
			for _, path := range chats {
				if isJSONL(path) || strings.HasSuffix(path, ".json") && !slices.Contains(chats, path+"l") {
					s.addFile(a, store, path, func(c *Conversation) {
						c.Session = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
						c.Folder = folder
					})
				}
			}
		}
	}
	s.dropCopies(first)
}

// workspaceFolder gives the folder that an editor's storage is for. For a window with several
// folders, it is that of the .code-workspace file. A remote window has none.
func (s *search) workspaceFolder(a *Agent, dir string) string {
	path := filepath.Join(dir, "workspace.json")
	if s.isForeign(path) {
		return ""
	}
	marker, _ := s.head(a, path, func(c *Conversation) {
		var window struct{ Folder, Workspace string }
		readSettings(&window, path)
		if address, err := url.Parse(window.Folder + window.Workspace); err == nil && address.Scheme == "file" {
			c.Folder = filepath.Clean(address.Path)
			if window.Folder == "" {
				c.Folder = filepath.Dir(c.Folder)
			}
		}
	})
	return marker.Folder
}

type vscodeRequest struct {
	RequestID string
	Timestamp timestamp
	Message   blocks[textBlock]
	// Confirmation is set if the message stands for a press of a button.
	Confirmation      string
	IsSystemInitiated bool
	// ShouldBeRemovedOnSend is set after the user has restored a checkpoint.
	ShouldBeRemovedOnSend any
	Response              []vscodePart
}

type vscodePart struct {
	// Markdown has a Value and no Kind.
	Kind, Value, Name    string
	URI, InlineReference struct{ Path, Name string }

	ToolID, ToolCallID, SubAgentInvocationID string
	IsConfirmed                              json.RawMessage
	ToolSpecificData                         struct {
		Kind, Command         string
		CommandLine           struct{ Original, UserEdited string }
		TerminalCommandOutput struct{ Text string }
		TerminalCommandState  struct{ ExitCode int }
	}
}

// readVSCode takes each request, with its response, for a record.
func readVSCode(r *reading) error {
	data, err := r.document()
	if err != nil {
		return err
	}
	if isJSONL(r.Conversation.Path) {
		if data, err = json.Marshal(replay(data)); err != nil {
			return err
		}
	}
	var chat struct {
		CustomTitle string
		Requests    []vscodeRequest
	}
	decode(data, &chat)
	r.Title = chat.CustomTitle
	r.understood = chat.Requests != nil && len(chat.Requests) == 0
	for i, request := range chat.Requests {
		if request.Message == nil {
			continue
		}
		r.here.Before = i
		r.here.TakenBack = request.ShouldBeRemovedOnSend != nil
		r.record(request.RequestID, request.Timestamp)
		if request.Confirmation == "" && !request.IsSystemInitiated {
			r.prompt(joinText(request.Message))
		}
		vscodeResponse(r, request.Response)
	}
	return nil
}

func vscodeResponse(r *reading, parts []vscodePart) {
	var text strings.Builder
	say := func() {
		// The fences around an edit are all that is left of it in the text.
		if strings.Trim(text.String(), "`\n ") != "" {
			r.reply(text.String())
		}
		text.Reset()
	}
	for _, p := range parts {
		switch {
		case p.SubAgentInvocationID != "":
		case p.Kind == "":
			text.WriteString(p.Value)
		case p.Kind == "inlineReference" && p.InlineReference.Path != "":
			text.WriteString(filepath.Base(p.InlineReference.Path))
		case p.Kind == "inlineReference":
			text.WriteString(p.InlineReference.Name)
		case (p.Kind == "textEditGroup" || p.Kind == "notebookEditGroup") && p.URI.Path != "":
			say()
			r.edit("", p.URI.Path)
		case p.Kind == "toolInvocationSerialized":
			say()
			vscodeCall(r, p)
		}
	}
	say()
}

func vscodeCall(r *reading, p vscodePart) {
	terminal := p.ToolSpecificData
	if terminal.Kind == "terminal" {
		r.command(p.ToolCallID, cmp.Or(terminal.CommandLine.UserEdited, terminal.CommandLine.Original, terminal.Command))
	} else {
		r.add(Tool, p.ToolID, p.ToolCallID)
	}
	// The type of a confirmation is 0 if it was denied, and 5 if the call was skipped.
	if string(p.IsConfirmed) == "false" || has(p.IsConfirmed, `"type":0`, `"type": 0`, `"type":5`, `"type": 5`) {
		r.refuse(p.ToolCallID, "")
	} else {
		r.result(p.ToolCallID, terminal.TerminalCommandOutput.Text, terminal.TerminalCommandState.ExitCode != 0)
	}
}

// change is a line of the log.
type change struct {
	Kind  int   `json:"kind"`
	Path  []any `json:"k"`
	Value any   `json:"v"`
	// Keep is the length to which a list is cut before Value is added to it.
	Keep *int `json:"i"`
}

const (
	startDocument = iota
	setValue
	extendList
	deleteValue
)

func replay(log []byte) (document any) {
	for line := range bytes.Lines(log) {
		var c change
		if decode(line, &c) && (c.Kind != startDocument || c.Value != nil) {
			document = c.applyTo(document, c.Path)
		}
	}
	return document
}

// applyTo gives a value after the change at path within it. A path that leads nowhere changes nothing.
func (c change) applyTo(value any, path []any) any {
	if len(path) > 0 {
		object, isObject := value.(map[string]any)
		list, _ := value.([]any)
		if key, isKey := path[0].(string); isKey && isObject {
			object[key] = c.applyTo(object[key], path[1:])
		} else if i, isIndex := path[0].(float64); isIndex && i >= 0 && i < float64(len(list)) {
			list[int(i)] = c.applyTo(list[int(i)], path[1:])
		}
		return value
	}
	switch c.Kind {
	case startDocument, setValue, deleteValue:
		return c.Value
	case extendList:
		list, _ := value.([]any)
		if c.Keep != nil {
			list = list[:max(0, min(*c.Keep, len(list)))]
		}
		more, _ := c.Value.([]any)
		return append(list, more...)
	}
	return value
}
