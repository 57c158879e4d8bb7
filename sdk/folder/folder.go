// Package folder answers queries from folders of pages in Markdown, AsciiDoc,
// reStructuredText or plain text, which it keeps fresh in an index.
//
//	f := folder.Folder{CacheDir: q.CacheDir, ID: "v1", Roots: []string{dir}, Within: q.Root}
//	return f.Answer(ctx, q, folder.View{})
package folder

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/engine/vault"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// Folder is a set of folders with one index. It is cheap to make for each request.
type Folder struct {
	// CacheDir is the scope's. It may be empty.
	CacheDir string
	// ID holds whatever Skip and Edit depend on, and a version to raise when
	// their code changes: an open index keeps the functions that it was opened with.
	ID string
	// Roots are absolute paths of folders, or of single files. They need not exist.
	Roots []string
	// Configured says that the user chose the Roots, so Health warns of one with no page.
	Configured bool
	// Shared keeps one index for all Folders that differ only in Roots, as the packages
	// of a monorepo do. Each finds just the files of its own roots. An item's Group is
	// then its root.
	Shared bool
	// Within, if set, is an untrusted repository's folder with symlinks resolved.
	// A path below it is read only if it also resolves below it. Other symlinks may
	// lead anywhere.
	Within string
	// GitIgnore leaves out what git ignores in the worktree at Within, unless that
	// is a whole root.
	GitIgnore bool
	// DotFolders lets the walk enter folders whose names start with a dot, but for .git.
	DotFolders bool
	// MaxEntries, if set, keeps the walk from going deeper once it has seen that
	// many files and folders.
	MaxEntries int
	// SkipCheckout leaves out a folder that is a git worktree of its own.
	SkipCheckout func(dir File) bool
	// Skip leaves out a file, or a folder and all below it. It is not asked about
	// roots, nor about dot files, node_modules and files that are no pages.
	Skip func(f File, isDir bool) bool
	// Personal reads the files as someone's own notes. It heeds what an Obsidian vault
	// excludes, takes titles and dates from file names where a note's owner would,
	// and leaves out the links inside clipped web pages.
	Personal bool
	// Edit may change the item made from a file: its Title, Group, Time, Meta and
	// so on, but not its Key, which is the file's path. False leaves the file out.
	Edit func(p Page, item *index.Item) bool

	// vaults holds each root's vault, if Personal is set.
	vaults map[string]*vault.Vault
}

// Page is a file with what its front matter says.
type Page struct {
	File
	// Name is the front matter's title or name.
	Name          string
	Aliases, Tags []string
	Private       bool
}

// File is a file or folder under a root.
type File struct {
	Root string
	// Path is absolute and starts with Root, so symlinks are not resolved.
	Path string
}

// Rel is the path below the root, or the name of a root that is a file.
func (f File) Rel() string {
	if f.Path == f.Root {
		return filepath.Base(f.Path)
	}
	return strings.TrimPrefix(f.Path[len(f.Root):], "/")
}

// View is one query's say in the answer. Before its Crumb is called, Location is
// set to the file's path, and Time too for a link or a literal match.
type View = index.View

// Answer serves Search, Literal and Brief as [index.Layer.Answer] does, and
// finds literal text by reading the files. A page that says it is superseded or
// deprecated, or that is an exported chat, is labelled so and ranks below the others.
func (f Folder) Answer(ctx context.Context, q sdk.Query, v View) (sdk.Result, error) {
	f = f.withVaults()
	// A block needs only one copy of a page, but whoever searches may want them all.
	v.WholeFamilies = q.Event == ""
	if q.Mode == sdk.Literal && len(q.Links) == 0 {
		return f.literal(ctx, q.Text, f.view(q, v))
	}
	return f.answerCurrentFirst(ctx, q, v)
}

// view wraps a probe's view, to finish each crumb and to hide the facts in Meta.
func (f Folder) view(q sdk.Query, own View) View {
	v := own
	if own.Skip != nil {
		v.Skip = func(h index.Hit) bool {
			_, h.Meta = cutFacts(h.Meta)
			return own.Skip(h)
		}
	}
	excerpts := 0
	current := 0
	v.Crumb = func(h index.Hit, c *sdk.Crumb) bool {
		var known facts
		known, h.Meta = cutFacts(h.Meta)
		if known.Skipped != "" || q.Mode == sdk.Brief && known.Status.Word == chatStatus {
			return false
		}
		// The best come first, and the rest would cost a system call each, only to be cut.
		isPastLimit := current > 0 && current == q.Limit && c.Score != nil
		if isPastLimit && q.Mode == sdk.Search && q.Event != "" {
			return false
		}
		if _, err := os.Stat(h.Key); err != nil {
			return false // the index has yet to learn that the file is gone
		}
		c.Location = h.Key
		c.Title = f.qualifiedTitle(h)
		if known.Status.Word != "" {
			c.Labels = append(c.Labels, known.Status.Word)
		}
		if c.Score == nil {
			c.Time = h.Time
		}
		if (q.Explain || q.Mode == sdk.Literal) && c.Excerpt == "" && excerpts < q.Limit {
			c.Excerpt = f.line(h.Key, c.Line)
			excerpts++
		}
		if own.Crumb != nil && !own.Crumb(h, c) {
			return false
		}
		if c.Score != nil && known.Status.Word == "" {
			current++
		}
		return true
	}
	return v
}

// qualifiedTitle adds the file's or the folder's name to a title that says too little.
// Those names are searched anyway, so the index keeps the page's own title.
func (f Folder) qualifiedTitle(h index.Hit) string {
	rel := filepath.Base(h.Key)
	if root := f.rootOf(h.Key); root != "" {
		rel = strings.TrimPrefix(h.Key, filepath.Dir(root)+"/")
	}
	return markdown.QualifiedTitle(h.Title, rel)
}

// rootOf gives the first root that holds path, or "".
func (f Folder) rootOf(path string) string {
	for _, root := range f.Roots {
		if root = filepath.Clean(root); paths.Within(root, path) {
			return root
		}
	}
	return ""
}

func (f Folder) withVaults() Folder {
	if f.Personal {
		f.vaults = map[string]*vault.Vault{}
		for _, root := range f.Roots {
			f.vaults[root] = vault.Find(root)
		}
	}
	return f
}

// Within reports whether the clean, absolute path is dir or lies below it.
func Within(dir, path string) bool { return paths.Within(dir, path) }
