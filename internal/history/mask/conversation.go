package mask

import (
	"net/url"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/redact"
)

// Conversation masks the entries of one conversation, in order. It remembers the secrets,
// since an agent repeats a password that it was given in places where nothing marks it.
// The zero value is ready to use. It is not safe for concurrent use.
type Conversation struct {
	// secrets has the latest at its end.
	secrets []string
}

const (
	// maxSecrets bounds the searches that each entry costs.
	maxSecrets = 100
	// A shorter value turns up by chance, and a longer one is known by its shape.
	minSecret, maxSecret = 4, 200
)

// remember keeps the answers, and those other secrets that are no plain word. After
// POSTGRES_PASSWORD=postgres, that word is still mostly the name of a program.
func (c *Conversation) remember(text string, answers, marked []redact.Span) {
	for _, at := range marked {
		if value := at.In(text); redact.IsDistinctive(value) {
			c.add(value)
		}
	}
	for _, at := range answers {
		value := at.In(text)
		c.add(value)
		// A sentence may have added the mark, and a command may escape or join the parts.
		c.add(strings.TrimRight(value, "!?"))
		c.add(url.QueryEscape(value))
		c.add(strings.NewReplacer("!", `\!`, "$", `\$`, "&", `\&`).Replace(value))
		c.add(strings.ReplaceAll(value, " ", ""))
	}
}

func (c *Conversation) add(secret string) {
	inMarker := strings.Contains(redact.Marker, secret) //nolint:gocritic // such a secret would mask the marker itself
	if len(secret) < minSecret || len(secret) > maxSecret || inMarker || strings.Contains(secret, redact.Marker) {
		return
	}
	if !slices.Contains(c.secrets, secret) {
		c.secrets = append(c.secrets[max(0, len(c.secrets)+1-maxSecrets):], strings.Clone(secret))
	}
}

// repeats finds the remembered secrets. One that could be a word or a number must stand alone.
func (c *Conversation) repeats(text string) (found []redact.Span) {
	for _, secret := range c.secrets {
		for end := 0; ; {
			next := strings.Index(text[end:], secret)
			if next < 0 {
				break
			}
			start := end + next
			end = start + len(secret)
			before := text[:start]
			starts := !isAlnumAt(text, start-1) || strings.HasSuffix(before, " -p") || strings.HasSuffix(before, `\n`)
			isFolder := strings.HasPrefix(text[end:], "/")
			if starts && !isAlnumAt(text, end) && !isFolder || redact.IsDistinctive(secret) {
				found = append(found, redact.Span{Start: start, End: end})
			}
		}
	}
	return found
}

func isAlnumAt(text string, i int) bool {
	return 0 <= i && i < len(text) && (isLetter(text[i]) || isDigit(text[i]))
}
