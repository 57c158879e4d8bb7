// Package render writes crumbs as the text that the agent reads. Probes hand
// over data, never formatting, and all of it is treated as untrusted.
package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/internal/project"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// The markers around a block.
const (
	Open        = "=== brainspike ==="
	OpenMidTurn = "=== brainspike (mid-turn) ==="
	Close       = "=== end brainspike ==="
)

// Block is everything that one reply may hold, but for the crumbs.
type Block struct {
	Project project.Project
	MidTurn bool
	// Briefing marks the block at the start of a conversation.
	Briefing bool
	Answers  []fanout.Answer
	Links    []*pb.Link
	// Unmatched layers are named beside a prompt's crumbs.
	Unmatched []fanout.Answer
	// Notes are lines of our own, such as the reminder or a held question.
	Notes []string
}

// With renders the block with these crumbs, or nothing if it would be empty.
func (b Block) With(crumbs pick.List) string {
	lines := b.recall(crumbs)
	var layers []string
	for _, c := range crumbs {
		if c.GetLink() == "" && !slices.Contains(layers, c.Probe) {
			layers = append(layers, c.Probe)
			lines = append(lines, b.layer(c.Probe, crumbs)...)
		}
	}
	if layers != nil && !b.MidTurn {
		lines = append(lines, "")
		if len(b.Unmatched) > 0 && !b.Briefing {
			lines = append(lines, "no matches: "+names(b.Unmatched))
		}
		if b.Briefing {
			lines = append(lines, "These may hold context for the recent work in this project.")
		} else {
			lines = append(lines, "These may already hold the context.")
		}
	}
	if lines = append(lines, b.Notes...); len(lines) == 0 {
		return ""
	}
	open := Open
	if b.MidTurn {
		open = OpenMidTurn
	}
	return open + "\n" + strings.Join(lines, "\n") + "\n" + Close
}

func (b Block) layer(name string, crumbs pick.List) []string {
	lines := []string{""}
	for _, c := range crumbs {
		if c.Probe == name && c.GetLink() == "" {
			lines = append(lines, "  - "+Crumb(c, b.Project))
		}
	}
	count := Count(len(lines)-1, "match", "matches")
	answer := b.Answers[slices.IndexFunc(b.Answers, func(a fanout.Answer) bool { return a.Probe.Name == name })]
	lines[0] = fmt.Sprintf("%s (%s, run `%s` for more):", name, count, Command(answer))
	return lines
}

// Reminder lists the Unmatched layers and how to query each. If the budget is
// short it leaves out the descriptions, and then the last layers.
func (b Block) Reminder() string {
	heading := "No matches in any layer. Available layers:"
	if slices.ContainsFunc(b.Answers, func(a fanout.Answer) bool { return a.State == fanout.Failed || a.Result.GetPartial() }) {
		heading = "No matches in these layers:"
	}
	for count, describe := len(b.Unmatched), true; ; describe = false {
		text := heading
		for _, a := range b.Unmatched[:count] {
			text += "\n  - " + a.Probe.Name
			if describe {
				text += aside(plain(a.About.GetDescription(), maxTitle))
			}
			text += ": `" + Command(a) + "`"
		}
		trial := b
		trial.Notes = append(slices.Clone(b.Notes), text)
		if count == 0 || Fits(trial.With(nil)) {
			return text
		}
		if !describe {
			count--
		}
	}
}

// Fallback is the note for a prompt on which every probe failed.
func Fallback() string {
	return fmt.Sprintf("The memory layers could not be searched for this prompt; `%s doctor` gives the reason.", fanout.HostCommand())
}

func names(answers []fanout.Answer) string {
	const most = 10
	var list []string
	for _, a := range answers[:min(most, len(answers))] {
		list = append(list, a.Probe.Name)
	}
	if len(answers) > most {
		list = append(list, "…")
	}
	return strings.Join(list, ", ")
}
