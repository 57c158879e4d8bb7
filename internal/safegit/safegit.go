// Package safegit runs read-only git commands in a repository that is not trusted.
// An unpacked archive brings its own .git/config, which can name programs to run.
package safegit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Command prepares git for the worktree at root. It turns off what ls-files,
// check-ignore and log could start: the file monitor, signature checks, and
// fetches of missing objects. It does not make commands safe that compare a
// file's contents, since those run filters.
//
// Git is left to find the repository, because only then does it refuse one that belongs
// to another user and is not listed in safe.directory.
func Command(ctx context.Context, root string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-C", root, "--work-tree=" + root, "--no-pager", "--no-optional-locks", "--no-replace-objects",
		"-c", "core.fsmonitor=", "-c", "log.showSignature=false", "-c", "safe.bareRepository=explicit",
	}, args...)...)
	// In the project, a version manager's shim would let the project choose the program.
	cmd.Dir = "/"
	cmd.WaitDelay = 100 * time.Millisecond
	// A resident serves many projects, so it must forget the one that it began in.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG_")
	})
	// The empty list of protocols is for versions of git that lack the switch before it.
	cmd.Env = append(cmd.Env, "PWD=/", "GIT_CEILING_DIRECTORIES="+filepath.Dir(root), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	if runtime.GOOS == "darwin" && cmd.Path == "/usr/bin/git" {
		cmd.Err = checkDeveloperTools(ctx)
	}
	return cmd
}

var hasDeveloperTools atomic.Bool

// checkDeveloperTools is for macOS, whose /usr/bin/git opens a dialog if they are missing.
func checkDeveloperTools(ctx context.Context) error {
	if !hasDeveloperTools.Load() && exec.CommandContext(ctx, "xcode-select", "-p").Run() != nil {
		return fmt.Errorf("git needs the developer tools, which `xcode-select --install` installs: %w", exec.ErrNotFound)
	}
	hasDeveloperTools.Store(true)
	return nil
}
