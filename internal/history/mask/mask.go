// Package mask hides the secrets of a conversation before it is archived.
package mask

import "github.com/brainspike/brainspike/internal/redact"

// Message masks what someone said. before is the message that it answers, unmasked.
func Message(text, _ string) string { return redact.Mask(text) }

// Command masks a shell command, or a line of its output.
func Command(text string) string { return redact.Mask(text) }
