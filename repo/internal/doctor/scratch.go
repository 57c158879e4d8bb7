package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/git"
	"github.com/brainspike/brainspike/repo/internal/setup"
)

// scratch is a clone of the real repo, uncommitted setup included, whose only
// remote is a bare clone beside it.
type scratch struct {
	git.Repo
	real   git.Repo
	dir    string
	config config.Config
	// session is the present conversation's number.
	session int
}

func newScratch(ctx context.Context, r git.Repo, c *config.Config) (*scratch, error) {
	s := &scratch{real: r, config: *c}
	dir, err := os.MkdirTemp("", "brainspike-doctor-")
	if err != nil {
		return s, err
	}
	s.dir = dir
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return s, err
	}
	bin, err := paths.Beside("")
	if err != nil {
		return s, err
	}
	// The user's own git config stays out: it may sign commits, or run hooks.
	s.Repo = git.Repo{Root: dir, Env: append([]string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_STATE_HOME=" + filepath.Join(dir, "state"),
		"CLAUDE_PROJECT_DIR=" + filepath.Join(dir, "work"), "PATH=" + bin + ":" + os.Getenv("PATH"),
	}, git.Identity...)}
	if err := s.git(ctx, []string{"clone", "--quiet", "--shared", "--template=", r.Root, "work"}); err != nil {
		return s, err
	}
	s.Root = filepath.Join(dir, "work")
	files := slices.Concat(setup.Generated(), c.Files(), []string{config.Handoff, config.OpenWork, config.Routes})
	for _, name := range files {
		if text, err := r.Raw(name); err == nil {
			if err := s.Write(name, text); err != nil {
				return s, err
			}
		}
	}
	for _, g := range c.Gates.Custom {
		if path, err := s.Path(g.Path); err == nil {
			_ = os.Chmod(path, 0o755) // tripping the gate reports a failure
		}
	}
	// Neither the repo's slow checks nor a paid review belongs in a trial.
	s.config.Gates.CIStatic.Commands = ""
	s.config.Auditor.ThreatModel = ""
	// Nor does a rule to land before a push, which would refuse the other trials' pushes.
	s.config.Land = config.LandAfterCommit
	// The trials write the whole config into one file.
	if err := os.RemoveAll(filepath.Join(s.Root, config.HippocampusFile)); err != nil {
		return s, err
	}
	remote := filepath.Join(dir, "remote.git")
	return s, errors.Join(s.configure(s.config), os.RemoveAll(filepath.Join(s.Root, config.ThreatModel)), s.git(ctx,
		[]string{"remote", "remove", "origin"},
		[]string{"checkout", "--quiet", "-B", "doctor"},
		[]string{"add", "--all", "--force"},
		[]string{"commit", "--quiet", "--allow-empty", "--message", "Start"},
		[]string{"clone", "--quiet", "--bare", "--shared", "--template=", ".", remote},
		[]string{"remote", "add", "--fetch", "origin", remote},
		[]string{"branch", "--set-upstream-to", "origin/doctor"},
	))
}

func (s *scratch) remove() { _ = os.RemoveAll(s.dir) }

func (s *scratch) git(ctx context.Context, commands ...[]string) error {
	for _, args := range commands {
		if _, err := s.Run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (s *scratch) configure(c config.Config) error {
	text, err := toml.Marshal(c)
	return errors.Join(err, s.Write(config.File, string(text)))
}

// reset undoes the last trial, and starts a new conversation.
func (s *scratch) reset(ctx context.Context) error {
	s.session++
	return s.git(ctx, []string{"reset", "--quiet", "--hard", "origin/doctor"})
}

// planted is the file that the trials commit.
const planted = "brainspike-doctor.txt"

func (s *scratch) commit(ctx context.Context, text string) error {
	return errors.Join(s.Write(planted, text+"\n"), s.git(ctx,
		[]string{"add", "--force", planted}, []string{"commit", "--quiet", "--all", "--message", "Trial"}))
}

// run returns a command's output and exit status.
func (s *scratch) run(ctx context.Context, input, program string, args ...string) (string, int) {
	cmd := s.Command(ctx, "sh", append([]string{"-c", `exec "$@"`, "sh", program}, args...)...) // by the scratch's PATH
	cmd.Stdin = strings.NewReader(input)
	out, _ := cmd.Output()
	return string(out), cmd.ProcessState.ExitCode()
}

func (s *scratch) event(name, command string) string {
	e := map[string]any{"hook_event_name": name, "session_id": fmt.Sprint("doctor-", s.session), "cwd": s.Root}
	if command != "" {
		e["tool_name"], e["tool_input"] = "Bash", map[string]string{"command": command}
	}
	data, _ := json.Marshal(e)
	return string(data)
}

// send gives an event to our hook, if the settings wire it as `sync` does. Another
// command is not run: doctor may be the first thing tried in a stranger's repo.
func (s *scratch) send(ctx context.Context, name, command string) string {
	if f, err := setup.LoadSettings(s.Repo, setup.SettingsFile); err != nil || !slices.ContainsFunc(f.Hooks(), func(h settings.Hook) bool {
		return h.Event == name && h.Command == setup.HookCommand && (command == "" || h.Matcher == "Bash")
	}) {
		return ""
	}
	out, _ := s.run(ctx, s.event(name, command), "sh", "-c", setup.HookCommand)
	return out
}
