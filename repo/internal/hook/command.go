package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/statefile"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/gate"
	"github.com/brainspike/brainspike/repo/internal/git"
	"github.com/brainspike/brainspike/repo/internal/setup"
)

// command answers a shell command that is about to run.
func (c call) command(ctx context.Context) (reply client.Reply, refusal error) {
	defer func() {
		if p := recover(); p != nil && strings.Contains(c.Command(), "push") {
			refusal = fmt.Errorf("the gate crashed: %v", p)
		}
	}()
	line := gate.ReadLine(ctx, c.Command(), c.Cwd)
	var said []string
	for _, p := range line.Pushes {
		advice, err := c.push(ctx, p)
		if err != nil {
			return client.Reply{}, err
		}
		if advice != "" && !slices.Contains(said, advice) {
			said = append(said, advice)
		}
	}
	reply.Notice = strings.Join(said, "\n")
	for i, dir := range append([]string{c.Cwd}, line.CommitDirs...) {
		if r, ok := optedIn(ctx, dir); ok {
			c.update(func(s *state) {
				s.watch(ctx, r)
				if i == 0 {
					said = append(said, c.nudges(r, s)...)
				}
			})
		}
	}
	reply.Context = strings.Join(said, "\n")
	return reply, nil
}

func (c call) push(ctx context.Context, p gate.PushCommand) (advice string, err error) {
	r, ok := optedIn(ctx, p.Dir)
	if !ok {
		return "", ctx.Err()
	}
	hookRuns := !p.SkipsHook && setup.CheckGitHook(ctx, r) == nil
	outgoing, draft, err := p.Outgoing(ctx, r, hookRuns)
	if err != nil {
		return "", fmt.Errorf("what it would send is not known yet (%w); push as a separate command", err)
	}
	if p.Unforeseen && !hookRuns {
		return "", errors.New("this command changes history and then pushes it without git's pre-push hook, " +
			"so nothing would scan what is sent. Push as a separate command")
	}
	if err := c.landBeforePush(ctx, r, p, outgoing, draft); err != nil {
		return "", err
	}
	// The checks of a line that has yet to change files are left to git's hook.
	advice, err = gate.Push{
		Repo: r, Range: outgoing, Draft: draft, Early: true, ScanOnly: p.Unforeseen,
		Accepted: r.Root == c.trusted || setup.Accepted(ctx, r),
	}.Check(ctx)
	if err == nil && len(outgoing.Tips) == 0 {
		err = ctx.Err() // git gave no answers, which is not the same as nothing to send
	}
	return advice, err
}

// nudges returns the reminders for this command that its agent has not had yet.
func (c call) nudges(r git.Repo, s *state) (due []string) {
	cfg, err := config.Peek(r)
	if err != nil {
		return nil // the briefing and the push gate report it
	}
	for _, n := range cfg.Nudges {
		key := statefile.Digest(c.AgentID, n.Match, n.Message)
		if slices.Contains(s.Nudged, key) {
			continue
		}
		if found, _ := n.Regex.Match(c.Command()); !found {
			continue
		}
		s.Nudged = append(s.Nudged, key)
		text := "A reminder from " + n.File + ": " + n.Message
		if n.Source != "" {
			text += " (" + n.Source + ")"
		}
		due = append(due, text)
	}
	return due
}
