package githistory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/internal/safegit"
	"github.com/brainspike/brainspike/internal/stamp"
)

// repository is one worktree of a git repository. It runs only plumbing commands that
// never look into a file, so no setting of a clone can change their output or start a program.
type repository struct {
	root string
	// gitDir holds the worktree's HEAD, and commonDir the branches and objects.
	gitDir, commonDir string
}

var errNoRepository = errors.New("not a git repository")

// openRepository reads git's files itself, and starts no process.
func openRepository(root string) (repository, error) {
	p := project.Find(root)
	if p.GitDir == "" || p.Root != root {
		return repository{}, errNoRepository
	}
	r := repository{root: root, gitDir: project.Resolve(p.GitDir)}
	common := readPointer(filepath.Join(r.gitDir, "commondir"))
	if !filepath.IsAbs(common) {
		common = filepath.Join(r.gitDir, common)
	}
	r.commonDir = project.Resolve(common)
	// An unpacked archive brings its own .git, which could name any of the user's repositories.
	isLinkedWorktree := p.Main != p.Root && paths.Within(r.commonDir, r.gitDir)
	if !isLinkedWorktree && !paths.Within(root, r.commonDir) && !r.isSubmodule() {
		return repository{}, fmt.Errorf("its .git leads out of the project, to %s, as after `git init --separate-git-dir`; "+
			"a download could name any repository that way, so move that folder to .git or use `git worktree`", r.commonDir)
	}
	return r, nil
}

// isSubmodule reports whether the project around this one keeps its repository.
func (r repository) isSubmodule() bool {
	parent := project.Find(filepath.Dir(r.root))
	return parent.GitDir != "" && paths.Within(project.Resolve(filepath.Join(parent.GitDir, "modules")), r.commonDir)
}

// readPointer reads one of git's one-line files. It gives nothing if there is none.
func readPointer(path string) string {
	data, _ := regular.Head(path, 4096)
	return strings.TrimSpace(string(data))
}

// headFiles lists the files of which one changes whenever HEAD names another commit.
func (r repository) headFiles() []string {
	head := filepath.Join(r.gitDir, "HEAD")
	files := []string{head, filepath.Join(r.commonDir, "packed-refs")}
	branch, onBranch := strings.CutPrefix(readPointer(head), "ref: ")
	switch {
	case branch == "refs/heads/.invalid": // what HEAD says when the references are in a reftable
		files = append(files, filepath.Join(r.gitDir, "reftable", "tables.list"), filepath.Join(r.commonDir, "reftable", "tables.list"))
	case onBranch:
		files = append(files, filepath.Join(r.commonDir, branch))
	}
	return files
}

// trustFiles are those in which the user's safe.directory may stand.
func trustFiles() []string {
	files := []string{"/etc/gitconfig"}
	if home := paths.Home(); home != "" {
		files = append(files, filepath.Join(home, ".gitconfig"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), paths.Home(".config")), "git", "config"))
	}
	return files
}

func (r repository) headStamp() string {
	var stamps []string
	for _, file := range r.headFiles() {
		stamps = append(stamps, stamp.Path(file))
	}
	return strings.Join(stamps, "|")
}

func (r repository) shallowFile() string { return filepath.Join(r.commonDir, "shallow") }

// shallowCommits lists the commits whose parents a shallow clone lacks.
func (r repository) shallowCommits() []string {
	data, _ := regular.Head(r.shallowFile(), 1<<20) // a full clone has none
	return strings.Fields(string(data))
}

// looseObject describes the file that git wrote for an object, unless it is packed.
func (r repository) looseObject(hash string) (os.FileInfo, error) {
	return os.Stat(filepath.Join(r.commonDir, "objects", hash[:2], hash[2:]))
}

// lines runs a command that prints one word on each line.
func (r repository) lines(ctx context.Context, args ...string) ([]string, error) {
	out, err := safegit.Command(ctx, r.root, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, r.failure(args[0], err, exit.Stderr)
	}
	return strings.Fields(string(out)), err
}

func (r repository) failure(command string, err error, stderr []byte) error {
	reason, _, _ := strings.Cut(strings.TrimSpace(string(stderr)), "\n")
	return fmt.Errorf("git %s in %s: %w: %s", command, r.root, err, reason)
}

// saidNo reports whether git answered a question with no, and did not fail.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// resolve gives the whole hash of the commit with that name, or nothing.
func (r repository) resolve(ctx context.Context, name string) (string, error) {
	hashes, err := r.lines(ctx, "rev-parse", "--quiet", "--verify", name+"^{commit}")
	if saidNo(err) {
		return "", nil
	}
	return strings.Join(hashes, ""), err
}

// list gives the hashes of the latest commits that rev-list selects, the newest first.
func (r repository) list(ctx context.Context, selection ...string) ([]string, error) {
	args := append([]string{"rev-list", fmt.Sprint("--max-count=", depth)}, selection...)
	return r.lines(ctx, append(args, "--")...)
}

// isAncestor reports whether the history of tip holds the commit.
func (r repository) isAncestor(ctx context.Context, hash, tip string) (bool, error) {
	_, err := r.lines(ctx, "merge-base", "--is-ancestor", hash, tip)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}
