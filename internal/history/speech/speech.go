// Package speech tells what a person said from what a program wrote in their name. The hook
// and the readers of transcripts share it.
package speech

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// Relay is a message from another agent or a program.
type Relay struct{ Sender, Text string }

// Own gives the user's own words in a message. It drops what clients, editors, wrappers and
// hooks add, other agents' messages, and our blocks, pasted ones too. Of a slash command it
// keeps the name and the arguments.
func Own(message string) string {
	own, _ := Split(message)
	return own
}

// Split gives what Own does, and the messages that others sent in the user's name.
func Split(message string) (own string, relays []Relay) {
	s := Plain(message)
	if strings.HasPrefix(s, "<") {
		if command, found := slashCommand(s); found {
			return command, nil
		}
	}
	if isNotice(s) {
		return "", nil
	}
	s = replaceElements(request(s), isMarked, func(e element) string {
		text := strings.TrimSpace(e.content)
		switch {
		case e.name == "user-memory-input":
			return text
		case e.name == "skill" && e.attribute("location") != "":
			return "/skill:" + e.attribute("name") // as it is typed in pi
		// JSON is a signal between programs, such as that one is idle.
		case isRelay(e) && text != "" && (text[0] != '{' || !json.Valid([]byte(text))):
			relays = append(relays, Relay{cmp.Or(e.attribute("teammate_id", "from", "sender", "source", "name"), e.name), text})
		}
		return ""
	})
	s = withoutPostscripts(strings.TrimSpace(s))
	// Claude Code puts its own advice around a message from another session.
	if isNotice(s) || strings.HasPrefix(s, "Another Claude session sent a message") {
		return "", relays
	}
	return s, relays
}

// Plain drops colours and our blocks, which is all that an agent's reply needs.
func Plain(s string) string {
	s = strings.TrimSpace(withoutBlocks(words.WithoutTerminalCodes(strings.TrimPrefix(s, "\uFEFF"))))
	if s == "No response requested." || s == "Tool loaded." {
		return ""
	}
	return s
}

func isNotice(s string) bool {
	if rest, found := strings.CutPrefix(s, "[Request interrupted by user"); found {
		return rest == "]" || rest == " for tool use]"
	}
	return slices.ContainsFunc(notices, func(start string) bool { return strings.HasPrefix(s, start) })
}

func isMarked(e element) bool {
	return slices.Contains(machineTags, e.name) || isRelay(e) || e.first && (isPreamble(e.name) || e.name == "skill" || e.name == "user-memory-input")
}

// slashCommand gives a command as it was typed, or "" for one that only sets the client.
// Any other text in such a message is the command's expansion.
func slashCommand(s string) (command string, found bool) {
	name, found := between(s, "command-name")
	if !found {
		return "", false
	}
	before, _, _ := strings.Cut(s, "<command-name>")
	if strings.TrimSpace(replaceElements(before, isMarked, func(element) string { return "" })) != "" {
		return "", false
	}
	name = "/" + strings.TrimPrefix(name, "/")
	if slices.Contains(localCommands, name) {
		return "", true
	}
	arguments, _ := between(s, "command-args")
	return strings.TrimSpace(name + " " + arguments), true
}

// request cuts away the context that an editor puts around a prompt.
func request(s string) string {
	// Cursor marks the user's words, and all else is its own.
	if strings.HasPrefix(s, "<") || strings.HasPrefix(s, "[Image]") {
		if query, found := between(s, "user_query"); found && strings.HasSuffix(s, "</user_query>") {
			return query
		}
	}
	// Gemini CLI puts its own advice after what is typed in mid-turn.
	if hint, found := between(s, "user_input"); found && strings.HasPrefix(s, "User steering update:") {
		return hint
	}
	if sheet, found := between(s, "send_user_message_question_reply"); found && strings.HasPrefix(s, "<send_") {
		return cmp.Or(answersIn(sheet), sheet)
	}
	// Codex starts with a heading such as "# Context from my IDE setup:".
	at := strings.LastIndex(s, "## My request")
	if at < 0 || at > 0 && s[at-1] != '\n' {
		return s
	}
	label, rest, _ := strings.Cut(s[at+len("## My request"):], ":")
	heading, _, _ := strings.Cut(s, "\n")
	hasPreamble := strings.HasPrefix(heading, "#") && strings.HasSuffix(strings.TrimSpace(heading), ":")
	if label == " for Codex" || label == "" && hasPreamble {
		return rest
	}
	return s
}

// answersIn leaves out the agent's questions, which Codex sends along with the answers.
func answersIn(sheet string) string {
	var rows []struct{ Answer string }
	if json.Unmarshal([]byte(sheet), &rows) != nil {
		return ""
	}
	var answers []string
	for _, row := range rows {
		answers = append(answers, row.Answer)
	}
	return strings.Join(answers, "\n")
}

// withoutPostscripts drops the elements that a program put on lines of their own at the end.
func withoutPostscripts(s string) string {
	for strings.HasSuffix(s, ">") {
		closing := strings.LastIndex(s, "</")
		if closing < 0 || !isPostscript(s[closing+2:len(s)-1]) {
			break
		}
		opening := strings.LastIndex(s, "\n<"+s[closing+2:len(s)-1])
		if opening < 0 {
			break
		}
		s = strings.TrimSpace(s[:opening])
	}
	return s
}

// withoutBlocks removes brainspike's own blocks of crumbs.
func withoutBlocks(s string) string {
	if !strings.Contains(s, "=== brainspike") {
		return s
	}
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
