package sdk

import (
	"github.com/brainspike/brainspike/internal/plugin/wire"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// Moment is what the agent is doing, in Lessons mode. A prompt is in Query.Text.
type Moment struct {
	// Standing asks also for the lessons that hold at all times. Give those no score.
	Standing bool
	// Read and Written hold the absolute paths of a tool call's files, which may not exist
	// or may lie outside the project.
	Read, Written []string
	// Command is the shell line of a tool call, with secrets masked.
	Command string
	// Shown holds the keys that the agent has already. Counted holds those of the standing
	// lessons that had no room, which now need another reason.
	Shown, Counted []string
}

func momentFromWire(m *pb.Moment) Moment {
	return Moment{
		Standing: m.GetStanding(), Read: m.GetRead(), Written: m.GetWritten(), Command: m.GetCommand(),
		Shown: m.GetShown(), Counted: m.GetCounted(),
	}
}

// noticesToWire keeps the first lines that fit into a quarter of a reply.
func noticesToWire(notices []string) []string {
	lines, size := wireTexts(notices, maxSentence), 0
	for i, line := range lines {
		if size += len(line); size > wire.MaxReply/4 {
			return lines[:i]
		}
	}
	return lines
}
