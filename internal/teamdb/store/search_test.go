package store

import (
	"go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/engine/text"
)

func TestHoldingQuotesAndMentionsLightTermsOnce(t *testing.T) {
	terms := []text.Term{{Stem: "a", Weight: 1}, {Stem: `b'\`, Weight: 1}, {Stem: "c", Weight: 0.4}}
	const want = `('a':A | 'b''\\':A) & ('c':A) | ('a':A) & ('b''\\':A)`
	if got := holding(terms, 1.3, ":A"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHoldingPassesExactlyTheSetsThatWeighEnough(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		tenths := make([]int, 1+random.IntN(MaxTerms))
		for i := range tenths {
			tenths[i] = []int{1, 4, 7, 10}[random.IntN(4)]
		}
		slices.Sort(tenths)
		slices.Reverse(tenths)
		var terms []text.Term
		var total, held int
		// & binds tighter than | in a tsquery, as && does than || in Go.
		asGo := []string{"&", "&&", "|", "||"}
		for i, w := range tenths {
			stem, has := strconv.Itoa(i), random.IntN(2) == 0
			terms = append(terms, text.Term{Stem: stem, Weight: float64(w) / 10})
			asGo = append(asGo, lexeme(stem), strconv.FormatBool(has))
			if total += w; has {
				held += w
			}
		}
		need := 1 + random.IntN(total)
		filter := strings.NewReplacer(asGo...).Replace(holding(terms, float64(need)/10, ""))
		got, err := types.Eval(token.NewFileSet(), nil, token.NoPos, filter)
		if err != nil || got.Value.String() != strconv.FormatBool(held >= need) {
			t.Fatalf("%d of %v held and %d needed: %s gives %v, %v", held, tenths, need, filter, got.Value, err)
		}
	}
}
