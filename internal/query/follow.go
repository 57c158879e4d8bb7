package query

import (
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/redact"
)

const (
	// maxFollowUp is the most weight that a prompt has if it leans on the one
	// before: about two rare words.
	maxFollowUp = 2.2
	maxBorrowed = 4
	// borrowedShare lets the old terms choose among answers to the new ones,
	// without being an answer by themselves.
	borrowedShare = 0.4
)

// Following adds the heaviest terms of the conversation's previous prompt if q
// is a short follow-up, such as "and the retry part?". Small talk and a prompt
// that stands by itself are returned as they are.
func (q Query) Following(previous []text.Term) Query {
	var weight float64
	for _, t := range q.Terms {
		weight += t.Weight
	}
	if weight == 0 || weight > maxFollowUp || !refersBack(q.Text) {
		return q
	}
	borrowed := slices.DeleteFunc(slices.Clone(previous), func(old text.Term) bool {
		return slices.ContainsFunc(q.Terms, func(t text.Term) bool { return t.Stem == old.Stem })
	})
	last := q.Terms[len(q.Terms)-1].Position
	q.Terms = slices.Clone(q.Terms)
	for i, t := range text.Heaviest(borrowed, maxBorrowed) {
		t.Weight *= borrowedShare
		// They join the last sentence, too far apart to be taken for a phrase.
		t.Position = min(last+4*(i+1), last|(score.SentenceSpan-1))
		q.Terms = append(q.Terms, t)
	}
	return q
}

// refersBack looks for the words by which a prompt leans on the one before.
func refersBack(s string) bool {
	fields := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) })
	s = " " + strings.TrimPrefix(strings.TrimPrefix(strings.Join(fields, " "), "okay "), "ok ") + " "
	opens := func(cue string) bool { return strings.HasPrefix(s, " "+cue) }
	holds := func(cue string) bool { return strings.Contains(s, cue) }
	return slices.ContainsFunc([]string{"and ", "but ", "also ", "same ", "what about ", "how about ", "what if ", "では", "じゃあ", "あと", "那", "还有", "그럼", "그리고"}, opens) ||
		slices.ContainsFunc([]string{" it ", " its ", " them ", " their ", " those ", " that one ", " too ", " as well ", "その", "それ", "呢 "}, holds)
}

// Borrowable gives the terms to keep for the next prompt's Following. They must be fit
// to send anywhere, since that prompt will not show that one was part of an address.
func (q Query) Borrowable() []text.Term {
	const most = 12
	return text.Heaviest(redact.Sendable(q.Text, q.Terms), most)
}
