// Package gate decides whether a push may go: first the secret scan, then the
// repo's own checks, then the auditor's advice. It also finds the pushes in a shell
// line that has yet to run.
package gate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/git"
	"github.com/brainspike/brainspike/repo/internal/scan"
)

// These limits and the auditor's add up to less than setup.HookTimeout, at which the
// client would let the push through.
const (
	scanLimit   = 2 * time.Minute
	checksLimit = 5 * time.Minute
)

// ErrSecret is the refusal for a finding of the scan.
var ErrSecret = errors.New("it would send a secret or personal data")

// Push is a push that is about to happen.
type Push struct {
	Repo  git.Repo
	Range git.Range
	// Draft is a commit in Range that stands for one not made yet.
	Draft string
	// Accepted lets the repo's config run commands.
	Accepted bool
	// Early is true when the agent asks. Git's hook then asks again, and is not limited in time.
	Early bool
	// ScanOnly leaves out the steps after the secret scan.
	ScanOnly bool
}

// Check returns what the pusher should know. Any error refuses the push, and is
// worded for whoever pushed.
func (p Push) Check(ctx context.Context) (advice string, err error) {
	if len(p.Range.Tips) == 0 {
		return "", nil
	}
	notes, err := p.secrets(ctx)
	if err != nil || p.ScanOnly {
		return notes, err
	}
	advice, err = p.review(ctx)
	return strings.TrimSpace(notes + "\n" + advice), err
}

func (p Push) secrets(ctx context.Context) (notes string, err error) {
	ctx, cancel := p.limit(ctx, scanLimit)
	defer cancel()
	result, err := scan.Run(ctx, p.Repo, p.Range)
	if err != nil {
		return "", fmt.Errorf("the secret scan did not finish: %w", err)
	}
	result.Draft = p.Draft
	if len(result.Findings) > 0 {
		return "", fmt.Errorf("%w.\n%s", ErrSecret, result.Report(20))
	}
	return result.Notes(), nil
}

// review runs the steps that the repo configures: its checks, then the auditor.
func (p Push) review(ctx context.Context) (advice string, err error) {
	commits, err := p.Repo.Commits(ctx, p.Range)
	if err != nil || len(commits) == 0 {
		return "", err
	}
	worktree, err := config.Peek(p.Repo)
	if err != nil {
		debuglog.Dropped("read the worktree's config", err) // the mistake is no part of this push
		worktree = &config.Config{}
	}
	checks, err := p.checksFor(ctx, commits, worktree)
	if err != nil {
		return "", err
	}
	model := ThreatModel(p.Repo, worktree)
	if model == "" && len(checks) == 0 {
		return "", nil
	}
	if !p.Accepted {
		return "The checks and the auditor in the repo's config did not run. To allow them in this clone, the user can read that config and run `brainspike repo sync`.", nil
	}
	done := p.receipt(ctx, commits, checks)
	if !p.Early && done.redeem() {
		return "", nil
	}
	if err := p.runChecks(ctx, checks); err != nil {
		return "", err
	}
	if p.Early {
		done.issue()
	}
	if model == "" {
		return "", nil
	}
	advice, err = Audit(ctx, p.Repo, model, commits)
	if err != nil {
		advice = "it did not run: " + err.Error()
	}
	return "The auditor's advice, which does not block the push:\n" + advice, nil
}

func (p Push) limit(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if !p.Early {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, d, fmt.Errorf("it took over %s; the user can push from a terminal, where there is no limit", d))
}
