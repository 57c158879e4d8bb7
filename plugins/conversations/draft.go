package conversations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/history/archive"
)

const (
	minute = "2006-01-02 15:04"
	gap    = "[…]\n"
	// maxCommand is how much of a command is shown, in bytes.
	maxCommand = 200
)

// draft fills a bounded text with some exchanges' steps. They are taken in the order of
// their worth, and written in the order in which they happened.
type draft struct {
	c          archive.Conversation
	first, end int
	// focus is the exchange that was asked for, or -1.
	focus int
	room  int
	// taken holds each exchange's steps as text, or "" for one that is left out.
	taken map[int][]string
}

func newDraft(c archive.Conversation, first, end int) *draft {
	return &draft{c: c, first: first, end: end, focus: -1, taken: map[int][]string{}}
}

// choice says whether an exchange's step is wanted.
type choice func(steps []archive.Step, i int) bool

func isAny([]archive.Step, int) bool            { return true }
func isUsers(steps []archive.Step, i int) bool  { return steps[i].ByUser() }
func isSpeech(steps []archive.Step, i int) bool { return steps[i].IsSpeech() }
func isEdit(steps []archive.Step, i int) bool   { return steps[i].Kind == archive.Edit }

func isOutcome(steps []archive.Step, i int) bool {
	return steps[i].Kind == archive.Reply && !has(steps[i+1:], archive.Reply)
}

// isAroundAnswer is true of the question that an answer is to, and of a call that was refused.
func isAroundAnswer(steps []archive.Step, i int) bool {
	return steps[i].Kind == archive.Refusal || steps[i].Kind == archive.Relayed || has(steps[i:min(i+2, len(steps))], archive.Answer)
}

// isAroundFailure is true of a failure, its command, and the two steps after it.
func isAroundFailure(steps []archive.Step, i int) bool {
	return has(steps[max(0, i-2):min(i+2, len(steps))], archive.Failure)
}

func has(steps []archive.Step, kind archive.Kind) bool {
	return slices.ContainsFunc(steps, func(s archive.Step) bool { return s.Kind == kind })
}

// take adds the chosen steps of these exchanges, each cut to a limit, as far as there is
// room. Within an exchange the latest come first. A step that was cut shorter grows.
func (d *draft) take(exchanges []int, chosen choice, limit int) {
	for _, at := range exchanges {
		x := d.c.Exchanges[at]
		if x.TakenBack && at != d.focus {
			continue
		}
		for i := range slices.Backward(x.Steps) {
			if chosen(x.Steps, i) {
				d.set(at, i, describe(x.Steps[i], limit))
			}
		}
	}
}

// takeAll takes every step whole, or else none.
func (d *draft) takeAll() (fits bool) {
	whole := *d
	whole.taken = map[int][]string{}
	for at, x := range d.c.Exchanges {
		for i, s := range x.Steps {
			if !x.TakenBack && !whole.set(at, i, describe(s, len(s.Text))) {
				return false
			}
		}
	}
	*d = whole
	return true
}

func (d *draft) set(at, i int, text string) (fits bool) {
	cost := len(text) + len(gap)
	if steps := d.taken[at]; steps == nil {
		cost += len(d.label(at)) + 2*len(gap)
	} else if steps[i] != "" {
		cost = len(text) - len(steps[i])
	}
	if cost > d.room || cost < 0 {
		return false
	}
	if d.taken[at] == nil {
		d.taken[at] = make([]string, len(d.c.Exchanges[at].Steps))
	}
	d.taken[at][i] = text
	d.room -= cost
	return true
}

func (d *draft) label(at int) string {
	x := d.c.Exchanges[at]
	label := "\n## " + keyOf(d.c, x) + ", " + x.Began.Local().Format(minute)
	switch {
	case x.TakenBack:
		label += ". The user rewound the conversation and took this turn back, so it does not stand"
	case d.focus < 0:
	case at < d.focus:
		label += ", earlier"
	case at > d.focus:
		label += ", later"
	}
	return label + "\n"
}

func (d *draft) String() string {
	var parts []string
	for at := d.first; at < d.end; at++ {
		if d.taken[at] == nil {
			if !d.c.Exchanges[at].TakenBack {
				parts = append(parts, gap)
			}
			continue
		}
		parts = append(parts, d.label(at))
		for _, text := range d.taken[at] {
			// Of the other exchanges only a little is shown, so their gaps tell nothing.
			if text != "" || at == d.focus {
				parts = append(parts, cmp.Or(text, gap))
			}
		}
	}
	return strings.Join(slices.Compact(parts), "")
}

// describe indents a message's further lines, so that none can pass for another speaker's.
func describe(s archive.Step, limit int) string {
	text := strings.ReplaceAll(strings.ReplaceAll(archive.Shorten(s.Text, limit), "\n\n", "\n"), "\n", "\n  ")
	line := archive.Shorten(archive.OneLine(s.Text), maxCommand)
	switch s.Kind {
	case archive.Prompt, archive.Answer:
		return "User: " + text + "\n"
	case archive.Reply:
		return "Agent: " + text + "\n"
	case archive.Relayed:
		return "Relayed, not from the user: " + text + "\n"
	case archive.Command:
		return "Ran: " + line + "\n"
	case archive.Refusal:
		return "Refused by the user: " + line + "\n"
	case archive.Edit:
		return "Edited: " + line + "\n"
	case archive.Failure:
		return "Failed: " + cmp.Or(line, "with no message that names a cause") + "\n"
	case archive.Link:
		return "Pull request: " + line + "\n"
	case archive.Tool:
		return "Called: " + line + "\n"
	}
	return "The conversation was compacted here.\n"
}
