package setup

import (
	"context"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/scaffold"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/gate"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// Options are the choices of `init`.
type Options struct {
	// Pin, if empty, keeps the one in the CI file.
	Pin Pin
	// CI is the file for the CI jobs, or config.NoCI. If empty, the remote decides.
	CI string
	// Replace asks whether these parts of a vendored engine may go.
	Replace func(parts []string) bool

	// local is false when the plan only serves to find drift.
	local bool
}

// Init plans to opt a repo in. What the repo already has is kept.
func Init(ctx context.Context, r git.Repo, o Options) (*Plan, error) {
	c, err := config.Load(ctx, r, config.ThreatModel)
	if err != nil {
		return nil, err
	}
	f, err := LoadSettings(r, SettingsFile)
	if err != nil {
		return nil, err
	}
	p := newPlan(r)
	p.setting("uninstalled", "")
	p.createOwnFiles(c)

	found := findVendored(r, f, c)
	var engine *vendored
	if parts := found.Parts(); len(parts) > 0 {
		if !o.Replace(parts) {
			p.accept(ctx)
			p.note("The vendored Hippocampus stays, and nothing was wired beside it, so that no gate runs twice. " +
				"To replace it, run `brainspike repo init --replace-vendored`.")
			return p, p.err
		}
		engine = &found
		p.note("The engine's scripts are no longer run, and are yours to delete.")
	}
	for _, part := range found.Doubtful {
		p.note("Kept %s. If it is Hippocampus's, remove it.", part)
	}
	o.local = true
	o.CI = p.chooseHost(ctx, c, o.CI)
	p.generate(ctx, c, f, o, engine)
	if !Wired(r) {
		p.allowLanding()
	}
	p.wireManagers(ctx)
	p.gitHook(ctx)
	p.accept(ctx)

	if !Wired(r) && gate.ThreatModel(r, c) != "" {
		p.note("The auditor is on, since %s is written: `claude` will review each push. Empty that file to turn it off.", c.ThreatModelPath())
	}
	if ignored := r.Ignored(ctx, p.SharedFiles(ctx)...); len(ignored) > 0 {
		p.note("git ignores %s. Teammates and CI need them: use `git add -f`.", strings.Join(ignored, ", "))
	}
	return p, p.err
}

// chooseHost records the user's choice of CI, and returns the one that now holds.
func (p *Plan) chooseHost(ctx context.Context, c *config.Config, asked string) string {
	switch {
	case asked == config.NoCI:
		p.setting("ci", `"`+config.NoCI+`"`)
		p.removeCIJobs()
		p.note("Have your own CI run: %s", OtherCI)
		return asked
	case asked != "":
		p.setting("ci", "")
		return asked
	case c.CI == config.NoCI:
		return config.NoCI
	}
	file, sure := chooseCI(ctx, p.repo)
	if sure {
		return file
	}
	if len(PresentCI(p.repo)) == 0 {
		p.note("No remote names GitHub or GitLab, so the CI jobs are in %s. --ci chooses the host, or none.", file)
	}
	return ""
}

// SharedFiles lists the files that teammates and CI need, as the plan leaves them.
func (p *Plan) SharedFiles(ctx context.Context) []string {
	files := append(Generated(), config.Routes, config.Laws, config.HippocampusFile)
	for _, m := range managers(ctx, p.repo) {
		files = append(files, m.files()...)
	}
	return slices.DeleteFunc(files, func(name string) bool { return p.read(name) == "" })
}

// createOwnFiles plans the files that are the repo's own once they exist.
func (p *Plan) createOwnFiles(c *config.Config) {
	if p.read(config.File) == "" {
		p.write(config.File, p.fill(config.File, c))
	}
	for _, file := range [][2]string{
		{config.Routes, scaffold.Routes},
		{config.Handoff, scaffold.Handoff},
		{config.OpenWork, scaffold.OpenWork},
		// Branches add to the open work at once, and each line of it stands alone.
		{config.StateDir + "/.gitattributes", "open-work.md merge=union\n"},
		{c.ThreatModelPath(), gate.BlankThreatModel},
	} {
		if !p.repo.Exists(file[0]) {
			p.write(file[0], file[1])
		}
	}
	// A CLAUDE.md from Hippocampus has its laws already.
	if old := p.read(config.Laws); !strings.Contains(old, "brainspike:laws") && (!strings.Contains(old, "🔴") || !config.Exists(p.repo)) {
		p.extend(config.Laws, "\n", p.fill("laws.md", c))
	}
	if !slices.Contains(strings.Fields(p.read(".gitignore")), LocalSettingsFile) {
		p.extend(".gitignore", "", LocalSettingsFile+"\n")
	}
}

// extend plans to add text at the end of a file, after gap.
func (p *Plan) extend(name, gap, text string) {
	if old := p.read(name); old != "" {
		text = strings.TrimSuffix(old, "\n") + "\n" + gap + text
	}
	p.write(name, text)
}
