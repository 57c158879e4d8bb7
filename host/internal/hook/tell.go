package hook

import (
	"os"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/event"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/internal/private"
)

// composer makes a reply from a conversation's state, and notes in the state
// what it said. remembers is false if those notes will be lost.
type composer func(s *conversation.State, remembers bool) (event.Reply, pick.List)

// tell composes the reply under the conversation's lock. Where nothing can be
// stored, as on a full disk, crumbs are still worth showing.
func (t turn) tell(compose composer) (reply event.Reply, shown pick.List) {
	self, _ := os.Executable()
	origin := private.Name(self, os.Getenv("CLAUDE_PLUGIN_ROOT"))
	delivery := private.Name(t.Name, t.PromptID, t.Prompt, t.ToolUseID, string(t.ToolInput), t.Source)
	err := t.id.Update(func(s *conversation.State) {
		if !s.Twin(delivery, origin) {
			reply, shown = compose(s, true)
		}
	})
	if err != nil {
		return compose(new(t.id.Peek()), false)
	}
	return reply, shown
}
