package render

import (
	"fmt"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/redact"
)

// MaxItem is the most bytes of an item that `brainspike show` prints. Clients cut a
// command's output not far above it.
const MaxItem = 12 << 10

// Item makes an item's contents fit for a terminal and for an agent. It masks before it
// cuts, since half a secret would no longer be recognised.
func Item(text string) string {
	text = strings.TrimSpace(redact.Mask(words.Visible(strings.ReplaceAll(text, "\r\n", "\n"))))
	if len(text) <= MaxItem {
		return text
	}
	start := strings.ToValidUTF8(text[:MaxItem], "")
	if end := strings.LastIndexByte(start, '\n'); end > MaxItem/2 {
		start = start[:end]
	}
	return fmt.Sprintf("%s\n[cut: %s more]", start, Count(len(text)-len(start), "byte", "bytes"))
}
