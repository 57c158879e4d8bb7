// Package transcript reads the tool calls in a Claude Code transcript.
package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"syscall"
)

// Call is one use of a tool.
type Call struct {
	Name  string
	Input map[string]any
	// Failed is true if its result was an error.
	Failed bool
	// Offset is where its line starts in the file.
	Offset int64
}

// Text returns one string of the call's input.
func (c Call) Text(field string) string {
	s, _ := c.Input[field].(string)
	return s
}

// Written is the file that the call writes or edits, if it is such a call.
func (c Call) Written() string {
	if slices.Contains([]string{"Write", "Edit", "MultiEdit", "NotebookEdit"}, c.Name) {
		return c.Text("file_path") + c.Text("notebook_path")
	}
	return ""
}

// Calls returns a transcript's tool calls in order. Lines that do not parse,
// such as one still being written, are passed over.
func Calls(path string) ([]Call, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New(path + " is not a file")
	}
	var calls []Call
	byID := map[string]int{}
	reader := bufio.NewReaderSize(f, 256<<10)
	for offset := int64(0); ; {
		line, err := reader.ReadBytes('\n')
		for _, b := range blocks(line) {
			if i, known := byID[b.ToolUseID]; known && b.Type == "tool_result" {
				calls[i].Failed = b.IsError
			} else if b.Type == "tool_use" {
				for _, bulk := range []string{"content", "old_string", "new_string", "edits"} {
					delete(b.Input, bulk)
				}
				byID[b.ID] = len(calls)
				calls = append(calls, Call{Name: b.Name, Input: b.Input, Offset: offset})
			}
		}
		offset += int64(len(line))
		if errors.Is(err, io.EOF) {
			return calls, nil
		} else if err != nil {
			return nil, err
		}
	}
}

type block struct {
	Type, ID, Name string
	Input          map[string]any
	ToolUseID      string `json:"tool_use_id"`
	IsError        bool   `json:"is_error"`
}

func blocks(line []byte) []block {
	// Most of a transcript's bytes are successful results, which need no decoding.
	if !bytes.Contains(line, []byte(`"tool_use"`)) && !bytes.Contains(line, []byte(`"is_error"`)) {
		return nil
	}
	var entry struct{ Message struct{ Content []block } }
	_ = json.Unmarshal(line, &entry)
	return entry.Message.Content
}
