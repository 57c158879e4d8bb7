package markdown

import (
	"slices"
	"strings"
	"unicode"
)

// maxPreamble is how many lines may stand before an exported chat's first message. A
// page that only quotes a dialogue has said more by then.
const maxPreamble = 6

var (
	humanSpeakers = []string{"user", "human", "you", "you said", "me"}
	modelSpeakers = []string{"assistant", "ai", "claude", "cursor", "chatgpt", "chatgpt said", "copilot", "github copilot", "gemini", "codex"}
)

// IsChat reports whether a page is an exported chat with a model: it lies in SpecStory's
// folder, or it starts with the user's message, and the model's follows.
func IsChat(path, text string) bool {
	if strings.Contains(path, "/.specstory/") {
		return true
	}
	_, _, body := cutBlock(text) // front matter is no preamble
	lines := 0
	hasAsked, inCode := false, false
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			inCode = !inCode
		}
		switch {
		case line == "" || inCode:
		case hasAsked:
			// SpecStory calls the model "Agent (its name)".
			if slices.Contains(modelSpeakers, speaker(line)) || strings.HasPrefix(line, "_**Agent") {
				return true
			}
		case slices.Contains(humanSpeakers, speaker(line)):
			hasAsked = true
		case lines == maxPreamble:
			return false
		default:
			lines++
		}
	}
	return false
}

// speaker gives the name in a line such as "## User", "**User:** hello" or "_**User (10:00)**_".
func speaker(line string) string {
	if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
		return "" // a list of roles
	}
	if end := strings.IndexAny(line, ":("); end >= 0 {
		line = line[:end]
	}
	return strings.ToLower(strings.TrimFunc(line, func(r rune) bool { return !unicode.IsLetter(r) }))
}
