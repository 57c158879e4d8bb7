package transcripts

import "time"

// Retention is an agent's own rule for removing old transcripts. A zero field is no limit.
type Retention struct {
	// MaxAge is counted from a conversation's last change.
	MaxAge time.Duration
	// MaxCount is how many of a project's conversations it keeps.
	MaxCount int
	// Shortened is true if the user set MaxAge below the agent's default.
	Shortened bool
}

// Retention gives the rule that holds for conversations in a folder.
func (a *Agent) Retention(_ string) Retention {
	if a == claude || a == gemini {
		return Retention{MaxAge: 30 * 24 * time.Hour}
	}
	return Retention{}
}

// Named gives the agent with that Client, or nil.
func Named(client string) *Agent {
	for _, a := range agents {
		if a.Client == client {
			return a
		}
	}
	return nil
}
