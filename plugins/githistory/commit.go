package githistory

import (
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk/index"
	"github.com/brainspike/brainspike/sdk/text"
)

const (
	// keyLength is that of a crumb's short hash, and minHashLength that of git's shortest.
	keyLength     = 10
	minHashLength = 7
	// A commit is stored as if it linked to this prefix and the start of its hash.
	hashLink = "commit:"
	// handoffFolder holds the notes that `brainspike repo` commits at the end of a conversation.
	handoffFolder = ".workstate/"
	// minExplanation is the size in bytes from which a body counts as one.
	minExplanation = 20
)

type commit struct {
	hash, author, subject, body string
	// time is the author's date, which a rebase keeps.
	time    time.Time
	isMerge bool
	// files holds the first maxListedFiles paths. changed counts all, and handoffs those
	// in handoffFolder.
	files             []string
	changed, handoffs int
}

func (c *commit) addFile(path string) {
	c.changed++
	if strings.HasPrefix(path, handoffFolder) {
		c.handoffs++
	}
	if len(c.files) < maxListedFiles {
		c.files = append(c.files, path)
	}
}

// isHistory is false for a commit that has no message of its own, or is only a handoff.
func (c commit) isHistory() bool {
	return c.title() != "" && (c.changed == 0 || c.handoffs < c.changed)
}

// title is the subject, unless that is the stock one of a merge. GitHub and GitLab then
// start the body with the request's title, and git lists conflicts or the merged commits.
func (c commit) title() string {
	if !c.isMerge || !strings.HasPrefix(c.subject, "Merge ") {
		return c.subject
	}
	first, _, _ := strings.Cut(c.body, "\n")
	isListing := strings.HasPrefix(first, "# ") || first == "Conflicts:" || strings.HasPrefix(first, "* ") && strings.Contains(first, ":")
	if isListing || isTrailer(first) {
		return ""
	}
	return strings.TrimSpace(first)
}

func (c commit) key() string { return c.hash[:keyLength] }

func (c commit) item() index.Item {
	explanation := c.explanation()
	item := index.Item{
		Key: c.key(), Title: c.title(), Time: c.time, Family: strings.ToLower(c.title()),
		Sections: []index.Section{{Text: explanation}},
		Links:    append(history.FileLinks(c.files), index.Link{Canonical: hashLink + c.hash[:minHashLength]}),
		Meta:     c.meta(),
	}
	if item.Title != c.subject {
		item.Description = c.subject
	}
	if c.changed <= history.MaxFiles {
		item.Path = strings.Join(c.files, " ")
	}
	item.Links = append(item.Links, history.KeyLinks(c.subject)...)
	if !c.isByBot() {
		item.Links = append(item.Links, history.KeyLinks(c.body)...)
	}
	for _, link := range text.Links(c.subject + "\n" + c.body) {
		item.Links = append(item.Links, index.Link{Canonical: link.Canonical})
	}
	return item
}

func hashOf(h index.Hit) string {
	hash, _, _ := strings.Cut(h.Meta, " ")
	return hash
}

// meta is the hash, and then the commit's reason if it gives one. The index keeps it, so
// that a prompt starts no git.
func (c commit) meta() string {
	const most = 2000
	explanation := c.explanation()
	if len(explanation) < minExplanation {
		return c.hash
	}
	// The cut comes after a word, and far behind what is quoted, so no half of a secret is kept.
	return c.hash + " " + history.PassageOf(redact.Mask(archive.Cut(explanation, most))).From(0)
}

func reasonOf(h index.Hit) string {
	_, reason, _ := strings.Cut(h.Meta, " ")
	return reason
}

// explains is true of a revert too, whose subject says enough.
func explains(h index.Hit) bool {
	return strings.Contains(h.Meta, " ") || strings.HasPrefix(h.Title, "Revert ")
}

func (c commit) isByBot() bool {
	return slices.ContainsFunc([]string{"dependabot[bot]", "renovate[bot]"}, func(bot string) bool {
		return c.author == bot || strings.Contains(c.body, "Signed-off-by: "+bot)
	})
}

// explanation is what the body adds to the subject. A dependency bot's body is another
// project's release notes.
func (c commit) explanation() string {
	if c.isByBot() {
		return ""
	}
	var kept strings.Builder
	for line := range strings.Lines(c.body) {
		content := strings.Trim(line, " \t\n*-")
		if content != "" && content != c.title() && !isTrailer(content) {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

// isTrailer reports whether a line is one that tools add to a message.
func isTrailer(line string) bool {
	line = strings.ToLower(strings.TrimPrefix(line, "🤖 "))
	if strings.HasPrefix(line, "generated with ") || strings.HasPrefix(line, "(cherry picked from ") {
		return true
	}
	words := strings.Fields(line)
	if len(words) < 2 {
		return false
	}
	key, hasColon := strings.CutSuffix(words[0], ":")
	isReference := slices.Contains([]string{"close", "closes", "fix", "fixes", "ref", "refs", "resolves", "see"}, key)
	if len(words) == 2 {
		return isReference || hasColon && strings.Contains(key, "-")
	}
	return hasColon && (strings.HasSuffix(key, "-by") || strings.HasSuffix(key, "-with"))
}
