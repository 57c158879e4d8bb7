package conversations

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/exclude"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/sdk"
)

// finder serves all of a resident's projects.
var finder transcripts.Finder

func list(s sdk.Scope) transcripts.Listing { return finder.List(projectOf(s)) }

// projectOf chooses the conversations that began in the project, a subfolder or a worktree.
func projectOf(s sdk.Scope) transcripts.Project {
	return transcripts.Project{
		Roots:  worktrees(s.MainRoot),
		Holds:  func(folder string) bool { return holds(s, folder) },
		Adopts: s.AllowsFolder,
	}
}

func holds(s sdk.Scope, folder string) bool {
	p := project.Find(folder)
	for !project.Same(p.Main, s.MainRoot) {
		parent, isSubmodule := p.Superproject()
		if !isSubmodule {
			return false
		}
		p = parent
	}
	// A folder that is gone may have been another project's clone inside this one.
	excluded := exclude.Parse(s.ExcludeProjects)
	return exists(folder) || !excluded.Folder(folder) || excluded.Folder(s.MainRoot)
}

// worktreesFolder changes when a linked worktree is added or removed.
func worktreesFolder(main string) string { return filepath.Join(main, ".git", "worktrees") }

// worktrees gives the top of the main checkout, and of each linked worktree.
func worktrees(main string) []string {
	roots := []string{main}
	linked, _ := os.ReadDir(worktreesFolder(main)) // most projects have none
	for _, e := range linked {
		dir := filepath.Join(worktreesFolder(main), e.Name())
		pointer, _ := regular.Head(filepath.Join(dir, "gitdir"), 4096) // a broken one names no worktree
		dotGit := strings.TrimSpace(string(pointer))
		if !filepath.IsAbs(dotGit) {
			dotGit = filepath.Join(dir, dotGit)
		}
		// An unpacked archive could name any folder, so the worktree must agree.
		if p := project.Find(filepath.Dir(dotGit)); p.Main == main && p.Root != main {
			roots = append(roots, p.Root)
		}
	}
	return roots
}

// fromTop gives a file's path from the top of its worktree, so that an edit in one worktree
// is found from another. It is empty for a file outside the project.
func fromTop(roots []string, path string) string {
	for _, spelling := range []string{filepath.Clean(path), project.Resolve(path)} {
		top := ""
		for _, root := range roots {
			if paths.Within(root, spelling) && len(root) > len(top) {
				top = root
			}
		}
		if top == "" {
			continue
		}
		relative := strings.TrimPrefix(spelling[len(top):], "/")
		// Claude Code makes worktrees here, and removes them when the work is done.
		if inWorktree, found := strings.CutPrefix(relative, ".claude/worktrees/"); found {
			_, relative, _ = strings.Cut(inWorktree, "/")
		}
		return relative
	}
	return ""
}
