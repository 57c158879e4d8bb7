package event

import (
	"encoding/json"
	"io"
)

// Reply is what a hook has to say. It cannot block or approve anything.
type Reply struct {
	// Context goes to the model.
	Context string
	// Notice is shown to the user alone.
	Notice string
}

// Write answers the event with one JSON object, or with nothing for an empty reply.
func (e Event) Write(w io.Writer, r Reply) error {
	if r == (Reply{}) {
		return nil
	}
	out := map[string]any{}
	if r.Context != "" {
		out["hookSpecificOutput"] = map[string]any{"hookEventName": e.Name, "additionalContext": r.Context}
	}
	if r.Notice != "" {
		out["systemMessage"] = r.Notice
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}
