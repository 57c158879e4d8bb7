// Package speech tells what a person or an agent said from what a program wrote in their
// name. The hook and the readers of transcripts share it.
package speech

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/history/errorline"
)

// machineTags enclose what a client or a hook writes in the user's name.
var machineTags = []string{
	// Claude Code
	"system-reminder", "task-notification", "command-message", "command-name", "local-command-stdout", "local-command-stderr",
	"local-command-caveat", "bash-input", "bash-stdout", "bash-stderr", "user-prompt-submit-hook", "ide_opened_file", "ide_selection",
	"ide_diagnostics",
	// Codex
	"environment_context", "user_instructions", "turn_aborted", "user_shell_command", "subagent_notification", "hook_prompt", "skill",
	// Gemini CLI and Qwen Code
	"session_context", "hook_context", "state_snapshot", "qwen:user-prompt-submit-context",
	// Copilot CLI
	"system_reminder", "system_notification", "current_datetime",
}

// wrapperTags enclose someone's words.
var wrapperTags = []string{"command-args", "teammate-message", "cross-session-message", "user-memory-input", "channel"}

// notices are whole messages that a client writes.
var notices = []string{"[Request interrupted by user]", "[Request interrupted by user for tool use]", "No response requested."}

// Own drops the client's insertions and our blocks, pasted ones too.
func Own(s string) string {
	if strings.Contains(s, "</") {
		for _, tag := range machineTags {
			s = WithoutElements(s, tag)
		}
		for _, tag := range wrapperTags {
			s = replaceElements(s, tag, unwrap)
		}
	}
	s = strings.TrimSpace(withoutBlocks(errorline.WithoutTerminalCodes(s)))
	if slices.Contains(notices, s) {
		return ""
	}
	return s
}

// unwrap keeps a wrapped message, unless it is a signal between programs.
func unwrap(content string) string {
	if strings.HasPrefix(strings.TrimSpace(content), "{") && json.Valid([]byte(content)) {
		return ""
	}
	return content
}

// WithoutElements drops each element that has this tag.
func WithoutElements(s, tag string) string {
	return replaceElements(s, tag, func(string) string { return "" })
}

// replaceElements replaces each element with this tag by a function of its content. A tag
// that is never closed stays.
func replaceElements(s, tag string, replace func(content string) string) string {
	var kept strings.Builder
	for {
		before, rest, found := strings.Cut(s, "<"+tag)
		if found && !strings.HasPrefix(rest, ">") && !strings.HasPrefix(rest, " ") {
			kept.WriteString(before + "<" + tag) // a longer name
			s = rest
			continue
		}
		element, after, closed := strings.Cut(rest, "</"+tag+">")
		if !closed {
			return kept.String() + s
		}
		_, content, _ := strings.Cut(element, ">")
		kept.WriteString(before + replace(content))
		s = after
	}
}

// withoutBlocks removes brainspike's own blocks of crumbs.
func withoutBlocks(s string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(s, "=== brainspike")
		_, after, closed := strings.Cut(rest, "=== end brainspike ===")
		if !closed {
			return kept.String() + s
		}
		kept.WriteString(before)
		s = after
	}
}
