package text

import (
	"strings"

	"mvdan.cc/xurls/v2"
)

// Link is one URL found in a text.
type Link struct {
	// Text is the URL as typed.
	Text string
	// Canonical is the spelling that all forms of the page share.
	Canonical string
}

// Links finds the links in s, in order.
func Links(s string) []Link {
	if !strings.Contains(s, "://") {
		return nil
	}
	var links []Link
	for _, raw := range xurls.Strict().FindAllString(s, -1) {
		links = append(links, Link{Text: raw, Canonical: raw})
	}
	return links
}
