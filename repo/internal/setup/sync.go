package setup

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/git"
)

//go:embed templates
var templates embed.FS

var skills = []string{"landing-the-plane", "consolidate", "seed-from-history"}

// mark is in each skill that we keep up to date.
const mark = "Written by `brainspike repo sync`. Delete this line to keep your own edits."

func skillFile(name string) string { return ".claude/skills/" + name + "/SKILL.md" }

// Generated lists the committed files that follow from the config.
func Generated() []string {
	files := []string{SettingsFile, config.File, GitHubFile, GitLabFile}
	for _, name := range skills {
		files = append(files, skillFile(name))
	}
	return files
}

// Sync plans to bring the generated files in line with the config. With local, it
// also sets up this clone, which is no part of what CI compares.
func Sync(ctx context.Context, r git.Repo, local bool) (*Plan, error) {
	if markedUninstalled(r) {
		p, err := uninstall(ctx, r, local)
		p.note("The team has uninstalled the gates. `brainspike repo init` brings them back.")
		return p, err
	}
	if !OptedIn(ctx, r) && !config.Exists(r) {
		return nil, fmt.Errorf("%s has not opted in; run `brainspike repo init`", r.Root)
	}
	c, err := config.Load(ctx, r)
	if err != nil {
		return nil, err
	}
	f, err := LoadSettings(r, SettingsFile)
	if err != nil {
		return nil, err
	}
	if parts := findVendored(r, f, c).Parts(); len(parts) > 0 && !Wired(r) {
		return nil, errors.New("a vendored Hippocampus is still wired, and its gates would run twice; run `brainspike repo init --replace-vendored`")
	}
	p := newPlan(r)
	p.generate(ctx, c, f, Options{local: local}, nil)
	p.wireManagers(ctx)
	if local {
		p.gitHook(ctx)
		p.accept(ctx)
	}
	return p, p.err
}

// generate plans the wiring, the skills and the CI jobs, in place of the engine
// if there is one.
func (p *Plan) generate(ctx context.Context, c *config.Config, f *settings.File, o Options, engine *vendored) {
	if engine != nil {
		p.fail(f.Replace(func(h settings.Hook) bool {
			return slices.Contains(engine.Hooks, h) ||
				slices.ContainsFunc(c.Gates.Custom, func(g config.Gate) bool {
					return g.Event == h.Event && strings.HasSuffix(strings.Trim(h.Command, `"'`), g.Path)
				})
		}, nil))
		for _, name := range engine.Workflows {
			p.remove(name)
		}
	}
	p.fail(applyHooks(f, c))
	if f.Changed() {
		p.write(SettingsFile, string(f.Bytes()))
	}
	for _, name := range skills {
		old := p.read(skillFile(name))
		want := p.fill(name+".md", c)
		isOurs := old == "" || strings.Contains(old, mark) || engine != nil && name != "seed-from-history"
		if isOurs && !sameWords(old, want) {
			p.write(skillFile(name), want)
		}
	}
	if engine != nil && len(engine.Jobs) > 0 {
		p.write(GitLabFile, withoutJobs(p.read(GitLabFile), engine.Jobs))
		if o.CI != config.NoCI {
			p.ciJob(GitLabFile, o.Pin)
		}
	}
	if o.CI != config.NoCI && (o.CI != "" || c.CI != config.NoCI) {
		p.ciJobs(ctx, o)
	}
}

// sameWords compares two markdown texts, whatever a formatter did to their spacing,
// tables and emphasis.
func sameWords(a, b string) bool {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.Equal(strings.FieldsFunc(a, isGap), strings.FieldsFunc(b, isGap))
}

func (p *Plan) accept(ctx context.Context) {
	if accept := acceptClone(ctx, p.repo); accept != nil {
		p.Changes = append(p.Changes, Change{"set brainspike.dir in", "this clone's git config", accept})
	}
}

func (p *Plan) fill(name string, c *config.Config) string {
	var out strings.Builder
	t, err := template.New(name).Funcs(template.FuncMap{"mark": func() string { return mark }}).ParseFS(templates, "templates/"+name)
	p.fail(err)
	if err == nil {
		p.fail(t.Execute(&out, c))
	}
	return out.String()
}
