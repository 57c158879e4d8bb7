package setup

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/hostpath"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// The client's settings for a project: the committed file, and each user's own.
const (
	SettingsFile      = ".claude/settings.json"
	LocalSettingsFile = ".claude/settings.local.json"
)

// dirKey, in a clone's own git config, holds the folder of the brainspike that set
// the clone up. Cloning does not copy it, so it also marks the user's consent.
const dirKey = "brainspike.dir"

// findBinary is shell that puts that folder on PATH, for the sake of clients that
// were started from a desktop.
const findBinary = `PATH="$PATH:$(git config ` + dirKey + ` || echo ~/go/bin)"`

// HookCommand does nothing for a teammate without brainspike. A gate refuses by its
// reply, so the exit status is dropped: a crash must not hold up every command.
const HookCommand = findBinary + `; command -v brainspike >/dev/null && brainspike repo hook --project || true`

// HookTimeout is how long the client waits for the push gate before it lets the
// command through.
const HookTimeout = 10 * time.Minute

// customGateTag marks a custom gate as ours to remove when it leaves the config.
const customGateTag = " # from the config of brainspike repo"

// anyGateTag also matches the tag that names Hippocampus's file, which repos have committed.
var anyGateTag = regexp.MustCompile(`(?:` + customGateTag + `| # from hippocampus\.toml)$`)

// isHook reports whether h runs `brainspike repo hook`.
func isHook(h settings.Hook) bool { return strings.Contains(h.Command, "brainspike repo hook") }

func ours(h settings.Hook) bool { return isHook(h) || anyGateTag.MatchString(h.Command) }

// GateHook returns the hook for a custom gate. The client runs the script itself,
// so it works, and asks for trust, with or without brainspike.
func GateHook(g config.Gate) settings.Hook {
	return settings.Hook{Event: g.Event, Matcher: g.Matcher, Command: `"$CLAUDE_PROJECT_DIR"/` + shellescape.Quote(g.Path) + customGateTag}
}

// applyHooks makes the settings agree with the config. No other hook is touched.
func applyHooks(f *settings.File, c *config.Config) error {
	want := []settings.Hook{
		{Event: "SessionStart", Command: HookCommand, Timeout: 30},
		{Event: "PreToolUse", Matcher: "Bash", Command: HookCommand, Timeout: int(HookTimeout.Seconds())},
		{Event: "Stop", Command: HookCommand, Timeout: 30},
	}
	for _, g := range c.Gates.Custom {
		byHand := slices.ContainsFunc(f.Hooks(), func(h settings.Hook) bool {
			return !ours(h) && h.Event == g.Event && h.Matcher == g.Matcher && strings.Contains(h.Command, g.Path)
		})
		if !byHand && !slices.Contains(want, GateHook(g)) {
			want = append(want, GateHook(g))
		}
	}
	return f.Replace(ours, want)
}

// LoadSettings reads one of the worktree's settings files.
func LoadSettings(r git.Repo, name string) (*settings.File, error) {
	if _, err := r.Raw(name); err != nil && r.Exists(name) {
		return nil, err
	}
	return settings.Load(filepath.Join(r.Root, name))
}

// Wired reports whether the worktree's settings call `repo hook`. It searches the
// text, so that a slip in the JSON does not switch the gates off.
func Wired(r git.Repo) bool {
	return slices.ContainsFunc([]string{SettingsFile, LocalSettingsFile}, func(name string) bool {
		text, _ := r.Read(name)
		return isHook(settings.Hook{Command: text})
	})
}

// Accepted reports whether the user ran `init` or `sync` in this clone.
func Accepted(ctx context.Context, r git.Repo) bool {
	return r.Ask(ctx, "config", "--local", dirKey) != ""
}

// OptedIn reports whether the gates apply to the worktree.
func OptedIn(ctx context.Context, r git.Repo) bool {
	return (Wired(r) || Accepted(ctx, r)) && !uninstalledByTeam(ctx, r)
}

// acceptClone returns a function that records the user's consent and where brainspike
// is, or nil if both are on record.
func acceptClone(ctx context.Context, r git.Repo) func() error {
	host, err := hostpath.Stable(project.Find(r.Root))
	dir := filepath.Dir(host)
	if err == nil && dir == r.Ask(ctx, "config", "--local", dirKey) {
		return nil
	}
	return func() error {
		if err == nil {
			_, err = r.Run(ctx, "config", "--local", dirKey, dir)
		}
		return err
	}
}

// landingRule lets the agent run the command that the landing gate asks for.
const landingRule = "Bash(brainspike repo land:*)"

var firstMember = regexp.MustCompile(`\{(\s*)"`)

// allowLanding plans landingRule, unless the team keeps permission rules of its own.
func (p *Plan) allowLanding() {
	text := p.read(SettingsFile)
	at := firstMember.FindStringSubmatchIndex(text)
	switch {
	case at == nil || strings.Contains(text, landingRule):
	case strings.Contains(text, `"permissions"`):
		p.note("To let the agent land without asking, add %q to permissions.allow in %s.", landingRule, SettingsFile)
	default:
		gap := text[at[2]:at[3]]
		p.write(SettingsFile, text[:at[3]]+`"permissions": { "allow": ["`+landingRule+`"] },`+gap+text[at[3]:])
	}
}
