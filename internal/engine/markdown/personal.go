package markdown

import (
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/text"
)

// ApplyVaultRules gives the note at path the title, date and links that its owner
// would, where a page of documentation is taken as it stands.
func (n *Note) ApplyVaultRules(path string, inVault bool) {
	// A heading further down names a part, and {{title}} is a template's.
	titled := n.Name != "" || len(n.Sections) > 0 && (n.Sections[0].Heading != "" || isOnlyMarkup(n.Sections[0].Text))
	if inVault || !titled || strings.Contains(n.Title, "{{") {
		n.Title = nameOf(path)
	}
	// The date in a note's name survives a sync or a copy, unlike the file's time.
	if n.Created.IsZero() {
		n.Created = dateInName(Stem(path))
	}
	// A clipping's body is a stranger's text, with links that were never opened.
	if page := text.Links(n.Source); len(page) > 0 && n.isClipping(path) {
		n.Links = slices.DeleteFunc(n.Links, func(l Link) bool { return l.Canonical != page[0].Canonical })
	}
}

func (n *Note) isClipping(path string) bool {
	_, published := n.Front["published"]
	return published || strings.Contains(strings.ToLower("/"+path), "/clippings/") ||
		slices.ContainsFunc(n.Tags, func(tag string) bool { return strings.EqualFold(strings.TrimPrefix(tag, "#"), "clippings") })
}

// isOnlyMarkup reports whether text may stand before a page's title: an overline, the
// directives of reStructuredText, the attributes and comments of AsciiDoc, or an HTML tag.
func isOnlyMarkup(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isMarkup := slices.ContainsFunc([]string{".. ", ":", "//", "<", "[#"}, func(start string) bool { return strings.HasPrefix(line, start) })
		if line != "" && !isMarkup && !isRule(line, adornments) {
			return false
		}
	}
	return true
}
