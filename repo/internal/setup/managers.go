package setup

import (
	"context"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/repo/internal/git"
)

// manager is a tool that generates git's hooks from a tracked config, and so erases
// a hook that we wrote. In that config the gate lasts, and reaches every teammate.
type manager interface {
	// files are the tracked files that hold the gate, the config first.
	files() []string
	// runsFrom reports whether the text of a git hook is the manager's, and gets to the
	// gate in its config on every push.
	runsFrom(p *Plan, hook string) bool
	hasGate(p *Plan) bool
	addGate(p *Plan) error
	// secure plans what else the config needs once it has the gate.
	secure(p *Plan) error
	removeGate(p *Plan) error
}

// managers returns those that the repo uses.
func managers(ctx context.Context, r git.Repo) []manager {
	return slices.Concat(findHusky(ctx, r), findLefthook(r), findPreCommit(r))
}

func (p *Plan) wireManagers(ctx context.Context) {
	for _, m := range managers(ctx, p.repo) {
		if !m.hasGate(p) {
			if err := m.addGate(p); err != nil {
				p.warn("The push gate is not in %s, so the hook manager may erase it: %v.", m.files()[0], err)
				continue
			}
		}
		if err := m.secure(p); err != nil {
			p.warn("%s: %v.", m.files()[0], err)
		}
	}
}

// managerRunsGate reports whether a git hook is that of a manager which has the gate.
func (p *Plan) managerRunsGate(ctx context.Context, hook string) bool {
	return slices.ContainsFunc(managers(ctx, p.repo), func(m manager) bool { return m.runsFrom(p, hook) && m.hasGate(p) })
}

// GatesPushes reports whether git's hook is to judge a push. A hook manager's config
// says so too, since it reaches the clones of a repo that ignores .claude/.
func GatesPushes(ctx context.Context, r git.Repo) bool {
	if OptedIn(ctx, r) {
		return true
	}
	p := newPlan(r)
	hasGate := func(m manager) bool { return m.hasGate(p) }
	return slices.ContainsFunc(managers(ctx, r), hasGate) && !uninstalledByTeam(ctx, r)
}

// firstExisting returns the first of the names that the worktree has, or "".
func firstExisting(r git.Repo, names, extensions string) string {
	for _, extension := range strings.Fields(extensions) {
		for _, name := range strings.Fields(names) {
			if r.Exists(name + extension) {
				return name + extension
			}
		}
	}
	return ""
}
