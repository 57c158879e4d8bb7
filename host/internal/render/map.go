package render

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// OpenMap starts the map, which is a block of its own with its own budget.
const OpenMap = "=== brainspike (map) ==="

const (
	// countShare is the most of a map's budget that goes to counts of pages.
	countShare = 0.12
	// maxPageName keeps a sentence that poses as a file's name out of the map.
	maxPageName = 100
	mapHeading  = "The pages of this project, by file name:"
)

// Map lists a project's pages by name, a folder on each line, in at most budget
// bytes beside its heading and closing. It also returns the paths that it names.
// Where not all fit, it takes those that give the most chance for their bytes, and
// gives the other folders as counts.
func Map(pages []crumb.Page, p project.Project, budget int) (block string, named map[string]bool) {
	m := newPageMap(pages, p)
	m.fill(budget, true)
	var counts []mapLine
	if len(m.named) < len(pages) {
		m = newPageMap(pages, p)
		m.fill(budget-int(countShare*float64(budget)), true)
		counts = m.counts(budget - m.size)
		for _, line := range counts {
			m.size += len(line.text) + 1
		}
		m.fill(budget, false)
	}
	lines := slices.DeleteFunc(counts, func(line mapLine) bool { return m.folders[line.dir].complete() })
	for dir, f := range m.folders {
		if len(f.names) > 0 {
			slices.Sort(f.names)
			lines = append(lines, mapLine{dir: dir, text: f.label + ": " + strings.Join(f.names, ", "), order: math.Inf(1)})
		}
	}
	if len(lines) == 0 {
		return "", nil
	}
	slices.SortFunc(lines, func(a, b mapLine) int { return cmp.Or(cmp.Compare(a.dir, b.dir), cmp.Compare(b.order, a.order)) })
	list := []string{OpenMap, mapHeading}
	for _, line := range lines {
		list = append(list, line.text)
	}
	return strings.Join(append(list, "", readFirst, Close), "\n"), m.named
}

// pageMap is a map while its pages are being chosen.
type pageMap struct {
	project project.Project
	// pages has those first that give the most chance for their bytes.
	pages   []crumb.Page
	folders map[string]*mapFolder
	named   map[string]bool
	size    int
}

type mapFolder struct {
	label string
	pages int
	names []string
}

func (f *mapFolder) complete() bool { return f != nil && len(f.names) == f.pages }

// mapLine is one line of the map. Of two for one folder, the higher order is first.
type mapLine struct {
	dir, text string
	order     float64
}

func newPageMap(pages []crumb.Page, p project.Project) *pageMap {
	m := &pageMap{project: p, folders: map[string]*mapFolder{}, named: map[string]bool{}}
	listed := map[string]int{}
	for _, page := range pages {
		dir := filepath.Dir(page.Location)
		if m.folders[dir] == nil {
			m.folders[dir] = &mapFolder{label: m.label(dir)}
		}
		listed[dir]++
		m.folders[dir].pages = max(m.folders[dir].pages, listed[dir], page.FolderPages)
	}
	// A few pages of a folder share the cost of its label.
	const sharing = 4
	worth := func(page crumb.Page) float64 {
		f := m.folders[filepath.Dir(page.Location)]
		return page.Chance / float64(len(filepath.Base(page.Location))+len(", ")+len(f.label)/min(f.pages, sharing))
	}
	m.pages = slices.SortedStableFunc(slices.Values(pages), func(a, b crumb.Page) int { return cmp.Compare(worth(b), worth(a)) })
	return m
}

// label is a folder's path from the working directory, as a crumb would give it.
func (m *pageMap) label(dir string) string {
	return escapeName(Location(crumb.Crumb{Location: dir}, m.project)) + "/"
}

// escapeName also quotes a name that could pass for two.
func escapeName(name string) string {
	if escaped := escapePath(name); escaped != name || !strings.Contains(name, ", ") {
		return escaped
	}
	return strconv.Quote(name)
}

// fill names more pages while they fit.
func (m *pageMap) fill(budget int, openFolders bool) {
	for _, page := range m.pages {
		f := m.folders[filepath.Dir(page.Location)]
		name := escapeName(filepath.Base(page.Location))
		cost := len(name) + len(", ")
		if len(f.names) == 0 {
			cost += len(f.label) + len("\n")
		}
		if !m.named[page.Location] && m.size+cost <= budget && len(name) <= maxPageName && (openFolders || len(f.names) > 0) {
			f.names = append(f.names, name)
			m.named[page.Location] = true
			m.size += cost
		}
	}
}

// counts gives the lines for the folders that are not named in full, as many as fit.
// Folders below which nothing is named share one line, for the nearest folder that
// holds them all.
func (m *pageMap) counts(budget int) []mapLine {
	hasNames := map[string]bool{m.project.Root: true}
	for path := range m.named {
		for dir := filepath.Dir(path); !hasNames[dir] && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			hasNames[dir] = true
		}
	}
	type group struct {
		dir   string
		pages int
	}
	groups := map[string]group{}
	for dir, f := range m.folders {
		if f.complete() {
			continue
		}
		top := dir
		for !hasNames[top] && !hasNames[filepath.Dir(top)] && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
		g := groups[top]
		g.dir = cmp.Or(g.dir, dir)
		for !paths.Within(g.dir, dir) {
			g.dir = filepath.Dir(g.dir)
		}
		g.pages += f.pages
		groups[top] = g
	}
	var lines []mapLine
	for _, g := range groups {
		lines = append(lines, mapLine{g.dir, fmt.Sprintf("%s (%s)", m.label(g.dir), Count(g.pages, "page", "pages")), float64(g.pages)})
	}
	slices.SortFunc(lines, func(a, b mapLine) int { return cmp.Or(cmp.Compare(b.order, a.order), cmp.Compare(a.dir, b.dir)) })
	var fitting []mapLine
	for _, line := range lines {
		if len(line.text) < budget {
			fitting = append(fitting, line)
			budget -= len(line.text) + 1
		}
	}
	return fitting
}
