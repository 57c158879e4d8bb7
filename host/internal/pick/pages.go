package pick

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/paths"
)

// Pages joins the pages that the layers offer for the map, the likeliest first. It
// leaves out personal notes, boilerplate, muted pages, and whatever lies outside the project.
func Pages(answers []crumb.Answer, root string, muted Muted) []crumb.Page {
	var pages []crumb.Page
	hidden := map[string]bool{}
	hiddenIn := map[string]int{}
	for _, a := range answers {
		for _, page := range a.Pages {
			page.Key = cmp.Or(page.Key, page.Location)
			page.Location = filepath.Clean(page.Location)
			if !(page.Chance > 0) || isClientRule(strings.TrimPrefix(page.Location, root)) { // NaN too
				page.Chance = 0
			}
			switch {
			case a.Personal, isBoilerplate(strings.TrimPrefix(page.Location, root)), page.Location == root, !paths.Within(root, page.Location), hidden[page.Location]:
			case muted != nil && muted(page.Probe, page.Key, page.Location):
				hidden[page.Location] = true
				hiddenIn[filepath.Dir(page.Location)]++
			default:
				pages = append(pages, page)
			}
		}
	}
	slices.SortStableFunc(pages, func(a, b crumb.Page) int { return cmp.Compare(b.Chance, a.Chance) })
	var distinct []crumb.Page
	for _, page := range pages {
		if !hidden[page.Location] {
			hidden[page.Location] = true
			page.FolderPages -= hiddenIn[filepath.Dir(page.Location)]
			distinct = append(distinct, page)
		}
	}
	return distinct
}

// isBoilerplate is true of a code host's forms, whose names tell an agent nothing of the project.
func isBoilerplate(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc([]string{"/issue_template", "/pull_request_template", "/code_of_conduct."}, func(name string) bool { return strings.Contains(path, name) })
}

// isClientRule is true of a rule that a client's plugin applies by itself. Such pages are seldom
// needed, so they are the first to go when the map is short of room.
func isClientRule(path string) bool {
	return strings.HasPrefix(path, "/.claude/") && strings.HasSuffix(path, ".local.md")
}
