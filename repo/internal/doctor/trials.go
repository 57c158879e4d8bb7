package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/setup"
)

// token is shaped like a GitHub token, and opens nothing.
func token() string { return "ghp_" + (rand.Text() + strings.ToLower(rand.Text()))[:36] }

// madeUpCard has a right check digit. A published test number would not trip the gate.
const madeUpCard = "45320151" + "12830366"

var refusal = regexp.MustCompile(`"(?:permissionDecision|decision)":\s*"(?:deny|block)"`)

// expect returns an error that says what happened instead.
func expect(ok bool, instead string) error {
	if !ok {
		return errors.New(instead)
	}
	return nil
}

func (s *scratch) briefing(ctx context.Context) error {
	sign := rand.Text()
	if err := s.Write(config.Handoff, sign); err != nil {
		return err
	}
	return expect(strings.Contains(s.send(ctx, "SessionStart", ""), sign), "a new conversation was not given the handoff")
}

func (s *scratch) landing(ctx context.Context) error {
	if s.real.Ask(ctx, "config", "core.logAllRefUpdates") == "false" {
		return errors.New("the gate reads git's reflog, which is off; run `git config core.logAllRefUpdates true`")
	}
	s.send(ctx, "SessionStart", "")
	if err := s.commit(ctx, "first"); err != nil {
		return err
	}
	if !refusal.MatchString(s.send(ctx, "Stop", "")) {
		return errors.New("a conversation committed, and stopped without a handoff")
	}
	if err := s.commit(ctx, "second"); err != nil {
		return err
	}
	s.run(ctx, "", "brainspike", "repo", "land")
	return expect(s.send(ctx, "Stop", "") == "", "a stop was blocked after `brainspike repo land`")
}

func (s *scratch) landingAtPush(ctx context.Context) error {
	c := s.config
	c.Land = config.LandBeforePush
	if err := errors.Join(s.configure(c), s.commit(ctx, "work")); err != nil {
		return err
	}
	if !refusal.MatchString(s.send(ctx, "PreToolUse", "git push")) {
		return errors.New("the agent could push without a handoff")
	}
	s.run(ctx, "", "brainspike", "repo", "land", "--commit")
	return expect(s.send(ctx, "PreToolUse", "git push") == "", "a push was refused after `brainspike repo land --commit`")
}

func (s *scratch) agentPush(ctx context.Context) error {
	for _, trial := range []struct{ text, rule string }{{"harmless", ""}, {token(), "github-pat"}, {madeUpCard, "card-number"}} {
		if err := s.commit(ctx, trial.text); err != nil {
			return err
		}
		reply := s.send(ctx, "PreToolUse", `bash -c "git push --no-verify"`)
		if trial.rule == "" && refusal.MatchString(reply) {
			return fmt.Errorf("a harmless push was refused: %s", reply)
		} else if trial.rule != "" && (!refusal.MatchString(reply) || !strings.Contains(reply, trial.rule)) {
			return fmt.Errorf("the agent could push a %s", trial.rule)
		}
	}
	return nil
}

// gitPush tries our part of the hook alone: the rest is the user's, and may deploy.
func (s *scratch) gitPush(ctx context.Context) error {
	err := setup.CheckGitHook(ctx, s.real)
	if errors.Is(err, setup.ErrShared) || errors.Is(err, setup.ErrFirstRefOnly) {
		return unproven(err.Error())
	} else if err != nil {
		return err
	}
	path := setup.GitHookPath(ctx, s.Repo)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(setup.GitHookScript), 0o755), s.commit(ctx, token())); err != nil {
		return err
	}
	_, err = s.Run(ctx, "push", "origin", "HEAD:refs/heads/doctor-trial")
	return expect(err != nil && strings.Contains(err.Error(), "github-pat"), "git's hook did not catch a token")
}

func (s *scratch) floorScan(ctx context.Context) error {
	c := s.config
	c.Scan.Fixtures = []string{planted}
	if err := errors.Join(s.configure(c), s.commit(ctx, token())); err != nil {
		return err
	}
	_, status := s.run(ctx, "", "brainspike", "repo", "scan", "--range", "origin/doctor..HEAD")
	return expect(status == 1, "a change could allowlist its own token")
}

func (s *scratch) drift(ctx context.Context) error {
	settings, _ := s.Read(setup.SettingsFile)
	if err := s.Write(setup.SettingsFile, strings.ReplaceAll(settings, `"Stop"`, `"Never"`)); err != nil {
		return err
	}
	out, status := s.run(ctx, "", "brainspike", "repo", "sync", "--check")
	return expect(status == 1 && strings.Contains(out, setup.SettingsFile), "`sync --check` missed a removed hook")
}

func (s *scratch) static(ctx context.Context) error {
	c := s.config
	c.Gates.CIStatic.Commands = "exit 1"
	if err := errors.Join(s.configure(c), s.commit(ctx, "harmless")); err != nil {
		return err
	}
	reply := s.send(ctx, "PreToolUse", "git push")
	return expect(refusal.MatchString(reply) && strings.Contains(reply, "ci_static"), "the agent could push though the commands failed")
}

func (s *scratch) custom(ctx context.Context, g config.Gate) error {
	switch {
	case g.Trip == "" && g.Event == "PreToolUse":
		return unproven("not tripped: give its table a `trip`, which is a command that it must refuse")
	case g.Trip == "":
		return unproven("not tripped: only a gate on a shell command can be")
	case !setup.Accepted(ctx, s.real):
		return unproven("not tripped: read the script, then run `brainspike repo sync` to allow it in this clone")
	}
	if !slices.Contains([]string{"", "*"}, g.Matcher) && !slices.Contains(strings.FieldsFunc(g.Matcher, func(r rune) bool { return r == '|' || r == ',' }), "Bash") {
		if ok, _ := regexp.MatchString(g.Matcher, "Bash"); !ok {
			return fmt.Errorf("its matcher %q leaves out Bash, so it never sees %q", g.Matcher, g.Trip)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	out, status := s.run(ctx, s.event(g.Event, g.Trip), "sh", "-c", setup.GateHook(g).Command)
	return expect(status == 2 || refusal.MatchString(out), fmt.Sprintf("let %q through, with exit status %d; only 2 refuses", g.Trip, status))
}

func (s *scratch) nudge(ctx context.Context, n config.Nudge) error {
	command := sample(n.Match)
	if found, _ := n.Regex.Match(command); !found || command == "" {
		return unproven("not tripped: no command could be made from its regex")
	}
	const sign = "A reminder from"
	first := s.send(ctx, "PreToolUse", command)
	second := s.send(ctx, "PreToolUse", command)
	return expect(strings.Contains(first, sign) && !strings.Contains(second, sign), fmt.Sprintf("did not remind exactly once for %q", command))
}

func auditor() error {
	if _, err := exec.LookPath("claude"); err != nil {
		return unproven("on, but `claude` is not on PATH")
	}
	return nil
}
