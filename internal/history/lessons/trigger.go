package lessons

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/brainspike/brainspike/internal/redact"
)

// Kind is the part of a trigger before its colon.
type Kind string

const (
	// Always is for the start of every conversation.
	Always Kind = "always"
	// Edit is for the first use of a file that matches a glob.
	Edit Kind = "edit"
	// Command is for a shell command that matches a regular expression.
	Command Kind = "command"
	// Finish is for the end of a piece of work.
	Finish Kind = "finish"
	// Topic is only for a prompt about the lesson's subject.
	Topic Kind = "topic"
)

const maxTrigger = 300

// These are valid patterns, but no file or command would ever match them.
var (
	joined     = regexp.MustCompile(`(?i),\s*(?:(?:always|finish|topic)\s*(?:,|$)|(?:edit|command):)`)
	notOneGlob = regexp.MustCompile(`^[!'"]|^[^{]*,|,[^}]*$`)
)

// Trigger says when a lesson is needed.
type Trigger struct {
	Kind Kind
	// Pattern is the glob of an Edit, or the regular expression of a Command.
	Pattern string
}

// ParseTrigger reads `always`, `edit:GLOB`, `command:REGEX`, `finish` or `topic`.
func ParseTrigger(text string) (Trigger, error) {
	kind, pattern, _ := strings.Cut(text, ":")
	t := Trigger{Kind(strings.ToLower(strings.TrimSpace(kind))), strings.TrimSpace(pattern)}
	// A space at the end would be lost, and `rm ` would then match `rmdir`.
	if t.Kind == Command && t.Pattern != "" && strings.HasSuffix(pattern, " ") {
		t.Pattern += `(?: |$)`
	}
	if redact.Mask(text) != text {
		return t, fmt.Errorf("the trigger %.80q seems to hold a secret; leave that part out", redact.Mask(text))
	}
	if fault := t.fault(); fault != "" {
		return t, fmt.Errorf("the trigger %.80q %s", text, fault)
	}
	return t, nil
}

func (t Trigger) fault() string {
	if len(t.Pattern) > maxTrigger || strings.ContainsAny(t.Pattern, "\r\n") {
		return fmt.Sprintf("must be one line of at most %d bytes", maxTrigger)
	}
	if joined.MatchString(t.String()) {
		return "holds several; give each a --when, or in a file a line, of its own"
	}
	switch t.Kind {
	case Always, Finish, Topic:
		if t.Pattern != "" {
			return "takes nothing after its name; write " + string(t.Kind)
		}
	case Edit:
		if t.Pattern == "" || !doublestar.ValidatePattern(t.Pattern) {
			return "needs a valid glob, as in edit:api/**/*.go"
		}
		if notOneGlob.MatchString(t.Pattern) {
			return "takes one glob, with no quotes or !; a choice goes in braces, as in edit:*.{css,scss}"
		}
	case Command:
		if t.Pattern == "" {
			return "needs a regular expression, as in command:git push"
		}
		if _, err := regexp.Compile(t.Pattern); err != nil {
			return "needs a valid regular expression: " + strings.TrimPrefix(err.Error(), "error parsing regexp: ")
		}
	default:
		return "is unknown; use always, edit:GLOB, command:REGEX, finish or topic"
	}
	return ""
}

func (t Trigger) String() string {
	if t.Pattern == "" {
		return string(t.Kind)
	}
	return string(t.Kind) + ":" + t.Pattern
}

// Triggers gives the triggers of a lesson that was checked.
func (l Lesson) Triggers() (triggers []Trigger) {
	for _, text := range l.When {
		kind, pattern, _ := strings.Cut(text, ":")
		triggers = append(triggers, Trigger{Kind(kind), pattern})
	}
	return triggers
}
