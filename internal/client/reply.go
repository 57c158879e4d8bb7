package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Reply is what a hook has to say. It cannot block or approve anything.
type Reply struct {
	// Context goes to the model.
	Context string
	// Notice is shown to the user alone.
	Notice string
}

// Write answers the event in the client's shape, or with nothing for an empty reply.
func (e Event) Write(w io.Writer, r Reply) error {
	if r == (Reply{}) {
		return nil
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, value := range e.Client.encode(e, r) {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}

// hookOutput is the reply that Claude Code defined, and that several clients take.
func hookOutput(e Event, r Reply) []any { return []any{hookFields(e, r)} }

func hookFields(e Event, r Reply) map[string]any {
	out := map[string]any{}
	if r.Context != "" {
		out["hookSpecificOutput"] = map[string]any{"hookEventName": e.Name, "additionalContext": r.Context}
	}
	if r.Notice != "" {
		out["systemMessage"] = r.Notice
	}
	return out
}

// hookOutputWithoutBrackets is for a client that would show the model &lt;query&gt;.
func hookOutputWithoutBrackets(e Event, r Reply) []any {
	r.Context = strings.ReplaceAll(r.Context, "<query>", "QUERY")
	return hookOutput(e, r)
}

// flatOutput has the context at its top, and no place for a notice.
func flatOutput(e Event, r Reply) []any {
	if r.Context == "" {
		return nil
	}
	return []any{map[string]string{e.Client.contextField: r.Context}}
}

// PromptContext returns what the client would pass to its model from a reply to a prompt.
func (c *Client) PromptContext(reply []byte) (string, error) {
	var nested struct {
		HookSpecificOutput struct{ HookEventName, AdditionalContext string }
	}
	if json.Unmarshal(reply, &nested) != nil {
		return "", fmt.Errorf("the reply is not one JSON object: %.120q", reply)
	}
	if c.contextField != "" {
		return stringField(reply, c.contextField), nil
	}
	if nested.HookSpecificOutput.HookEventName != c.EventName(Prompt) {
		return "", errors.New("the reply does not name its event, so the client drops it")
	}
	return nested.HookSpecificOutput.AdditionalContext, nil
}
