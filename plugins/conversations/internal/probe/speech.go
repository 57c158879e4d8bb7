package probe

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// speech is what the user or the agent said in one line of a transcript.
type speech struct {
	byUser bool
	text   string
	time   time.Time
	cwd    string
}

// mayBeSpeech rules out most of a transcript without decoding it. Inside a JSON
// string these quotes would be escaped, so no one's words can match.
func mayBeSpeech(line []byte) bool {
	head := line[:min(len(line), 1024)]
	if bytes.HasPrefix(head, []byte(`{"type":"api-`)) || bytes.Contains(head, []byte(`"type":"tool_result"`)) ||
		bytes.Contains(head, []byte(`"attachment":{`)) {
		return false
	}
	return bytes.Contains(line, []byte(`user"`)) || bytes.Contains(line, []byte(`text"`))
}

// parseSpeech gives no text for a tool's call or output, thinking, what the
// client or a hook added, and any line that it does not understand.
func parseSpeech(line []byte) speech {
	var entry struct {
		Type, Timestamp, Cwd                                     string
		IsMeta, IsSidechain, IsCompactSummary, IsAPIErrorMessage bool
		Message                                                  struct{ Content content }
	}
	if json.Unmarshal(line, &entry) != nil || entry.Type != "user" && entry.Type != "assistant" ||
		entry.IsMeta || entry.IsSidechain || entry.IsCompactSummary || entry.IsAPIErrorMessage {
		return speech{}
	}
	said, _ := time.Parse(time.RFC3339, entry.Timestamp) // a crumb can do without its date
	return speech{byUser: entry.Type == "user", text: ownWords(string(entry.Message.Content)), time: said, cwd: entry.Cwd}
}

// content is a message's text, given as a string or as blocks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var blocks []struct{ Type, Text string }
	if err := json.Unmarshal(data, &blocks); err != nil {
		return err
	}
	var texts []string
	for _, b := range blocks {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	*c = content(strings.Join(texts, "\n"))
	return nil
}

// machineTags enclose what the client writes in the user's name.
var machineTags = []string{
	"system-reminder", "task-notification", "command-message", "command-name", "local-command-stdout", "local-command-stderr",
	"local-command-caveat", "bash-input", "bash-stdout", "bash-stderr", "user-prompt-submit-hook", "ide_opened_file", "ide_selection",
}

var commandArgs = strings.NewReplacer("<command-args>", "", "</command-args>", "")

// ownWords drops the client's insertions and our blocks, pasted ones too.
func ownWords(s string) string {
	if strings.Contains(s, "<") {
		for _, tag := range machineTags {
			s = without(s, "<"+tag+">", "</"+tag+">")
		}
		s = commandArgs.Replace(s)
	}
	s = strings.TrimSpace(without(s, "=== brainspike", "=== end brainspike ==="))
	if slices.Contains([]string{"[Request interrupted by user]", "[Request interrupted by user for tool use]", "No response requested."}, s) {
		return ""
	}
	return s
}

// without removes each stretch from open to end. An open with no end stays.
func without(s, open, end string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(s, open)
		_, after, closed := strings.Cut(rest, end)
		if !closed {
			return kept.String() + s
		}
		kept.WriteString(before)
		s = after
	}
}
