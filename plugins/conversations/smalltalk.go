package conversations

import (
	"regexp"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
	"github.com/brainspike/brainspike/sdk/text"
)

// slashWord matches a route or a slash command.
var slashWord = regexp.MustCompile(`^/[\w-]+$`)

// actionStems are those words of small talk that name something done to code, and so are
// worth looking for.
var actionStems = strings.Fields("amend break commit fix push redo rerun revert undo")

// furtherTest gives what a match must also pass. It matters for a search whose terms alone
// would match nearly every conversation, since each says "sounds good" somewhere.
func (p *project) furtherTest(q sdk.Query) func(index.Hit) bool {
	typed := strings.TrimSpace(q.Text)
	namesAction := slices.ContainsFunc(q.Terms, func(t text.Term) bool { return slices.Contains(actionStems, t.Stem) })
	isKeywords := len(q.Terms) >= len(strings.Fields(typed))
	switch {
	case q.Event != "", typed == "": // a search for other spellings has only terms
		return func(index.Hit) bool { return true }
	// "/clear" is not the word "clear".
	case slashWord.MatchString(typed):
		return func(h index.Hit) bool { return p.says(h.Group, typed) }
	case !isSmallTalk(typed), namesAction && isKeywords:
		return func(index.Hit) bool { return true }
	}
	return func(h index.Hit) bool {
		return words.ContainsLiteral(h.Title, typed) && (namesAction || isSmallTalk(h.Title))
	}
}

func isSmallTalk(s string) bool { return len(text.Terms(s)) == 0 }

func (p *project) says(session, literal string) bool {
	c, _ := p.load(session) // one that cannot be read says nothing
	_, found := firstMention(c, literal, map[string]bool{})
	return found
}
