package view

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/project"
)

// otherProjects comes before a project's id in the paths of its pages. The project in which
// the command was run needs neither.
const otherProjects = "/in/"

// projectLink is a project of which something is kept.
type projectLink struct {
	Key, Name string
	// Base is the path that its pages begin with.
	Base string
}

// chooseProject takes the project from the address. It sets one even when it fails, since
// the page for an error has a menu too.
func (r *request) chooseProject() error {
	here, root := r.site.here.Key(), r.site.root()
	keys, err := r.archive.KeptProjects()
	debuglog.Dropped("list the projects", err) // the pages that need the archive report it
	keys = append(keys, lessons.Projects()...)
	slices.SortFunc(keys, func(a, b string) int {
		return cmp.Or(strings.Compare(strings.ToLower(filepath.Base(a)), strings.ToLower(filepath.Base(b))), strings.Compare(a, b))
	})
	r.projects = []projectLink{{here, filepath.Base(here), root}}
	for _, key := range slices.Compact(keys) {
		if key != here && key != "" {
			r.projects = append(r.projects, projectLink{key, filepath.Base(key), root + otherProjects + archive.NewID(key)})
		}
	}
	nameApart(r.projects)
	r.project = r.projects[0]
	id := r.PathValue("project")
	if id == "" {
		return nil
	}
	i := slices.IndexFunc(r.projects, func(p projectLink) bool { return archive.NewID(p.Key) == id })
	if i < 0 {
		return &problem{http.StatusNotFound, "Nothing of that project is kept", "Choose another under Projects."}
	}
	r.project = r.projects[i]
	return nil
}

// nameApart adds the parent folder to each name that several projects have.
func nameApart(projects []projectLink) {
	uses := map[string]int{}
	for _, p := range projects {
		uses[p.Name]++
	}
	for i, p := range projects {
		if uses[p.Name] > 1 {
			projects[i].Name = filepath.Join(filepath.Base(filepath.Dir(p.Key)), p.Name)
		}
	}
}

// checkout is the project on disk, which may be gone.
func (r *request) checkout() project.Project {
	key := r.project.Key
	if key == r.site.here.Key() {
		return r.site.here
	}
	// Of a folder that is gone, Find would give a repository above it.
	if p := project.Find(key); p.Key() == key {
		return p
	}
	return project.Project{Cwd: key, Root: key, Main: key}
}

type projectRow struct {
	projectLink
	archive.Summary
}

func (r *request) listProjects() error {
	summaries, err := r.archive.Projects()
	if err != nil {
		return err
	}
	byKey := map[string]archive.Summary{}
	for _, s := range summaries {
		byKey[s.Project] = s
	}
	var rows []projectRow
	for _, p := range r.projects {
		rows = append(rows, projectRow{p, byKey[p.Key]})
	}
	slices.SortStableFunc(rows, func(a, b projectRow) int { return b.Newest.Compare(a.Newest) })
	return r.show(page{template: "projects", Title: "Projects", Section: "projects", Data: rows})
}
