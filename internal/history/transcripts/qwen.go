package transcripts

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/internal/paths"
)

// Qwen Code files a transcript as projects/SLUG/chats/SESSION.jsonl.
var qwen = &Agent{Name: "Qwen Code", Client: "qwen", resume: "qwen --resume ", list: listQwen, read: readQwen}

func listQwen(s *search, a *Agent) {
	home := folderIn("QWEN_HOME", paths.Home(".qwen"))
	var settings struct {
		Advanced struct{ RuntimeOutputDir string }
	}
	readSettings(&settings, below(home, "settings.json"))
	// What was said before the store was moved stays in the usual place.
	homes := s.foldersAt(folderIn("QWEN_RUNTIME_DIR", settings.Advanced.RuntimeOutputDir))
	first := len(s.Conversations)
	for _, home := range append(homes, home) {
		store := below(home, "projects")
		for _, dir := range s.in(store) {
			if !s.mayHold(filepath.Base(dir)) {
				continue
			}
			for _, path := range s.in(filepath.Join(dir, "chats")) {
				if isJSONL(path) {
					s.addFile(a, store, path, nameIsSession)
				}
			}
		}
	}
	s.dropCopies(first)
}

func readQwen(r *reading) error {
	var turns tree
	err := r.eachLine(func(line []byte) {
		head := headOf(line)
		if has(line, `"parts"`) || has(head, `"custom_title"`, `"chat_compression"`) {
			parseQwen(r, line)
		}
		turns.follow(r, stringIn(valueOf(head, "uuid")), valueOf(head, "parentUuid"))
		r.understood = r.understood || stringIn(valueOf(head, "type")) == "system"
		if stringIn(valueOf(head, "subtype")) == "rewind" {
			if stringIn(valueOf(head, "parentUuid")) == "" {
				turns.current = 0
				turns.ofRecord[stringIn(valueOf(head, "uuid"))] = 0
			}
			turns.rewind()
		}
	})
	turns.mark(r)
	return err
}

func parseQwen(r *reading, line []byte) {
	var record struct {
		UUID, Type, Subtype, GitBranch string
		Timestamp                      timestamp
		IsSidechain                    bool
		Message                        struct{ Parts []geminiPart }
		// DisplayText is a prompt as it was typed.
		SystemPayload struct{ DisplayText, CustomTitle string }
	}
	if !decode(line, &record) || record.IsSidechain || !slices.Contains([]string{"user", "assistant", "tool_result", "system"}, record.Type) {
		return
	}
	r.record(record.UUID, record.Timestamp)
	r.here.Branch = record.GitBranch
	parts := record.Message.Parts
	switch {
	case record.Subtype == "custom_title":
		r.Title = record.SystemPayload.CustomTitle
	case record.Subtype == "chat_compression":
		r.add(Compaction, "", "")
	// The other subtypes are notifications and scheduled prompts.
	case record.Type == "user" && (record.Subtype == "" || record.Subtype == "mid_turn_user_message"):
		r.prompt(cmp.Or(record.SystemPayload.DisplayText, geminiText(parts)))
	case record.Type == "assistant":
		r.reply(geminiText(parts))
		for _, p := range parts {
			r.call(p.FunctionCall.ID, p.FunctionCall.Name, p.FunctionCall.Args)
		}
	case record.Type == "tool_result":
		for _, p := range parts {
			geminiResult(r, p.FunctionResponse.ID, p)
		}
	}
}
