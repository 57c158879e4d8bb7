package transcripts

import (
	"bytes"
	"slices"
)

// tree finds the turns that were taken back, in a transcript whose records name their
// parents. Parallel calls and hooks branch within a turn too, so only a prompt that follows
// an earlier turn than the latest counts as a rewind. The zero value is ready.
type tree struct {
	// switches is true if the user can leave a branch and return to it. Otherwise, a branch
	// that goes on after it was left shows that two terminals had the conversation open.
	switches bool

	// turns starts with one for all that comes before the first prompt.
	turns []turn
	// ofRecord and ofEntry give indexes into turns.
	ofRecord map[string]int
	ofEntry  []int
	// current is the turn of the last record, and latest the end of the live branch.
	current, latest int
	// linked is true once a record has named a known parent.
	linked bool
}

type turn struct {
	parent    int
	takenBack bool
}

// follow is called after each line is read. parent starts with the JSON of the parent's id.
// A record whose parent is not known belongs to the turn of the record before it.
func (t *tree) follow(r *reading, id string, parent []byte) {
	if t.turns == nil {
		t.turns = []turn{{}}
		t.ofRecord = map[string]int{}
	}
	added := r.Entries[len(t.ofEntry):]
	isPrompt := slices.ContainsFunc(added, func(e Entry) bool { return e.Kind == Prompt })
	if known, found := t.ofRecord[stringIn(parent)]; found {
		t.current = known
		t.linked = true
	} else if isPrompt && t.linked && bytes.HasPrefix(parent, []byte("null")) {
		t.current = 0
	}
	if known, isCopy := t.ofRecord[id]; isCopy {
		t.current = known
	} else if isPrompt {
		t.rewind()
		t.turns = append(t.turns, turn{parent: t.current})
		t.current = len(t.turns) - 1
		t.latest = t.current
	}
	if id != "" {
		t.ofRecord[id] = t.current
	}
	for range added {
		t.ofEntry = append(t.ofEntry, t.current)
	}
}

// rewind makes the current turn the end of the live branch.
func (t *tree) rewind() {
	fork := t.current
	for ; t.turns[fork].takenBack; fork = t.turns[fork].parent {
		t.turns[fork].takenBack = false
	}
	var left []int
	i := t.latest
	for ; i > fork; i = t.turns[i].parent {
		left = append(left, i)
	}
	if i == fork && (fork == t.current || t.switches) {
		for _, i := range left {
			t.turns[i].takenBack = true
		}
	}
	t.latest = t.current
}

// mark is called when all lines are read.
func (t *tree) mark(r *reading) {
	for i, turn := range t.ofEntry {
		r.Entries[i].TakenBack = t.turns[turn].takenBack
	}
}
