// Package render writes crumbs as the text that the agent reads. Probes hand
// over data, never formatting, and all of it is treated as untrusted.
package render

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/engine/text"

	"github.com/brainspike/brainspike/internal/project"
)

// The markers around a block.
const (
	Open        = "=== brainspike ==="
	OpenMidTurn = "=== brainspike (mid-turn) ==="
	Close       = "=== end brainspike ==="
)

// Occasion is what the crumbs of a block answer.
type Occasion int

// The occasions. AtWords is a prompt, or a tool call that searches.
const (
	AtWords Occasion = iota
	AtStart
	AtFile
	AtFailure
)

// Block is everything that one reply may hold, but for the crumbs.
type Block struct {
	Project project.Project
	// Host is the shell word that runs brainspike.
	Host     string
	MidTurn  bool
	Occasion Occasion
	Answers  []crumb.Answer
	Links    []text.Link
	// Unmatched layers are named beside a prompt's crumbs.
	Unmatched []crumb.Answer
	// Notes are lines of our own, such as the reminder or a held question.
	Notes []string
}

// Render writes the block with these crumbs, or nothing if it would be empty.
func (b Block) Render(crumbs []crumb.Crumb) string {
	lines := b.recall(crumbs)
	var layers []string
	for _, c := range crumbs {
		if c.Link == "" && !slices.Contains(layers, c.Probe) {
			layers = append(layers, c.Probe)
		}
	}
	for _, name := range layers {
		lines = append(lines, b.layer(name, crumbs, len(layers) == 1)...)
	}
	if layers != nil {
		lines = append(lines, "")
		if len(layers) > 1 {
			lines = append(lines, b.howToSearch(layers))
		}
		if !b.MidTurn && b.Occasion == AtWords {
			lines = append(lines, b.unmatched()...)
		}
		lines = append(lines, b.closing(crumbs))
	}
	if i := slices.IndexFunc(crumbs, needsShow); i >= 0 {
		lines = append(lines, b.howToShow(crumbs[i]))
	}
	lines = append(lines, b.Notes...)
	if len(lines) == 0 {
		return ""
	}
	open := Open
	if b.MidTurn {
		open = OpenMidTurn
	}
	return open + "\n" + strings.Join(lines, "\n") + "\n" + Close
}

// unmatched names the layers that have no crumb. A search may well find something in one that
// had a weak match, so the agent must not hear that there is none.
func (b Block) unmatched() (lines []string) {
	if empty := slices.DeleteFunc(slices.Clone(b.Unmatched), hasWeakMatch); len(empty) > 0 {
		lines = append(lines, "no matches: "+names(empty))
	}
	if weak := slices.DeleteFunc(slices.Clone(b.Unmatched), func(a crumb.Answer) bool { return !hasWeakMatch(a) }); len(weak) > 0 {
		lines = append(lines, "nothing sure enough: "+names(weak))
	}
	return lines
}

func hasWeakMatch(a crumb.Answer) bool { return len(a.Crumbs) > 0 }

// readFirst closes a block that points to a page. In a trial, agents opened the right
// page twice as often after this sentence as after "These may already hold the
// context". Claude Code asks hooks for statements, so none of these is a command.
const readFirst = "A page that covers the task is best read before the code: it records decisions that the code does not show."

// closing says why the crumbs are worth opening, in words that are true of them.
func (b Block) closing(crumbs []crumb.Crumb) string {
	pages := false
	records := false
	for _, c := range crumbs {
		switch extension := strings.ToLower(path.Ext(c.Location)); {
		case c.Link != "":
		case c.ByKey:
			records = true
		case slices.Contains([]string{".md", ".markdown", ".mdx", ".mdc", ".mdown", ".txt", ".rst", ".adoc"}, extension):
			pages = true
		case !path.IsAbs(c.Location) || slices.Contains([]string{"", ".json", ".jsonl", ".csv", ".db"}, extension):
			records = true
		}
	}
	switch {
	case b.Occasion == AtStart:
		return "These are from the recent work in this project. One that covers the task is best read before the code."
	case b.Occasion == AtFile:
		return "This is earlier work on that file. It may say why the file is as it is."
	case b.Occasion == AtFailure:
		return "The same error was met before. That record may say what was done about it."
	case pages:
		return readFirst
	case records:
		return "A record that covers the task is best read before the code: it holds what the code does not show."
	}
	return "These places match the task's words. One that covers the task is a good place to start reading."
}

// needsShow reports whether the agent can open the crumb only with `brainspike show`.
// Unless its line gives the key, that helps only if the command can.
func needsShow(c crumb.Crumb) bool {
	return c.ByKey || c.CanShow && !c.HasAddress() && isPlainWord(c.ID())
}

func isPlainWord(s string) bool { return shellescape.Quote(s) == s && escapePath(s) == s }

// howToShow gives the command that opens a crumb. A key that the shell would not take
// as one plain word stays out of it.
func (b Block) howToShow(c crumb.Crumb) string {
	id := c.ID()
	if !isPlainWord(id) {
		id = "PROBE:KEY"
	}
	return fmt.Sprintf("`%s show %s` prints the record.", b.Host, id)
}

// layer lists one layer's crumbs. If it is alone, its heading gives the command for more.
func (b Block) layer(name string, crumbs []crumb.Crumb, alone bool) []string {
	lines := []string{""}
	for _, c := range crumbs {
		if c.Probe == name && c.Link == "" {
			lines = append(lines, "  - "+Crumb(c, b.Project)+summary(c))
		}
	}
	count := Count(len(lines)-1, "match", "matches")
	if alone {
		count += fmt.Sprintf(", run `%s` for more", b.command(b.answerOf(name)))
	}
	lines[0] = fmt.Sprintf("%s (%s):", name, count)
	return lines
}

// howToSearch gives one command for several layers, and then those that some have of their own.
func (b Block) howToSearch(layers []string) string {
	line := fmt.Sprintf("Run `%s search \"<query>\"` for more", b.Host)
	for _, name := range layers {
		if own := b.command(b.answerOf(name)); own != b.command(crumb.Answer{Probe: name}) {
			line += fmt.Sprintf(", or `%s` in %s", own, name)
		}
	}
	return line + "."
}

func (b Block) answerOf(name string) crumb.Answer {
	return b.Answers[slices.IndexFunc(b.Answers, func(a crumb.Answer) bool { return a.Probe == name })]
}

// Reminder lists the Unmatched layers and how to query each. If the budget is
// short it leaves out the descriptions, and then the last layers.
func (b Block) Reminder() string {
	heading := "No matches in any layer. Available layers:"
	if slices.ContainsFunc(b.Answers, func(a crumb.Answer) bool { return a.State == crumb.Failed || a.Partial }) {
		heading = "No matches in these layers:"
	}
	if slices.ContainsFunc(b.Unmatched, hasWeakMatch) {
		heading = "Nothing was sure enough to show, but a search may find more. Available layers:"
	}
	for count, describe := len(b.Unmatched), true; ; describe = false {
		list := heading
		for _, a := range b.Unmatched[:count] {
			list += "\n  - " + a.Probe
			if describe {
				list += parens(escapeText(a.Description, maxTitle))
			}
			list += ": `" + b.command(a) + "`"
		}
		trial := b
		trial.Notes = append(slices.Clone(b.Notes), list)
		if count == 0 || Fits(trial.Render(nil)) {
			return list
		}
		if !describe {
			count--
		}
	}
}

// Fallback is the note for a prompt on which every probe failed.
func (b Block) Fallback() string {
	return fmt.Sprintf("The memory layers could not be searched for this prompt; `%s doctor` gives the reason.", b.Host)
}

func names(answers []crumb.Answer) string {
	const most = 10
	var list []string
	for _, a := range answers[:min(most, len(answers))] {
		list = append(list, a.Probe)
	}
	if len(answers) > most {
		list = append(list, "…")
	}
	return strings.Join(list, ", ")
}

// maxStores is the share of a block, in bytes, for the places to save to.
const maxStores = 300

// Stores names the places where the agent can save a memory, as many as fit one
// short line. It is empty if there is none.
func Stores(answers []crumb.Answer) string {
	var places string
	for _, a := range answers {
		store := a.Store
		if store.How == "" && len(store.Tools)+len(store.Paths) == 0 {
			continue
		}
		place := a.Probe + parens(escapeText(store.How, maxStores))
		if len(place) > maxStores {
			place = a.Probe
		}
		if places == "" {
			places = place
		} else if len(places)+len(place) < maxStores {
			places += " or " + place
		}
	}
	return places
}
