package shell

import (
	"regexp"
	"strings"
	"sync"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/sdk"
)

// maxLabels keeps a long run of detail lines from bloating the reply.
const maxLabels = 8

var (
	quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^"(.+)"(?: \((.*)\))?$`) })
	// The host cuts a long title, and must not cut a path at its end with it.
	bare = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+) \(([^()]+)\)$`) })
)

// crumbs reads what probe_query printed, best first. Each line is a crumb, but
// a line indented below a "- " item is a detail of that item.
func crumbs(stdout string) []sdk.Crumb {
	var list []sdk.Crumb
	seen := map[string]bool{}
	itemIndent := -1
	repeated := false
	for line := range strings.Lines(strings.TrimPrefix(words.WithoutTerminalCodes(stdout), "\uFEFF")) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		text, bullet := strings.CutPrefix(strings.TrimSpace(line)+" ", "- ")
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		if itemIndent >= 0 && indent > itemIndent {
			if last := &list[len(list)-1]; !repeated && len(last.Labels) < maxLabels {
				last.Labels = append(last.Labels, text)
			}
			continue
		}
		itemIndent = -1
		if bullet {
			itemIndent = indent
		}
		repeated = seen[text]
		if !repeated {
			seen[text] = true
			list = append(list, crumb(text))
		}
	}
	return list
}

// crumb splits `"title" (meta)`. The meta becomes a label and not the location,
// since it may be any text.
func crumb(text string) sdk.Crumb {
	form := quoted
	if !strings.HasPrefix(text, `"`) {
		form = bare
	}
	c := sdk.Crumb{Key: text, Title: text}
	if m := form().FindStringSubmatch(text); m != nil {
		c.Title = m[1]
		if m[2] != "" {
			c.Labels = []string{m[2]}
		}
	}
	return c
}
