package transcripts

import (
	"path/filepath"

	"github.com/brainspike/brainspike/internal/paths"
)

// Qwen Code files a transcript as projects/SLUG/chats/SESSION.jsonl.
var qwen = &Agent{Name: "Qwen Code", Client: "qwen", Appends: true, list: listQwen, read: byLine(parseQwen)}

func listQwen(s *search, a *Agent) {
	home := folderIn("QWEN_RUNTIME_DIR", folderIn("QWEN_HOME", paths.Home(".qwen")))
	for _, dir := range s.in(below(home, "projects")) {
		if !s.mayHold(filepath.Base(dir)) {
			continue
		}
		for _, path := range s.in(filepath.Join(dir, "chats")) {
			if isJSONL(path) {
				s.add(a, path, nameIsSession)
			}
		}
	}
}

func parseQwen(line []byte) record {
	var r struct {
		UUID, Type, Subtype string
		Timestamp           timestamp
		IsSidechain         bool
		Message             struct{ Parts []geminiPart }
		// DisplayText is a prompt as it was typed.
		SystemPayload struct{ DisplayText string }
	}
	if !has(line, `"parts"`) || !decode(line, &r) || r.IsSidechain {
		return record{}
	}
	texts := geminiTexts(r.Message.Parts)
	var entries []Entry
	switch {
	// The other subtypes are notifications and scheduled prompts.
	case r.Type == "user" && (r.Subtype == "" || r.Subtype == "mid_turn_user_message"):
		if r.SystemPayload.DisplayText != "" {
			texts = []string{r.SystemPayload.DisplayText}
		}
		entries = spoken(Prompt, texts, nil)
	case r.Type == "assistant":
		for _, p := range r.Message.Parts {
			entries = append(entries, toolCall(p.FunctionCall.ID, p.FunctionCall.Name, p.FunctionCall.Args)...)
		}
		entries = spoken(Reply, texts, entries)
	case r.Type == "tool_result":
		for _, p := range r.Message.Parts {
			entries = append(entries, geminiFailure(p.FunctionResponse.ID, p)...)
		}
	}
	return record{r.UUID, r.Timestamp, entries}
}
