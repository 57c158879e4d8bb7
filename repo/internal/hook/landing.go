package hook

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/internal/hostpath"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/gate"
	"github.com/brainspike/brainspike/repo/internal/git"
	"github.com/brainspike/brainspike/repo/internal/memory"
)

// stop blocks at most once for a commit, and never twice running. Without saved
// state it could promise neither, so it then lets the turn end.
func (c call) stop(ctx context.Context) (reason string) {
	here, ok := optedIn(ctx, c.Cwd)
	if !ok && c.trusted == "" {
		return ""
	}
	saved := c.update(func(s *state) {
		for root, mark := range s.Marks {
			r := git.Repo{Root: root}
			commit := mark.Unlanded(ctx, r)
			if commit != "" && !c.StopHookActive && !landsBeforePush(r) {
				reason = fmt.Sprintf("This conversation made commit %s in %s, and %s has not been updated since. %s "+
					"Then give your answer to the user again in full, since your next message replaces it.",
					git.Short(commit), root, memory.HandoffFile(ctx, r), c.howToLand(r))
			}
			s.Marks[root] = memory.NewMark(ctx, r)
		}
		if ok {
			s.watch(ctx, here)
		}
	})
	if !saved {
		return ""
	}
	return reason
}

func landsBeforePush(r git.Repo) bool {
	cfg, err := config.Peek(r) // the briefing reports a mistake
	return err == nil && cfg.Land == config.LandBeforePush
}

// landBeforePush refuses a push of the checked-out branch whose handoff is behind,
// in a repo that lands at that point.
func (c call) landBeforePush(ctx context.Context, r git.Repo, p gate.PushCommand, outgoing git.Range, draft string) error {
	if p.Lands || !landsBeforePush(r) {
		return nil
	}
	tip := cmp.Or(draft, r.Resolve(ctx, "HEAD"))
	if !slices.Contains(outgoing.Tips, tip) {
		return nil
	}
	commits, err := r.Commits(ctx, outgoing)
	if err != nil {
		return err
	}
	if memory.UnlandedIn(ctx, r, tip, commits) == "" {
		return nil
	}
	return fmt.Errorf("it would send work that is newer than the committed %s. Commit the work first. %s Then push again",
		memory.HandoffFile(ctx, r), c.howToLand(r))
}

// howToLand gives a command that runs as it stands in the agent's shell.
func (c call) howToLand(r git.Repo) string {
	command := shellescape.Quote(c.program(r)) + ` repo land --done "..." --next "..." --commit`
	if project.Find(c.Cwd).Root != r.Root {
		command += " " + shellescape.Quote(r.Root)
	}
	return "Use the landing-the-plane skill, or run `" + command + "`."
}

// program returns "brainspike" if the client's PATH has it, and otherwise its path.
func (c call) program(r git.Repo) string {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	if c.project && len(dirs) > 0 {
		dirs = dirs[:len(dirs)-1] // the project's hook command added that one
	}
	onPath := slices.ContainsFunc(dirs, func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, "brainspike"))
		return err == nil
	})
	path, err := hostpath.Stable(project.Find(r.Root))
	if onPath || err != nil {
		return "brainspike"
	}
	return path
}
