package dataset_test

import (
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/dataset"
)

func TestAConversationSeesOnlyWhatCameBeforeIt(t *testing.T) {
	at := func(hour int) time.Time { return time.Date(2026, 3, 4, hour, 0, 0, 0, time.UTC) }
	turn := func(name string, hour int) dataset.Turn {
		return dataset.Turn{
			Conversation: name, Start: at(hour), Time: at(hour), Prompt: "look after the " + name,
			Read: []string{"fence.go", "gate.go", "fence.go"}, Edited: []string{"gate.go"},
		}
	}
	turns := []dataset.Turn{turn("quokka", 1), turn("wombat", 6)}
	history := &dataset.History{
		Commits: []dataset.Commit{
			{ID: "1", Subject: "Dig the posts", Time: at(0)},
			{ID: "2", Subject: "Fence the habitat", Body: "Foxes got in last spring.", Time: at(2), Files: []string{"fence.go"}},
			{ID: "3", Subject: "Paint the fence", Body: "It had begun to rust at the posts.", Time: at(7), Files: []string{"fence.go"}},
		},
		Turns: turns, Conversations: [][]dataset.Turn{turns[:1], turns[1:]},
	}
	u := testkit.NewUser(t, "brainspike-probe-git-history", "brainspike-probe-conversations")
	figures, shown, err := dataset.ReplayHistory(history, u.Bin)
	if err != nil {
		t.Fatal(err)
	}
	atFile := map[string]string{}
	for _, s := range shown {
		atFile[s.Conversation+" "+s.File] = s.Crumb
	}
	if figures[dataset.AtFiles] != [2]float64{2, 4} || !strings.Contains(atFile["wombat fence.go"], "Fence the habitat") ||
		!strings.Contains(atFile["wombat gate.go"], "the quokka") {
		t.Errorf("got %v and %+v", figures, shown)
	}
}
