package learn

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/lessons"
)

const (
	// minQuote is in bytes. A bare "yes" would vouch for anything that an agent had said.
	minQuote = 8
	// maxProposals bounds what one answer can add.
	maxProposals = 20
)

// suggestion is a lesson as a model wrote it.
type suggestion struct {
	Text     string
	When     []string
	Quotes   []lessons.Quote
	Replaces string
}

// parseAnswer finds the JSON in an answer, which models like to put in a fence or after a sentence.
func parseAnswer(answer string) ([]suggestion, error) {
	const maxTries = 100
	rest := answer
	for range maxTries {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		var parsed struct{ Lessons []suggestion }
		if json.NewDecoder(strings.NewReader(rest[start:])).Decode(&parsed) == nil && parsed.Lessons != nil {
			return parsed.Lessons[:min(len(parsed.Lessons), maxProposals)], nil
		}
		rest = rest[start+1:]
	}
	return nil, fmt.Errorf("the answer is not the JSON that was asked for: %q", shortened(answer, 200, 0))
}

var errNoQuote = errors.New("it cites no words of yours")

// proposal keeps the quotes that the user really said in this part, and needs at least one.
// Its date is that of the last.
func (p part) proposal(s suggestion) (lessons.Proposal, error) {
	proposal := lessons.Proposal{Lesson: lessons.Lesson{Text: s.Text, When: s.When}, Replaces: s.Replaces}
	for _, m := range p.shown {
		for _, q := range s.Quotes {
			text := strings.Trim(lessons.OneLine(q.Text), "… ")
			isCited := m.key == q.Key || m.key == keeper.Probe+":"+q.Key
			if isCited && len(text) >= minQuote && words.ContainsLiteral(m.text, text) {
				proposal.Quotes = append(proposal.Quotes, lessons.Quote{Key: m.key, Text: text})
				proposal.Date = m.said
			}
		}
	}
	if len(proposal.Quotes) == 0 {
		return proposal, errNoQuote
	}
	var err error
	proposal.Lesson, err = proposal.Checked()
	return proposal, err
}
