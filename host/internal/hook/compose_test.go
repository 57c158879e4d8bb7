package hook

import (
	"strings"
	"testing"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/search"
	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
)

func promptFindings(answers ...crumb.Answer) findings {
	return findings{
		block: render.Block{Host: "brainspike", Answers: answers}, result: search.Result{Crumbs: pick.Gather(answers, nil, nil)},
		turn: pick.Turn{Params: &score.Fitted.Params}, terms: text.Terms("quokka"),
	}
}

func TestWhatIsSaidOnceIsSaidOnce(t *testing.T) {
	matching := crumb.Answer{Probe: "a", State: crumb.Answered, Crumbs: []crumb.Crumb{{Probe: "a", Title: "Quokkas", Score: new(0.9)}}}
	misconfigured := promptFindings()
	misconfigured.configProblem = "a typo"
	for _, c := range []struct {
		want  string
		state conversation.State
		found findings
		// unsaved is whether it is said where the state cannot be kept, and compacted
		// whether it is said again after a compaction.
		unsaved, compacted bool
	}{
		{want: "Quokkas", found: promptFindings(matching), unsaved: true, compacted: true},
		{want: "No matches in any layer", found: promptFindings(crumb.Answer{Probe: "a", State: crumb.Answered}), compacted: true},
		{want: "could not be searched", found: promptFindings(crumb.Answer{Probe: "a", State: crumb.Failed}), compacted: true},
		{want: "Worth keeping?", state: conversation.State{Question: "Worth keeping?"}, found: promptFindings()},
		{want: "a typo", found: misconfigured},
	} {
		says := func(s conversation.State, f findings) (bool, conversation.State) {
			said, next := compose(s, f)
			return strings.Contains(said.reply.Context+said.reply.Notice, c.want), next
		}
		first, after := says(c.state, c.found)
		second, _ := says(after, c.found)
		unsaved, compacted := c.found, c.found
		unsaved.unsaved = true
		compacted.resetsContext = true
		whenUnsaved, _ := says(c.state, unsaved)
		whenCompacted, _ := says(after, compacted)
		if !first || second || whenUnsaved != c.unsaved || whenCompacted != c.compacted {
			t.Errorf("%q: first %v, second %v, unsaved %v, compacted %v", c.want, first, second, whenUnsaved, whenCompacted)
		}
	}
}
