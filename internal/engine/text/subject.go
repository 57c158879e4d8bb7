package text

import (
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/words"
)

// HasStem reports whether one of the terms has that stem.
func HasStem(terms []Term, stem string) bool {
	return slices.ContainsFunc(terms, func(t Term) bool { return t.Stem == stem })
}

// upkeepStems name work that every project does over and over.
const upkeepStems = " bump changelog chore clippi conflict dependabot dep eslint fmt gofmt lint lockfil pr prettier readm rebas reformat regener releas review typecheck typo "

// IsUpkeep reports whether the terms name upkeep and nothing else, as "bump the version" does.
// Beside a subject such a word is the product's own, as in "retry push notifications".
func IsUpkeep(terms []Term) bool {
	isUpkeep := func(t Term) bool { return strings.Contains(upkeepStems, " "+t.Stem+" ") }
	return slices.ContainsFunc(terms, isUpkeep) &&
		!slices.ContainsFunc(terms, func(t Term) bool { return !isUpkeep(t) && words.Prior(t.Text, t.Stem) > words.Everyday })
}

// IsChore reports whether a request is for upkeep, or is one that any project gets, such as
// "add a test for this". Memory has nothing to say on those.
func IsChore(terms []Term) bool {
	var scored []score.Term
	for _, t := range terms {
		scored = append(scored, score.Term(t))
	}
	return IsUpkeep(terms) || score.Fitted.IsChore(scored)
}

// NamesSubject reports whether a text says what it is about. "B", "approved" and "CI failed
// again" do not.
func NamesSubject(s string) bool {
	terms := Terms(s)
	var sum, most float64
	for _, t := range terms {
		if prior := words.Prior(t.Text, t.Stem); prior > words.Framing {
			sum, most = sum+prior, max(most, prior)
		}
	}
	isBareCommand := strings.HasPrefix(s, "/") && !strings.Contains(s, " ")
	return most > words.Everyday && sum >= 2*words.Common && !isBareCommand && !IsChore(terms)
}

// Sentences gives the prose of a text, each sentence on one line. It leaves out code and logs.
func Sentences(s string) (prose []string) {
	for _, sentence := range sentences(s) {
		if !sentence.pasted {
			prose = append(prose, strings.Join(strings.Fields(sentence.text), " "))
		}
	}
	return prose
}
