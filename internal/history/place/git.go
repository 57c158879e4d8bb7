package place

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/internal/stamp"
	"github.com/brainspike/brainspike/internal/statefile"
)

// gitFolder is the one that a project's worktrees share, or empty outside git.
func gitFolder(key string) string {
	if p := project.Find(key); p.GitDir != "" && p.Root == key {
		return p.GitDir
	}
	if paths.Exists(filepath.Join(key, "HEAD")) && paths.Exists(filepath.Join(key, "objects")) {
		return key // a bare repository
	}
	return ""
}

// WorktreesFolder changes when a linked worktree is added or removed. It is empty outside git.
func WorktreesFolder(key string) string {
	if git := gitFolder(key); git != "" {
		return filepath.Join(git, "worktrees")
	}
	return ""
}

// worktrees gives the top of each linked worktree.
func worktrees(key, git string) (roots []string) {
	if git == "" {
		return nil
	}
	linked, _ := os.ReadDir(filepath.Join(git, "worktrees")) // most projects have none
	for _, e := range linked {
		dir := filepath.Join(git, "worktrees", e.Name())
		dotGit := firstLine(filepath.Join(dir, "gitdir"))
		if !filepath.IsAbs(dotGit) {
			dotGit = filepath.Join(dir, dotGit)
		}
		// An unpacked archive could name any folder, so the worktree must agree.
		if p := project.Find(filepath.Dir(dotGit)); p.Key() == key {
			roots = append(roots, p.Root)
		}
	}
	return roots
}

// Marks tell one checkout from all others, even from another clone of the same repository.
// Its first commit would not do: two clients' projects may start from one template.
func Marks(key string) []string { return marks(key, gitFolder(key)) }

func marks(key, git string) (all []string) {
	// A folder keeps these when it is moved within a file system.
	dir := cmp.Or(git, key)
	if info, err := os.Stat(dir); err == nil && !stamp.Born(dir).IsZero() {
		all = append(all, statefile.Digest(fmt.Sprint(stamp.Inode(info), stamp.Born(dir).UnixNano())))
	}
	if git == "" {
		return all
	}
	// git writes these two when it creates a repository, and any move keeps them.
	created := firstLine(filepath.Join(git, "logs", "HEAD"))
	if info, err := os.Stat(filepath.Join(git, "description")); err == nil && created != "" {
		all = append(all, statefile.Digest(created, fmt.Sprint(info.ModTime().UnixNano())))
	}
	return all
}

func firstLine(path string) string {
	data, _ := regular.Head(path, 4096) // a missing file has none
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

// Remote names the repository that the project calls origin, in the form of [Repository].
// It is empty if there is none.
func (p Place) Remote() string {
	if !p.InGit {
		return ""
	}
	config, _ := regular.Head(filepath.Join(gitFolder(p.Key), "config"), 64<<10) // without it there is no remote
	_, section, _ := strings.Cut(string(config), `[remote "origin"]`)
	section, _, _ = strings.Cut(section, "\n[")
	for line := range strings.Lines(section) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "url" {
			return Repository(strings.TrimSpace(value))
		}
	}
	return ""
}

// Repository gives the spelling that a remote's HTTPS and SSH addresses share.
func Repository(url string) string {
	if _, rest, found := strings.Cut(url, "://"); found {
		url = rest
	}
	url = url[strings.LastIndex(url, "@")+1:]
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(strings.Replace(url, ":", "/", 1), "/"), ".git"))
}
