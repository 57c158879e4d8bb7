// Package doctor proves a repo's gates by tripping each one in a scratch clone,
// through the very commands that the client and git would run.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/gate"
	"github.com/brainspike/brainspike/repo/internal/git"
	"github.com/brainspike/brainspike/repo/internal/setup"
)

// The values of Check.Status.
const (
	OK   = "ok"
	Warn = "warn"
	Fail = "FAIL"
)

// Check is one outcome.
type Check struct{ Status, Name, Detail string }

// unproven is a gate that could not be tried, as opposed to one that failed.
type unproven string

func (u unproven) Error() string { return string(u) }

// Run makes every check, and passes each outcome to report as soon as it is known.
func Run(ctx context.Context, r git.Repo, report func(Check)) error {
	check := func(name, proven string, err error) {
		if _, soft := errors.AsType[unproven](err); soft {
			report(Check{Warn, name, err.Error()})
		} else if err != nil {
			report(Check{Fail, name, err.Error()})
		} else {
			report(Check{OK, name, proven})
		}
	}
	plan, err := setup.Sync(ctx, r, false)
	if err != nil {
		check("config", "", err)
		return nil
	}
	c, err := config.Load(ctx, r)
	if err != nil {
		return err
	}
	if c.Uninstalled {
		check("wiring", "", unproven("the team has uninstalled the gates; `brainspike repo init` brings them back"))
		return nil
	}
	check("wiring", "agrees with the config", cmp.Or(wired(r, plan), inGit(ctx, r, plan)))
	for _, warning := range plan.Warnings {
		check("wiring", "", unproven(warning))
	}

	s, err := newScratch(ctx, r, c)
	defer s.remove()
	if err != nil {
		return fmt.Errorf("make a scratch clone: %w", err)
	}
	try := func(name, proven string, trip func(context.Context) error) {
		err := s.reset(ctx)
		if err == nil {
			err = trip(ctx)
		}
		check(name, proven, err)
	}
	try("briefing", "a new conversation was given the handoff", s.briefing)
	if c.Land == config.LandBeforePush {
		try("landing", "refused the agent's push of a commit, and not after landing", s.landingAtPush)
	} else {
		try("landing", "blocked a stop after a commit, and not after landing", s.landing)
	}
	try("secret-scan", "refused the agent's push of a token, and of a card number", s.agentPush)
	try("pre-push", "git refused to push a token", s.gitPush)
	try("ci-scan", "caught a token that its own change allowlists", s.floorScan)
	try("drift", "caught a removed hook", s.drift)
	if c.Gates.CIStatic.Commands != "" {
		try("ci-static", "refused a push when a stand-in for the commands failed", s.static)
	}
	for _, g := range c.Gates.Custom {
		try(g.Path, fmt.Sprintf("refused %q", g.Trip), func(ctx context.Context) error { return s.custom(ctx, g) })
	}
	for _, n := range c.Nudges {
		try("nudge "+n.Match, "reminded once", func(ctx context.Context) error { return s.nudge(ctx, n) })
	}
	if c.CI == config.NoCI {
		check("ci-floor", "left to your own CI, which should run: "+setup.OtherCI, nil)
	} else {
		check("ci-floor", "has a source for brainspike", pinned(r))
	}
	if gate.ThreatModel(r, c) == "" {
		check("auditor", "off until "+c.ThreatModelPath()+" is written", nil)
	} else {
		check("auditor", "on, and `claude` is on PATH", auditor())
	}
	laws, _ := r.Read(config.Laws)
	claims := falseClaims(laws, c)
	for _, err := range claims {
		check("laws", "", err)
	}
	if len(claims) == 0 {
		check("laws", "every badge is backed", nil)
	}
	return nil
}

func wired(r git.Repo, plan *setup.Plan) error {
	for _, name := range []string{setup.SettingsFile, setup.LocalSettingsFile} {
		var settings struct{ DisableAllHooks bool }
		if f, err := setup.LoadSettings(r, name); err == nil && f.Decode(&settings) == nil && settings.DisableAllHooks {
			return fmt.Errorf("%s sets disableAllHooks, so the client runs no gate", name)
		}
	}
	var names []string
	for _, change := range plan.Changes {
		names = append(names, change.Name)
	}
	if names != nil {
		return fmt.Errorf("drift in %s; run `brainspike repo sync`", strings.Join(names, ", "))
	}
	return nil
}

// inGit warns of wiring that works here, and that no teammate's clone will have.
func inGit(ctx context.Context, r git.Repo, plan *setup.Plan) error {
	files := plan.SharedFiles(ctx)
	if ignored := r.Ignored(ctx, files...); len(ignored) > 0 {
		return unproven("git ignores " + strings.Join(ignored, ", ") + ", which teammates and CI need; use `git add -f`")
	}
	untracked := git.Split(r.Ask(ctx, append([]string{"ls-files", "--others", "--"}, files...)...), '\n')
	if len(untracked) > 0 {
		return unproven("not in git yet: " + strings.Join(untracked, ", ") + "; commit them for teammates and CI")
	}
	return nil
}

func pinned(r git.Repo) error {
	files := setup.PresentCI(r)
	if len(files) == 0 {
		return errors.New("there is no CI job; run `brainspike repo sync`")
	}
	for _, file := range files {
		if text, _ := r.Read(file); setup.PinIn(text).From == "" {
			return unproven("the job in " + file + " will fail; run `brainspike repo init --from URL@REV`")
		}
	}
	return nil
}
