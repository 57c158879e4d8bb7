package conversations

import (
	"context"
	"fmt"
	"slices"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/sdk"
)

// maxShown bounds the text in bytes. The host would cut a longer one at its end, which is
// where a conversation has its outcome.
const maxShown = 11 << 10

// How many of the user's turns are shown before and after an exchange. The later ones often
// correct it.
const (
	turnsBefore = 4
	turnsAfter  = 10
)

// show catches up first, so that it never gives words that were removed from a transcript.
func show(ctx context.Context, s sdk.Scope, key string) (string, error) {
	p, err := projectOf(s)
	if err != nil {
		return "", err
	}
	if _, err := p.catchUp(ctx); err != nil {
		return "", err
	}
	id, line := archive.ParseKey(key)
	c, err := p.load(id)
	if err != nil {
		return "", err
	}
	if line == 0 {
		return showConversation(c), nil
	}
	i, found := c.At(line)
	if !found {
		return "", sdk.ErrNoItem
	}
	return showExchange(c, i), nil
}

// showConversation gives all of a short conversation, and an outline of a long one.
func showConversation(c archive.Conversation) string {
	d := newDraft(c, 0, len(c.Exchanges))
	d.room = maxShown - len(heading(c, c.Exchanges[0]))
	if d.takeAll() {
		return heading(c, c.Exchanges[0]) + d.String()
	}
	const note = "This is an outline. Show an exchange's key to read more of it.\n"
	d.room -= len(note)
	// If even the starts of the user's turns do not fit, the first and the latest do.
	order := []int{0}
	for i := len(c.Exchanges) - 1; i > 0; i-- {
		order = append(order, i)
	}
	d.take(order[:min(2, len(order))], isOutcome, 600)
	for _, limit := range []int{100, 200, 400} {
		d.take(order, isUsers, limit)
	}
	d.take(order[:1], isOpening, 600)
	d.take(order, isAnswered, 150)
	d.take(order, isOutcome, 200)
	d.take(order, isUsers, 1500)
	d.take(order, isOutcome, 800)
	d.take(order, isEdit, 200)
	d.take(order, isOutcome, 3000)
	return heading(c, c.Exchanges[0]) + note + d.String()
}

// showExchange gives one exchange, among what the user said before and after it.
func showExchange(c archive.Conversation, at int) string {
	const (
		// maxSteps bounds what the exchange's own steps take once the user's turns have their room.
		maxSteps = 3500
		maxKeys  = 300
	)
	before, after := neighbours(c, at, -1, turnsBefore), neighbours(c, at, 1, turnsAfter)
	first, last := at, at
	if len(before) > 0 {
		first = before[len(before)-1]
	}
	if len(after) > 0 {
		last = after[len(after)-1]
	}
	head := heading(c, c.Exchanges[at])
	d := newDraft(c, first, last+1)
	d.focus = at
	d.room = maxShown - len(head) - maxKeys
	own := []int{at}
	d.take(own, isUsers, 1500)
	d.take(own, isOutcome, 3000)
	d.take(after[:min(3, len(after))], isUsers, 600)
	d.take(after, isUsers, 250)
	d.take(before, isUsers, 250)
	d.take(after[:min(3, len(after))], isOutcome, 300)
	d.take(own, isAroundAnswer, 600)
	d.take(slices.Concat(after, before), isAnswered, 150)
	d.room = min(d.room, maxSteps)
	d.take(own, isAroundFailure, 200)
	d.take(own, isEdit, 200)
	d.take(own, isSpeech, 1000)
	d.take(own, isAny, 200)

	keys := "\n"
	if at > 0 {
		keys += "The exchange before is " + keyOf(c, c.Exchanges[at-1]) + "\n"
	}
	if at+1 < len(c.Exchanges) {
		keys += "The conversation goes on in " + keyOf(c, c.Exchanges[at+1]) + "\n"
	}
	return head + d.String() + keys + "All of it is in conversations:" + c.ID + "\n"
}

// isAnswered is true of the question or the call without which an answer such as "Yes" says nothing.
func isAnswered(steps []archive.Step, i int) bool {
	return i+1 < len(steps) && steps[i+1].Kind == archive.Answer && !steps[i].ByUser()
}

// isOpening is true of a plan or a task that another program began the exchange with.
func isOpening(steps []archive.Step, i int) bool { return i == 0 && steps[i].Kind == archive.Relayed }

// neighbours lists the nearest exchanges on one side in which the user said something that stands.
func neighbours(c archive.Conversation, at, step, most int) (found []int) {
	for i := at + step; i >= 0 && i < len(c.Exchanges) && len(found) < most; i += step {
		if x := c.Exchanges[i]; !x.TakenBack && slices.ContainsFunc(x.Steps, archive.Step.ByUser) {
			found = append(found, i)
		}
	}
	return found
}

func keyOf(c archive.Conversation, x archive.Exchange) string { return "conversations:" + c.Key(x) }

func heading(c archive.Conversation, x archive.Exchange) string {
	heading := fmt.Sprintf("A conversation with %s, %s", transcripts.NameOf(c.Agent), x.Ended.Local().Format(minute))
	if x.Branch != "" {
		heading += ", on " + x.Branch
	}
	// OpenCode's ids look like secrets, and would be masked.
	if redact.Mask(c.Session) == c.Session {
		heading += ", session " + c.Session
	}
	if c.Title != "" {
		heading += "\nTitle: " + c.Title
	}
	return heading + "\n"
}
