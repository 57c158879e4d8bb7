// Package past tells whether a prompt asks about earlier work, and about what time.
// The hook calls it on every prompt, so it compiles nothing and only looks for phrases.
package past

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Question is what a prompt asks of the past. The zero value asks nothing.
type Question struct {
	// Explicit is true if the prompt surely refers to the past, as "when did we" does.
	Explicit bool
	// Why is true if it asks for a reason, and Again if it says that something recurs.
	// Either is as often about the present.
	Why, Again bool
	// Recap is true if it asks what was done, and so needs no word in common with
	// the answer: "where did we leave off?"
	Recap bool
	// Resumes is true for a recap that only says to go on, and names no time. Late in a
	// conversation, "continue where you left off" means that conversation.
	Resumes bool
	// Since and Until bound the time that it names. Both are zero if it names none.
	Since, Until time.Time
}

// Parse reads a prompt. Days begin at midnight in the zone of now.
func Parse(text string, now time.Time) Question {
	var q Question
	for _, s := range sentences(ownWords(text)) {
		since, until := s.period(now)
		dated := !since.IsZero()
		recap := s.isRecap(dated)
		// "Today" and "this week" are mostly about plans.
		explicit := recap || s.hasAny(explicitPhrases) || dated && until.Before(now)
		q.Recap = q.Recap || recap
		q.Resumes = q.Resumes || recap && !dated && s.hasAny(goOnPhrases) && !s.hasAny(latelyPhrases)
		q.Explicit = q.Explicit || explicit
		q.Why = q.Why || s.hasAny(reasonPhrases)
		q.Again = q.Again || s.saysItRecurs()
		if explicit && q.Since.IsZero() {
			q.Since, q.Until = since, until
		}
	}
	return q
}

// ownWords leaves out blocks of code and the middle of a long prompt. People write
// before or after what they paste.
func ownWords(text string) string {
	const end = 400
	var prose strings.Builder
	for i, part := range strings.Split(text, "```") {
		if i%2 == 0 {
			prose.WriteString(part + "\n")
		}
	}
	text = prose.String()
	if len(text) > 2*end {
		return text[:end] + "\n" + text[len(text)-end:]
	}
	return text
}

// sentence is lower-case words, each with one space before and after it.
type sentence string

func sentences(text string) (all []sentence) {
	text = strings.NewReplacer("'", "", "’", "", ". ", "\n").Replace(strings.ToLower(text))
	endsSentence := func(r rune) bool { return strings.ContainsRune("\n?!;。？！", r) }
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	for part := range strings.FieldsFuncSeq(text, endsSentence) {
		all = append(all, sentence(" "+strings.Join(strings.FieldsFunc(part, endsWord), " ")+" "))
	}
	return all
}

// has looks for whole words, except in scripts that put no space after a word.
func (s sentence) has(phrase string) bool {
	if isUnspaced(phrase) {
		return strings.Contains(string(s), phrase)
	}
	return strings.Contains(string(s), " "+phrase+" ")
}

func isUnspaced(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func (s sentence) hasAny(phrases []string) bool { return slices.ContainsFunc(phrases, s.has) }

// saysItRecurs tells "it hangs again" from "try again".
func (s sentence) saysItRecurs() bool { return s.has("again") && !s.hasAny(retryVerbs) }

// isRecap reports whether the sentence asks to resume work, or asks what was done and
// names no subject. dated says whether it names a time.
func (s sentence) isRecap(dated bool) bool {
	if s.hasAny(resumePhrases) {
		return true
	}
	aboutEarlier := dated || s.hasAny(latelyPhrases)
	if s.hasAny(unspacedRecapPhrases) {
		return aboutEarlier
	}
	for word := range strings.FieldsSeq(string(s)) {
		if !slices.Contains(recapWords, word) && !isTimeWord(word) {
			return false
		}
	}
	if s.hasAny(ongoingPhrases) {
		return true
	}
	return aboutEarlier && s.hasAny(recapCues)
}
