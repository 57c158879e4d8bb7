package score_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
)

// scores judges bodies in a layer of 5,000 long items, of which docFreq hold each term.
func scores(prompt string, docFreq map[string]int, bodies ...string) (list []float64) {
	corpus := score.Corpus{Items: 5000, Length: 4000}
	query := score.Query{Outright: true}
	for _, t := range text.Terms(prompt) {
		query.Terms = append(query.Terms, score.Term(t))
		corpus.DocFreq = append(corpus.DocFreq, cmp.Or(docFreq[t.Text], 20))
	}
	scorer := score.Fitted.NewScorer(query, corpus)
	var findings []score.Finding
	for _, body := range bodies {
		var item score.Encoder
		item.Body(1, body+strings.Repeat(" filler", 1000))
		findings = append(findings, scorer.Find(item.Take()))
	}
	matches, _ := scorer.Score(findings)
	for _, m := range matches {
		list = append(list, m.Score)
	}
	return list
}

func TestASearchFindsItsWordsInOnePlaceInALayerOfAnySize(t *testing.T) {
	for prompt, want := range map[string]bool{"quokka": true, "wombat quokka": true, "Sign the Debian packages with cosign. Wombat": false} {
		if got := scores(prompt, nil, "The quokka has a base function. Add it to the wombat list.")[0]; (got >= 0.5) != want {
			t.Errorf("%q scores %.2f", prompt, got)
		}
	}
}

func TestTheRarerWordRanksFirst(t *testing.T) {
	if got := scores("quokka wombat", map[string]int{"quokka": 3000, "wombat": 3}, "quokka quokka", "wombat"); got[1] <= got[0] {
		t.Errorf("the scores are %v", got)
	}
}

func TestPromptWordsAreSorted(t *testing.T) {
	if !slices.IsSortedFunc(score.Fitted.PromptWords, func(a, b score.PromptWord) int { return strings.Compare(a.Stem, b.Stem) }) {
		t.Error("the binary search cannot work")
	}
}
