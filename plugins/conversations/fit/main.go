//go:build fit

// Command fit learns when a prompt gets a conversation, and prints the weights for
// internal/history/speak/weights.go. Its arguments are what `brainspike export` writes in each
// project of the data's folder forgetting:
//
//	go run -tags fit ./plugins/conversations/fit EXPORT.jsonl...
//
// It has a build tag so that `go install ./...` leaves it out.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/internal/history/past"
	"github.com/brainspike/brainspike/internal/history/speak"
	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/plugins/conversations"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

func main() {
	data := flag.String("data", "../shared/data", "the `folder` that holds forgetting/, decisions/ and eval/")
	share := flag.Float64("speaks", 0.085, "the `share` of real prompts that get a conversation for their words")
	flag.Parse()
	if err := run(*data, flag.Args(), *share); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(data string, exports []string, share float64) error {
	if len(exports) < 2 {
		return errors.New("give the exports of at least two projects")
	}
	// Each prompt must wait until the index has all that came before it.
	if err := os.Setenv("BRAINSPIKE_INDEX_WAIT", "5m"); err != nil {
		return err
	}
	needs, err := readLines[need](filepath.Join(data, "forgetting", "cases.jsonl"))
	if err != nil {
		return err
	}
	var projects [][]example
	for _, export := range exports {
		examples, err := replay(loadProject(export, needs))
		if err != nil {
			return err
		}
		projects = append(projects, examples)
	}
	fmt.Println("Each project is decided by weights that were fitted without it:")
	for _, rate := range []float64{0.05, share, 0.12, 0.15} {
		var sum tally
		for i, own := range projects {
			sum.add(own, fit(slices.Concat(slices.Concat(projects[:i], projects[i+1:])...), rate))
		}
		fmt.Printf("  aiming at %.2f: %s\n", rate, sum)
	}
	weights := fit(slices.Concat(projects...), share)
	for dir, load := range map[string]func(string) (set, error){"eval/meeting-notes": loadMeetings, "decisions": loadDecisions} {
		examples, err := replay(load(filepath.Join(data, dir)))
		if err != nil {
			return err
		}
		var sum tally
		sum.add(examples, weights)
		fmt.Printf("%s, which is not fitted: %s\n", dir, sum)
	}
	fmt.Printf("Bias: %.2f, Margin: %.2f, Lead: %.2f, Length: %.2f, Opening: %.2f, Hints: %.2f,\n",
		weights.Bias, weights.Margin, weights.Lead, weights.Length, weights.Opening, weights.Hints)
	return nil
}

// example is a prompt, and its best match if it has one.
type example struct {
	speak.Evidence
	// needs is true if some conversation has what the prompt needs, and right if the match does.
	matched, needs, right bool
}

// replay asks each prompt of the exchanges that had ended before it. It takes what a loader returns.
func replay(s set, err error) ([]example, error) {
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "brainspike-fit-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	known := conversations.NewReplay(dir)
	var due []index.Item
	for _, c := range s.conversations {
		due = append(due, conversations.Items(c)...)
	}
	slices.SortStableFunc(due, func(a, b index.Item) int { return a.Time.Compare(b.Time) })
	var examples []example
	for _, p := range s.prompts {
		for ; len(due) > 0 && due[0].Time.Before(p.at); due = due[1:] {
			known.Add(due[0])
		}
		read := query.New(p.text)
		q := sdk.Query{Event: "prompt", Text: read.Text, Terms: read.Terms, Intent: past.Read(read, p.at, p.opening), SessionID: p.session, Opening: p.opening}
		ranking, err := known.Rank(context.Background(), q)
		if err != nil {
			return nil, err
		}
		e := example{matched: len(ranking.Matches) > 0, needs: len(p.wanted) > 0}
		if e.matched {
			e.Evidence, e.right = ranking.Evidence(q), slices.Contains(p.wanted, ranking.Matches[0].Hit.Group)
		}
		examples = append(examples, e)
	}
	return examples, nil
}

// tally counts what some weights decide.
type tally struct{ prompts, spoken, needs, right, unneeded float64 }

func (t *tally) add(examples []example, w speak.Weights) {
	count := func(counter *float64, holds bool) {
		if holds {
			*counter++
		}
	}
	for _, e := range examples {
		speaks := e.matched && w.Decide(e.Evidence).Sum() >= 0
		t.prompts++
		count(&t.spoken, speaks)
		count(&t.needs, e.needs)
		count(&t.right, speaks && e.right)
		count(&t.unneeded, speaks && !e.needs)
	}
}

func (t tally) String() string {
	return fmt.Sprintf("speaks at %.3f of %.0f prompts; right at %.0f of the %.0f with a need; speaks at %.0f with none",
		t.spoken/t.prompts, t.prompts, t.right, t.needs, t.unneeded)
}
