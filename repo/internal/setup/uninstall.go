package setup

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// Uninstall plans to remove all that runs or claims a gate. The memory, the handoffs
// and the config are the team's own writing, and stay.
func Uninstall(ctx context.Context, r git.Repo) (*Plan, error) {
	if !Wired(r) && !Accepted(ctx, r) && len(PresentCI(r)) == 0 && !markedUninstalled(r) {
		return newPlan(r), nil
	}
	return uninstall(ctx, r, true)
}

// uninstall leaves this clone's own hook and config alone unless local is true.
func uninstall(ctx context.Context, r git.Repo, local bool) (*Plan, error) {
	p := newPlan(r)
	p.setting("uninstalled", "true")
	p.unwireClient(SettingsFile)
	for _, name := range skills {
		if strings.Contains(p.read(skillFile(name)), mark) {
			p.remove(skillFile(name))
		}
	}
	p.removeCIJobs()
	if laws := p.read(config.Laws); !markedUninstalled(r) { // later laws are not ours to change
		p.writeOrRemove(config.Laws, withoutGatedLaws(laws))
	}
	for _, m := range managers(ctx, r) {
		if err := m.removeGate(p); err != nil {
			p.note("The push gate may still be named in %s, where it now does nothing: %v.", m.files()[0], err)
		}
	}
	if local {
		p.unwireClient(LocalSettingsFile)
		p.unwireClone(ctx)
	}
	return p, p.err
}

func markedUninstalled(r git.Repo) bool {
	text, _ := r.Read(config.File)
	return config.MarksUninstalled(text)
}

// uninstalledByTeam takes the mark only as it came from a remote. Otherwise whoever
// was refused a push could write it, and push again.
func uninstalledByTeam(ctx context.Context, r git.Repo) bool {
	if !markedUninstalled(r) {
		return false
	}
	last := r.Ask(ctx, "log", "-1", "--format=%H", "-G^[[:space:]]*uninstalled", "--", config.File)
	text, _ := r.ReadAt(ctx, "HEAD", config.File)
	return config.MarksUninstalled(text) && last != "" && r.Ask(ctx, "for-each-ref", "--contains", last, "refs/remotes") != ""
}

func (p *Plan) unwireClient(name string) {
	f, err := LoadSettings(p.repo, name)
	if err != nil {
		p.fail(err)
		return
	}
	var rules struct{ Permissions struct{ Allow []string } }
	p.fail(f.Decode(&rules))
	p.fail(f.Replace(ours, nil))
	if !f.Changed() {
		return
	}
	text := git.Text(string(f.Bytes()))
	if i := slices.Index(rules.Permissions.Allow, landingRule); i >= 0 {
		text, err = removeJSON(text, []string{"permissions", "allow", strconv.Itoa(i)})
		p.fail(err)
	}
	if strings.Join(strings.Fields(text), "") == "{}" && !p.isLink(name) {
		text = ""
	}
	p.writeOrRemove(name, text)
}

func (p *Plan) unwireClone(ctx context.Context) {
	// A manager may have moved our hook aside, or pointed git at another folder since.
	own := filepath.Join(commonDir(ctx, p.repo), "hooks", "pre-push")
	for _, path := range slices.Compact([]string{own, GitHookPath(ctx, p.repo)}) {
		if _, planned := p.planned[p.relative(path)]; planned || isShared(ctx, p.repo, path) {
			continue
		}
		for _, suffix := range []string{"", legacySuffix, ".old"} {
			p.removeGateFrom(path + suffix)
		}
	}
	if Accepted(ctx, p.repo) {
		p.Changes = append(p.Changes, Change{"unset " + dirKey + " in", "this clone's git config", func() error {
			_, err := p.repo.Run(ctx, "config", "--local", "--unset-all", dirKey)
			return err
		}})
	}
}

var (
	// ourLaws matches templates/laws.md, in each wording that it has had. A formatter may
	// have wrapped it at any space.
	ourLaws = regexp.MustCompile(strings.ReplaceAll(`(?m)^(?:<!-- brainspike:laws -->|`+
		`🔴 gated: a gate refuses it\..*(?:\n.+)*? checks the claim\.|`+
		`[-*] 🔴 gated: (?:Never push a secret or personal data\.|After committing, update |Change the wiring in ).*(?:\n\x20.*)*|`+
		`[-*] ⚪ advisory: (?:Put what later work must know in a page|Change this file only through).*(?:\n\x20.*)*)\n`, " ", `\s+`))
	emptyLaws = regexp.MustCompile(`(?m)^## Laws\n+(#{1,2} |\z)`)
	gateName  = regexp.MustCompile(` ?\((?:gate|nudge): [^)]*\)`)
	demote    = strings.NewReplacer("🔴 gated", "⚪ advisory", "🟡 nudged", "⚪ advisory", "🔴", "⚪", "🟡", "⚪")
	namedLaw  = regexp.MustCompile(`(?i)(?:🔴 gated|🟡 nudged)|(?:🔴|🟡).*\((?:gate|nudge):`)
)

// withoutGatedLaws removes the laws that `init` wrote. The team's own stay, as advice,
// since nothing backs their badges any more.
func withoutGatedLaws(text string) string {
	var out strings.Builder
	for line := range strings.Lines(ourLaws.ReplaceAllString(endLine(text), "")) {
		if namedLaw.MatchString(line) && !strings.Contains(line, "⚪") { // a legend has all three badges
			line = demote.Replace(gateName.ReplaceAllString(line, ""))
		}
		out.WriteString(line)
	}
	if out.String() == endLine(text) {
		return text
	}
	return endLine(strings.TrimRight(emptyLaws.ReplaceAllString(out.String(), "$1"), "\n"))
}
