package score_test

import (
	"testing"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
)

func TestChoresAreToldFromSubjects(t *testing.T) {
	for prompt, want := range map[string]bool{
		"add a test for this": true, "fix the lint errors": true, "write the PR description": true,
		"run the build and fix any errors": true, "create a branch and open a pull request": true, "update the readme": true,
		"コードをレビューして": true, "テストを実行して": true, "サムネイルのテストを追加して": false,
		"Who painted the Sistine Chapel?": false, "why do payment retries back off?": false,
		"add a test for the webhook signature": false, "fix the Kafka consumer lag": false, "why is the session cookie lost?": false,
	} {
		var terms []score.Term
		for _, term := range text.SearchTerms(prompt) {
			terms = append(terms, score.Term(term))
		}
		if got := score.Fitted.IsChore(terms); got != want {
			t.Errorf("%q: chore is %v", prompt, got)
		}
	}
}
