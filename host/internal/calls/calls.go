// Package calls gives the tool calls of conversations. A side program reads them, since the
// readers of transcripts link SQLite.
package calls

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"

	"github.com/brainspike/brainspike/internal/paths"
)

// Source names one conversation, or one subagent's part of it.
type Source struct {
	// Agent is the value of --agent.
	Agent, Session string
	// Transcript may be empty. The session is then looked for in the project at Folder.
	Transcript, Folder string
	IsSubagent         bool
}

// Call is one use of a tool. At most one of Name, Command and Written is set.
type Call struct {
	// Command is a shell line, and Written a file that the call writes or edits.
	Command, Written string `json:",omitempty"`
	// Name is that of any other tool, and Input is its input unless that is long.
	Name   string         `json:",omitempty"`
	Input  map[string]any `json:",omitempty"`
	Failed bool           `json:",omitempty"`
	// Offset is where its line starts in the transcript.
	Offset int64
}

// Text returns one string of the call's input.
func (c Call) Text(field string) string {
	s, _ := c.Input[field].(string)
	return s
}

// Of gives the calls of each source, in order. They are nil for one that cannot be read.
func Of(ctx context.Context, sources ...Source) (each [][]Call, err error) {
	program, err := paths.Beside("brainspike-archive")
	if err != nil {
		return nil, err
	}
	request, _ := json.Marshal(sources) // strings cannot fail
	cmd := exec.CommandContext(ctx, program, "calls")
	cmd.Stdin = bytes.NewReader(request)
	reply, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(reply, &each)
	}
	if err == nil && len(each) != len(sources) {
		err = fmt.Errorf("%s answered for %d of %d conversations", program, len(each), len(sources))
	}
	return each, err
}
