package filter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/git-pkgs/gitignore"
	"golang.org/x/text/unicode/norm"

	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/internal/safegit"
)

// Ignore files are read here and not by `git check-ignore`, which needs a repository, and
// passes over a file or a line that it cannot understand.

const maxIgnoreFile = 1 << 20

// foldersDownTo lists root and the folders above it whose ignore files apply, from the top.
// Outside a repository they end below the home folder, whose own file is about dotfiles.
func foldersDownTo(root string) []string {
	repo := project.Find(root)
	home := project.Resolve(cmp.Or(paths.Home(), "/"))
	dirs := []string{root}
	for dir := root; dir != "/" && (repo.GitDir == "" || dir != repo.Root); {
		dir = filepath.Dir(dir)
		if repo.GitDir == "" && (dir == "/" || paths.Within(dir, home) && paths.Within(home, root)) {
			break
		}
		dirs = append(dirs, dir)
	}
	slices.Reverse(dirs)
	return dirs
}

// ignores holds the ignore files of a walk. Each applies only below its own folder.
type ignores struct {
	// What git ignores on Linux or on a Mac is left out, so that a synced folder is
	// filtered alike everywhere. The second has every pattern and path in lower case.
	exact, folded gitignore.Matcher
	// To git, ? and [...] stand for one byte, and so miss the ü that their writer meant.
	// This one has the patterns that use them, with each letter as one byte.
	narrowed gitignore.Matcher
}

// reason gives the file and line that ignore an absolute path, or "".
func (ig *ignores) reason(path string, isDir bool) string {
	path = matcherPath(path)
	if isDir {
		path += "/"
	}
	match := ig.exact.MatchDetail(path)
	if !match.Ignored {
		match = ig.folded.MatchDetail(strings.ToLower(path))
	}
	if !match.Ignored {
		match = ig.narrowed.MatchDetail(narrow(path))
	}
	if !match.Ignored {
		return ""
	}
	return fmt.Sprintf("%s:%d", match.Source, match.Line)
}

// matcherPath makes a path relative to "/", in composed Unicode.
func matcherPath(path string) string { return norm.NFC.String(strings.TrimPrefix(path, "/")) }

// narrow writes each letter in lower case, as one byte. Letters far apart may share a byte,
// which errs on the side of excluding.
func narrow(text string) string {
	var out []byte
	for _, r := range strings.ToLower(text) {
		if r > unicode.MaxASCII {
			r = 0x80 | r&0x7f
		}
		out = append(out, byte(r))
	}
	return string(out)
}

// plainLine matches a pattern that excludes, and has no ? or [.
var plainLine = regexp.MustCompile(`(?m)^[^!?[\n][^?[\n]*$`)

// enter reads a folder's .gitignore. At the top of a repository, the user's global ignore
// file and the repository's info/exclude come before it.
func (ig *ignores) enter(dir string) (err error) {
	var files []string
	if exists(filepath.Join(dir, ".git")) {
		if files, err = repositoryIgnoreFiles(dir); err != nil {
			return err
		}
	}
	for _, file := range append(files, filepath.Join(dir, ".gitignore")) {
		text, err := readIgnoreFile(file)
		if err != nil {
			return err
		}
		ig.exact.AddPatternsWithSource([]byte(text), matcherPath(dir), file)
		ig.folded.AddPatternsWithSource([]byte(strings.ToLower(text)), strings.ToLower(matcherPath(dir)), file)
		ig.narrowed.AddPatternsWithSource([]byte(narrow(plainLine.ReplaceAllString(text, ""))), narrow(matcherPath(dir)), file)
	}
	if errs := ig.exact.Errors(); len(errs) > 0 {
		return errs[0]
	}
	return nil
}

func repositoryIgnoreFiles(root string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), paths.Home(".config")), "git", "ignore")
	out, err := safegit.Command(ctx, root, "config", "--path", "--default", usual, "core.excludesFile").Output()
	global := strings.TrimSuffix(string(out), "\n")
	if errors.Is(err, exec.ErrNotFound) {
		global = usual
	} else if err != nil {
		return nil, fmt.Errorf("`git config core.excludesFile` fails in %s: %w", root, err)
	}

	repo := project.Find(root)
	common := repo.GitDir
	if filepath.Base(filepath.Dir(common)) == "worktrees" {
		common = filepath.Dir(filepath.Dir(common))
	}
	local := filepath.Join(cmp.Or(common, root), "info", "exclude")
	if global == "" || global == os.DevNull {
		return []string{local}, nil
	}
	if !filepath.IsAbs(global) {
		global = filepath.Join(root, global)
	}
	return []string{global, local}, nil
}

// readIgnoreFile gives the patterns of a file, which need not exist, each on its own line.
func readIgnoreFile(file string) (string, error) {
	data, err := regular.Head(file, maxIgnoreFile+1)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !exists(file):
		return "", nil
	case err != nil:
		return "", fmt.Errorf("an ignore file cannot be read: %w", err)
	case len(data) > maxIgnoreFile:
		return "", fmt.Errorf("%s is over %d MiB", file, maxIgnoreFile>>20)
	}
	lines := strings.Split(markdown.Decode(data), "\n")
	for i, line := range lines {
		line = withoutPadding(line)
		switch {
		case strings.Trim(line, "!/") == "" || line[0] == '#':
			line = ""
		case strings.ContainsAny(line, "\x00\uFFFD"):
			return "", fmt.Errorf("%s:%d is not valid UTF-8; save the file in that encoding", file, i+1)
		case strings.HasSuffix(strings.ReplaceAll(line, `\\`, ""), `\`):
			return "", fmt.Errorf("%s:%d: the pattern %q ends in a backslash; write / after a folder", file, i+1, line)
		}
		lines[i] = line
	}
	return norm.NFC.String(strings.Join(lines, "\n")), nil
}

// withoutPadding drops the blanks around a line, but not a last one after a backslash. Git
// would keep those at the start, and then ignore nothing of what was meant.
func withoutPadding(line string) string {
	trimmed := strings.TrimRight(line, " \t")
	if strings.HasSuffix(trimmed, `\`) && len(trimmed) < len(line) {
		trimmed = line[:len(trimmed)+1]
	}
	if unindented := strings.TrimLeft(trimmed, " \t"); !strings.HasPrefix(unindented, "!") {
		return unindented
	}
	return trimmed
}
