// Package mask hides the secrets of a conversation before it is archived. An archive is
// kept for years, so this masks more than package redact does alone: the answer to a
// question that asks for a secret, whatever looks like a password, and what the push
// gate would find.
//
// The functions are safe for concurrent use, and masking a masked text changes nothing.
package mask

import (
	"slices"

	"github.com/brainspike/brainspike/internal/redact"
)

// Message masks what someone said. before is the message that it answers, unmasked.
func Message(text, before string) string { return new(Conversation).Message(text, before) }

// Message is like the function [Message], and also masks the secrets of earlier entries.
func (c *Conversation) Message(text, before string) string { return c.mask(text, before, false) }

// Command masks a shell command or a line of its output, with the secrets of earlier entries.
func (c *Conversation) Command(text string) string { return c.mask(text, "", true) }

func (c *Conversation) mask(text, before string, isCommand bool) string {
	// One secret can hide another from a rule, so a text that changed is read again. The
	// limit keeps the time in proportion to the text.
	const maxPasses = 8
	for range maxPasses {
		answers := redact.Answers(text, before)
		marked := slices.Concat(redact.Find(text), gateSecrets(text))
		c.remember(text, answers, marked)
		masked := redact.Replace(text, slices.Concat(answers, marked, redact.Guess(text, isCommand), redact.Logins(text), c.repeats(text)))
		if masked == text {
			break
		}
		text = masked
	}
	return text
}
