package transcripts

import (
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/history/speech"
)

// reading is a transcript that is being read. Each agent's reader tells it what happened,
// and it holds the rules that are the same for all.
type reading struct {
	Transcript
	Conversation Conversation
	// here has the place, the id, the time and the branch of the current record.
	here Entry
	// calls holds those whose result has not been met.
	calls map[string]call
	links map[string]bool
	// hasRecords is true if there was anything to read, and understood if some of it had a known form.
	hasRecords, understood bool
	keepsInputs            bool
	// isHeadless is true if prompts come from a command line, as with `claude -p`.
	isHeadless bool
}

// maxTypedArgument is the most that a person is taken to type on a command line, in bytes.
// A longer prompt there is a script's template, a piped file or another agent's brief.
const maxTypedArgument = 1000

// approvedPlan stands as the sender when a client hands the agent's own plan back as a prompt.
const approvedPlan = "approved plan"

// record starts the entries of a record whose form is known.
func (r *reading) record(id string, when timestamp) {
	r.here.ID = id
	r.here.Time = time.Time(when)
	r.understood = true
}

func (r *reading) add(kind Kind, text, call string) {
	e := r.here
	e.Kind = kind
	e.Text = text
	e.Call = call
	if e.Branch == "HEAD" { // it stands for no branch
		e.Branch = ""
	}
	r.Entries = append(r.Entries, e)
}

// prompt adds a message that was sent in the user's name.
func (r *reading) prompt(message string) {
	own, relays := speech.Split(message)
	for _, relay := range relays {
		r.relayed(relay.Sender, relay.Text)
	}
	if r.isHeadless && len(own) > maxTypedArgument {
		r.relayed("script", own)
	} else if own != "" {
		r.add(Prompt, own, "")
	}
}

func (r *reading) relayed(sender, text string) {
	if text = speech.Plain(text); text != "" {
		r.add(Relayed, sender+": "+text, "")
	}
}

func (r *reading) reply(texts ...string) {
	if text := speech.Plain(strings.Join(texts, "\n")); text != "" {
		r.add(Reply, text, "")
	}
}

func (r *reading) answer(text, call string) {
	if text = speech.Own(text); text != "" {
		r.add(Answer, text, call)
	}
}

// link adds a pull request once, since Claude Code repeats the record after each turn.
func (r *reading) link(url string) {
	if url != "" && !r.links[url] {
		r.links[url] = true
		r.add(Link, url, "")
	}
}

// takeBack marks the entries from this index on.
func (r *reading) takeBack(first int) {
	for i := first; i < len(r.Entries); i++ {
		r.Entries[i].TakenBack = true
	}
}
