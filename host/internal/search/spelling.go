package search

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/internal/redact"
)

const (
	// maxRespelled bounds the further queries, of which each word costs one.
	maxRespelled = 4
	// A shorter word is one edit away from too many others, and a longer one is an id.
	minLetters, maxLetters = 4, 24
	// suggestWait keeps a slow layer from holding up the news that nothing matched.
	suggestWait = 2 * time.Second
)

// Suggest gives a close spelling of a search that found nothing, if that one finds something.
// An index holds only the hashes of its words. So each layer that answered is asked for all
// the spellings that are one edit away, and its crumbs show which of them it has.
func (o Outright) Suggest(ctx context.Context, s *fanout.Session, empty Result) string {
	ctx, cancel := context.WithTimeout(ctx, suggestWait)
	defer cancel()
	session := *s
	session.Probes = nil
	for _, a := range empty.Answers {
		if a.State == crumb.Answered {
			session.Probes = append(session.Probes, a.Registered)
		}
	}
	// A layer may be on another machine, and a password with one letter changed is no safer.
	typed := slices.DeleteFunc(redact.Sendable(o.Query.Text, o.Query.Terms), func(t text.Term) bool {
		letters := len([]rune(t.Text))
		return letters < minLetters || letters > maxLetters || strings.ContainsFunc(t.Text, func(r rune) bool { return !unicode.IsLetter(r) })
	})
	suggestion := o.Query.Text
	for _, term := range text.Heaviest(typed, maxRespelled) {
		near := o
		near.Query, near.Limit = query.Query{Terms: termsNear(term.Text)}, 1
		found, _ := near.Run(ctx, &session)
		if spelling := commonest(near.Query.Terms, found, term); spelling != "" {
			suggestion = strings.Replace(suggestion, term.Text, spelling, 1)
		}
	}
	if suggestion == o.Query.Text {
		return ""
	}
	o.Query, o.OnlyPointers = query.Outright(suggestion), true
	if _, crumbs := o.Run(ctx, &session); len(crumbs.Kept()) == 0 {
		return ""
	}
	return suggestion
}

// termsNear has the word itself, and each stem that one edit makes of it.
func termsNear(word string) (terms []text.Term) {
	var scanner words.Scanner
	seen := map[string]bool{}
	for _, spelling := range edits(strings.ToLower(word)) {
		scanner.Scan(spelling, func(t words.Token) {
			if !seen[t.Stem] {
				seen[t.Stem] = true
				// They are not neighbours, and so make no phrase.
				terms = append(terms, text.Term{Text: t.Text, Stem: t.Stem, Weight: 1, Position: 1024 * len(terms)})
			}
		})
	}
	return terms
}

// edits gives the word, and then the word with a letter dropped, moved, changed or added.
func edits(word string) []string {
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	all := []string{word}
	letters := []rune(word)
	for i := range len(letters) + 1 {
		before, rest := string(letters[:i]), letters[i:]
		if len(rest) > 0 {
			all = append(all, before+string(rest[1:]))
		}
		if len(rest) > 1 {
			all = append(all, before+string(rest[1])+string(rest[0])+string(rest[2:]))
		}
		for _, letter := range alphabet {
			all = append(all, before+string(letter)+string(rest))
			if len(rest) > 0 {
				all = append(all, before+string(letter)+string(rest[1:]))
			}
		}
	}
	return all
}

// commonest gives the spelling that the crumbs use most. It is empty if they have the
// typed word, which was then no mistake.
func commonest(near []text.Term, found Result, typed text.Term) (best string) {
	stems := map[string]bool{}
	for _, t := range near {
		stems[t.Stem] = true
	}
	oneEdit := edits(strings.ToLower(typed.Text))
	votes := map[string]int{}
	wasRight := false
	var scanner words.Scanner
	for _, c := range found.Crumbs.Kept() {
		scanner.Scan(strings.Join([]string{c.Title, c.Section, c.Excerpt, c.Summary}, "\n"), func(t words.Token) {
			wasRight = wasRight || t.Stem == typed.Stem
			if !stems[t.Stem] {
				return
			}
			spelling := strings.ToLower(t.Text)
			// Another form of the word only counts if no crumb has the near one.
			if slices.Contains(oneEdit, spelling) {
				votes[spelling]++
			}
			if best == "" || votes[spelling] > votes[best] {
				best = spelling
			}
		})
	}
	if wasRight {
		return ""
	}
	return best
}
