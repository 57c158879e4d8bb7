package setup

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/brainspike/brainspike/repo/internal/git"
)

// husky runs the script of each hook's name in its folder.
type husky struct{ dir string }

// huskyGenerated is the ignored folder, inside husky's own, that git is pointed at.
const huskyGenerated = "_"

var huskyCommand = regexp.MustCompile(`\bhusky(?: +install)?(?: +([\w.][\w./-]*))?`)

func findHusky(ctx context.Context, r git.Repo) []manager {
	hooks, _ := filepath.Rel(r.Root, r.GitPath(ctx, "hooks"))
	if filepath.Base(hooks) == huskyGenerated && filepath.IsLocal(hooks) {
		return []manager{husky{filepath.Dir(hooks)}}
	}
	if r.Exists(".husky") {
		return []manager{husky{".husky"}}
	}
	// Before the first package install, only the script that will run husky tells.
	var manifest struct {
		Scripts struct{ Prepare, Postinstall string }
	}
	text, _ := r.Read("package.json")
	if json.Unmarshal([]byte(text), &manifest) != nil {
		return nil
	}
	switch m := huskyCommand.FindStringSubmatch(manifest.Scripts.Prepare + ";" + manifest.Scripts.Postinstall); {
	case m == nil:
		return nil
	case filepath.IsLocal(m[1]):
		return []manager{husky{m[1]}}
	}
	return []manager{husky{".husky"}}
}

func (h husky) script() string  { return path.Join(h.dir, "pre-push") }
func (h husky) files() []string { return []string{h.script()} }

func (husky) runsFrom(_ *Plan, hook string) bool {
	return strings.Contains(hook, `. "$(dirname "$0")/h"`) || strings.Contains(hook, `. "${0%/*}/h"`)
}

func (h husky) hasGate(p *Plan) bool { return runsGate(p.read(h.script())) }

func (h husky) addGate(p *Plan) error {
	switch old := p.read(h.script()); {
	case old == "":
		p.writeScript(h.script(), GitHookScript)
	case p.isLink(h.script()):
		return errors.New("it is a link, which other hooks may share; replace it with a file")
	case strings.HasPrefix(old, "#!") && !shellScript.MatchString(old):
		return errors.New("it is not a shell script")
	default:
		p.write(h.script(), withBlock(old))
	}
	return nil
}

func (husky) secure(*Plan) error { return nil }

func (h husky) removeGate(p *Plan) error {
	old := p.read(h.script())
	rest := anyBlock.ReplaceAllString(old, "")
	if rest == shebang && rest != old {
		rest = ""
	}
	p.writeOrRemove(h.script(), rest)
	return nil
}
