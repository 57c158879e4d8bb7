package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/stamp"
)

// entry is a file or folder that a walk met.
type entry struct {
	File
	info fs.FileInfo
}

// tree is one walk, and what it found.
type tree struct {
	Folder
	enter    func(dir File)
	resolved []string // the roots, symlinks resolved
	visited  map[identity]bool
	// ignored is what git ignores. It is nil if git was not asked, or failed.
	ignored map[string]bool
	// known holds files and folders that the walk passes over.
	known map[string]bool
	// The walk goes no deeper once it has seen more than limit entries.
	seen, limit int
	// The walk ends when it has maxFiles files.
	maxFiles int

	files, dirs, ignoreFiles []entry
	// pageless holds the folders for which enter was not called.
	pageless []entry
	// unwatched holds the state of each root and symlink, since a watch on a
	// folder does not report what becomes of them.
	unwatched map[string]string
	// evicted holds files whose contents are in the cloud alone, and failed the paths
	// that could not be looked at for the moment.
	evicted, failed []string
	problems        []error
	gitErr          error
}

type identity struct{ device, inode uint64 }

func identify(info fs.FileInfo) identity {
	st := info.Sys().(*syscall.Stat_t)
	return identity{uint64(st.Dev), st.Ino} //nolint:unconvert // Dev is an int32 on macOS
}

func isHardLinked(e entry) bool { return e.info.Sys().(*syscall.Stat_t).Nlink > 1 }

func (f Folder) newTree() *tree {
	t := &tree{Folder: f, visited: map[identity]bool{}, unwatched: map[string]string{}, limit: cmp.Or(f.MaxEntries, math.MaxInt), maxFiles: math.MaxInt}
	for _, root := range f.Roots {
		if resolved, err := filepath.EvalSymlinks(root); err == nil {
			t.resolved = append(t.resolved, resolved)
		}
	}
	return t
}

// walk lists the files. It calls enter, if set, before it reads a folder that is worth a watch.
func (f Folder) walk(enter func(dir File)) *tree {
	t := f.newTree()
	t.enter = enter
	t.askGit()
	t.visitRoots()
	if t.seen > t.limit {
		t.problems = append(t.problems, fmt.Errorf("the deeper folders of %s, which holds over %d files and folders", f.Roots[0], t.limit))
	}
	if len(t.evicted) > 0 {
		t.problems = append(t.problems, fmt.Errorf("files that are in the cloud and not on this disk: %d, such as %s", len(t.evicted), t.evicted[0]))
	}
	return t
}

func (t *tree) askGit() {
	if !t.GitIgnore {
		return
	}
	for _, path := range t.outerIgnoreFiles() {
		t.unwatched[path] = state(path)
	}
	t.ignored, t.gitErr = ignoredEvenIfRefused(t.Within)
}

func (t *tree) visitRoots() {
	for _, root := range t.Roots {
		root = filepath.Clean(root)
		t.unwatched[root] = state(root)
		if _, ok := t.resolve(root); ok {
			t.visit(File{Root: root, Path: root})
		}
	}
}

// visit takes a file, or a folder and all below it. It goes level by level, so a
// walk that meets its limit has the files nearest to the top.
func (t *tree) visit(start File) {
	for queue := []File{start}; len(queue) > 0 && len(t.files) < t.maxFiles; queue = queue[1:] {
		file := queue[0]
		info, err := os.Stat(file.Path)
		switch {
		case err != nil:
			t.note(file.Path, err)
		case t.isIgnoreFile(file.Path):
			t.ignoreFiles = append(t.ignoreFiles, entry{file, info})
		case file.Path != file.Root && !t.wants(file, info.IsDir()):
		case file.Path == file.Root && slices.ContainsFunc(t.files, func(e entry) bool { return e.Path == file.Path }):
		case info.Mode().IsRegular() && isEvicted(info):
			t.evicted = append(t.evicted, file.Path)
		case info.Mode().IsRegular():
			t.files = append(t.files, entry{file, info})
		case info.IsDir() && !t.visited[identify(info)] && t.seen <= t.limit:
			queue = append(queue, t.visitDir(entry{file, info})...)
		}
	}
}

// visitDir takes a folder, unless it is a checkout to skip, and gives its entries.
func (t *tree) visitDir(dir entry) []File {
	if t.isCheckout(dir.File) {
		if t.SkipCheckout != nil && t.SkipCheckout(dir.File) {
			return nil
		}
		if t.ignored != nil {
			// git says nothing of what a submodule ignores, unless it is asked there.
			ignored, err := ignoredEvenIfRefused(dir.Path)
			maps.Copy(t.ignored, ignored)
			t.gitErr = cmp.Or(t.gitErr, err)
		}
	}
	t.visited[identify(dir.info)] = true
	t.dirs = append(t.dirs, dir)
	return t.list(dir)
}

// list gives the entries of a folder that may be worth a visit.
func (t *tree) list(dir entry) (found []File) {
	children, err := t.enterAndRead(dir)
	t.note(dir.Path, err)
	t.seen += len(children)
	for _, child := range children {
		isLink := child.Type()&fs.ModeSymlink != 0
		if !isLink && !child.IsDir() && !markdown.IsNote(child.Name()) && !t.isIgnoreFile(child.Name()) {
			continue
		}
		file := File{Root: dir.Root, Path: filepath.Join(dir.Path, child.Name())}
		if !t.ignored[file.Path] && !t.known[file.Path] && (!isLink || t.follows(file)) {
			found = append(found, file)
		}
	}
	return found
}

// enterAndRead calls enter before it reads a folder, so that a watcher misses no change.
// Most folders of a large repository hold only code, and are not worth a watch.
func (t *tree) enterAndRead(dir entry) ([]fs.DirEntry, error) {
	if t.enter == nil {
		return os.ReadDir(dir.Path)
	}
	if len(t.dirs) > alwaysWatched {
		children, err := os.ReadDir(dir.Path)
		if !slices.ContainsFunc(children, func(child fs.DirEntry) bool { return t.matters(dir.File, child) }) {
			t.pageless = append(t.pageless, dir)
			return children, err
		}
	}
	t.enter(dir.File)
	return os.ReadDir(dir.Path)
}

// matters reports whether an edit of a folder's entry could change the index.
func (t *tree) matters(dir File, child fs.DirEntry) bool {
	if !markdown.IsNote(child.Name()) {
		return t.isIgnoreFile(child.Name())
	}
	return t.wants(File{Root: dir.Root, Path: filepath.Join(dir.Path, child.Name())}, false)
}

// isCheckout reports whether a folder below a root is a git worktree of its own, if
// that matters.
func (f Folder) isCheckout(dir File) bool {
	if f.SkipCheckout == nil && !f.GitIgnore || dir.Path == dir.Root {
		return false
	}
	_, err := os.Lstat(filepath.Join(dir.Path, ".git"))
	return err == nil
}

// follows reports whether to visit a symlink. It does not where the walk meets
// the target under its own name, or where git ignores the target.
func (t *tree) follows(link File) bool {
	if !t.wants(link, true) && !t.wants(link, false) {
		return false
	}
	if info, err := os.Stat(link.Path); err == nil && !t.wants(link, info.IsDir()) {
		return false
	}
	t.unwatched[link.Path] = state(link.Path)
	target, ok := t.resolve(link.Path)
	return ok && !slices.ContainsFunc(t.resolved, func(root string) bool { return t.reaches(root, target) })
}

// reaches reports whether a walk from root would come to path.
func (t *tree) reaches(root, path string) bool {
	if !paths.Within(root, path) {
		return false
	}
	info, err := os.Stat(path)
	for isDir := err == nil && info.IsDir(); path != root; path, isDir = filepath.Dir(path), true {
		if !t.wants(File{Root: root, Path: path}, isDir) {
			return false
		}
	}
	return true
}

func (t *tree) note(path string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.problems = append(t.problems, err)
	}
	if isTransient(err) {
		t.failed = append(t.failed, path)
	}
}

// failedAbove reports whether the walk may have missed path through a failure.
func (t *tree) failedAbove(path string) bool {
	return slices.ContainsFunc(t.failed, func(failed string) bool { return paths.Within(failed, path) })
}

// resolve follows symlinks, and reports whether the result may be read.
func (f Folder) resolve(path string) (string, bool) {
	target, err := filepath.EvalSymlinks(path)
	return target, err == nil && (!paths.Within(f.Within, path) || target == path || project.Contains(f.Within, target))
}

func (f Folder) wants(file File, isDir bool) bool {
	name := filepath.Base(file.Path)
	entersDotFolder := f.DotFolders && isDir && name != "node_modules" && !strings.EqualFold(name, ".git")
	if markdown.IsPassedOver(name) && !entersDotFolder || !isDir && !markdown.IsNote(name) {
		return false
	}
	if markdown.IsBackup(file.Path) || f.Personal && f.vaults[file.Root].Ignores(file.Path, isDir) {
		return false
	}
	return f.Skip == nil || !f.Skip(file, isDir)
}

// state changes when path comes to name another folder, or a changed file.
func state(path string) string {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return fmt.Sprint(identify(info), info.Mode())
	}
	return stamp.Of(info)
}

// Survey looks for a first file, without asking git. If it finds none, it returns
// the folders that it looked in.
func (f Folder) Survey() (found bool, dirs []string) {
	t := f.withVaults().newTree()
	t.enter = func(File) {
		if len(t.files) > 0 {
			t.limit = 0
		}
	}
	t.visitRoots()
	for _, dir := range t.dirs {
		dirs = append(dirs, dir.Path)
	}
	return len(t.files) > 0, dirs
}
