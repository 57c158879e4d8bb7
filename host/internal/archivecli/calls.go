package archivecli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/calls"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/regular"
)

// callsCommand is the other end of package calls.
func callsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "calls", Short: "List the tool calls of the conversations that the input names", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var sources []calls.Source
			if err := json.NewDecoder(cmd.InOrStdin()).Decode(&sources); err != nil {
				return err
			}
			each := make([][]calls.Call, len(sources))
			for i, source := range sources {
				var err error
				each[i], err = callsOf(source)
				debuglog.Dropped("read a conversation's calls", err)
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(each)
		},
	}
}

func callsOf(s calls.Source) ([]calls.Call, error) {
	agent := transcripts.Named(s.Agent)
	if agent == nil {
		return nil, fmt.Errorf("the transcripts of %q are not read", s.Agent)
	}
	c := transcripts.Conversation{Agent: agent, Session: s.Session, Path: s.Transcript, Folder: s.Folder, BySubagent: s.IsSubagent}
	if s.Transcript == "" {
		var found bool
		if c, found = agent.Find(s.Folder, s.Session); !found || s.IsSubagent {
			return nil, errors.New("the conversation was not found")
		}
	}
	entries, err := c.ReadWithInputs()
	if err != nil {
		return nil, err
	}
	failed := map[string]bool{}
	for _, e := range entries {
		if e.Kind == transcripts.Failure || e.Kind == transcripts.Refusal {
			failed[e.Call] = e.Call != ""
		}
	}
	starts := lineStarts(s.Transcript)
	list := []calls.Call{}
	for _, e := range entries {
		call := calls.Call{Failed: failed[e.Call], Offset: starts[min(e.Before, len(starts)-1)]}
		switch e.Kind {
		case transcripts.Command:
			call.Command = e.Text
		case transcripts.Edit:
			call.Written = e.Text
		case transcripts.Tool:
			call.Name = e.Text
			_ = json.Unmarshal([]byte(e.Input), &call.Input) // input of another shape has no fields
		default:
			continue
		}
		list = append(list, call)
	}
	return list, nil
}

// lineStarts gives the offset of each line of a file.
func lineStarts(path string) []int64 {
	starts := []int64{0}
	f, _, err := regular.Open(path)
	if err != nil {
		return starts
	}
	defer f.Close()
	reader := bufio.NewReaderSize(f, 64<<10)
	for offset := int64(0); ; {
		part, err := reader.ReadSlice('\n')
		offset += int64(len(part))
		if err == nil {
			starts = append(starts, offset)
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return starts
		}
	}
}
