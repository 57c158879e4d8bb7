package setup

import (
	"cmp"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// lefthook gets the gate as a script. It would skip a command whenever the push leaves
// no file changed, as when one commit adds a secret and the next deletes it.
type lefthook struct{ config, script string }

const (
	lefthookEntry = "brainspike.sh"
	// lefthookRC is for a config that may skip the script. The hooks that lefthook
	// generates source the file that the setting rc names, before any condition is judged.
	lefthookRC        = ".lefthook/brainspike-rc.sh"
	lefthookRCSetting = "./" + lefthookRC
)

const lefthookRCScript = `# Written by brainspike repo sync. Every hook of lefthook sources this file, so the
# push gate runs even where the config skips pre-push.
[ "${0##*/}" = pre-push ] || return 0
` + block + `# The gate has run, and need not run again as a script.
export LEFTHOOK_EXCLUDE="` + lefthookEntry + `${LEFTHOOK_EXCLUDE:+,$LEFTHOOK_EXCLUDE}"
`

func findLefthook(r git.Repo) []manager {
	name := firstExisting(r, "lefthook .lefthook .config/lefthook", lefthookFormats)
	if name == "" {
		return nil
	}
	text, _ := r.Read(name)
	c, err := parseLefthook(name, text)
	debuglog.Dropped("read lefthook's config", err) // addGate reports it
	dir, _ := c.at("source_dir").(string)
	return []manager{lefthook{name, path.Join(cmp.Or(dir, ".lefthook"), "pre-push", lefthookEntry)}}
}

func (l lefthook) files() []string { return []string{l.config, l.script, lefthookRC} }

func (l lefthook) runsFrom(p *Plan, hook string) bool {
	sourcesGate := strings.Contains(hook, "&& . "+lefthookRCSetting+"\n") && runsGate(p.read(lefthookRC))
	return strings.Contains(hook, "call_lefthook") && (sourcesGate || l.merged(p).skips == "" && findsLefthook(p.repo, hook))
}

// lefthookInstaller is where a hook names the program that wrote it.
var lefthookInstaller = regexp.MustCompile(`(?m)^\s*elif (/\S+) -h >`)

// findsLefthook reports whether a hook will find its program. If it does not, it lets the push
// through. It also asks several package managers, but only running them would tell their answer.
func findsLefthook(r git.Repo, hook string) bool {
	programs := []string{"lefthook", filepath.Join(r.Root, "node_modules/lefthook/bin/index.js")}
	if found := lefthookInstaller.FindStringSubmatch(hook); found != nil {
		programs = append(programs, found[1])
	}
	return slices.ContainsFunc(programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

func (l lefthook) hasGate(p *Plan) bool {
	return l.listsGate(p.read(l.config)) && runsGate(p.read(l.script))
}

// listsGate reports whether a config has our script, and gives it git's list of refs.
func (l lefthook) listsGate(text string) bool {
	c, err := parseLefthook(l.config, text)
	return err == nil && c.at("pre-push", "scripts", lefthookEntry, "use_stdin") == true
}

func (l lefthook) addGate(p *Plan) error {
	text := p.read(l.config)
	if !l.listsGate(text) {
		var err error
		text, err = l.withEntry(text)
		if err != nil || !l.listsGate(text) {
			return fmt.Errorf("see that the file is valid, or add %q to pre-push.scripts yourself, "+
				"with runner sh and use_stdin true; then run `brainspike repo sync`", lefthookEntry)
		}
	}
	p.write(l.config, text)
	p.writeScript(l.script, GitHookScript)
	return nil
}

// secure has the gate run from lefthook's rc file, if the config may skip our script.
func (l lefthook) secure(p *Plan) error {
	merged := l.merged(p)
	switch {
	case merged.skips == "":
		return nil
	case merged.otherRC != "":
		return fmt.Errorf("lefthook may skip the push gate, since %s. Remove that, or the rc setting in %s, and run `brainspike repo sync`. "+
			"Until then, each `lefthook install` takes the gate out of git's hook, and `sync` puts it back", merged.skips, merged.otherRC)
	case !merged.ourRC:
		text, err := l.withRC(p.read(l.config))
		if err != nil {
			return fmt.Errorf("lefthook may skip the push gate, since %s, and rc cannot be set: %w", merged.skips, err)
		}
		p.write(l.config, text)
		p.note("lefthook may skip its pre-push scripts, since %s. The push gate therefore runs from %s.", merged.skips, lefthookRC)
	}
	if !runsGate(p.read(lefthookRC)) {
		p.write(lefthookRC, lefthookRCScript)
	}
	return nil
}

func (l lefthook) removeGate(p *Plan) error {
	text, err := l.withoutEntry(p.read(l.config))
	if err == nil {
		text, err = l.withoutRC(text)
	}
	if err != nil {
		return err
	}
	p.write(l.config, text)
	p.writeOrRemove(l.script, "")
	p.writeOrRemove(lefthookRC, "")
	return nil
}

var (
	lefthookPath  = []string{"pre-push", "scripts", lefthookEntry}
	lefthookTable = regexp.MustCompile(`(?m)\n?^[ \t]*\[pre-push\.scripts\.["']brainspike\.sh["']\].*\n(?:[ \t]*\w.*\n?)*`)
)

func (l lefthook) withEntry(text string) (string, error) {
	text, err := l.withoutEntry(text)
	if err != nil {
		return "", err
	}
	switch path.Ext(l.config) {
	case ".toml":
		return endLine(text) + "\n[pre-push.scripts.\"" + lefthookEntry + "\"]\nrunner = \"sh\"\nuse_stdin = true\n", nil
	case ".json", ".jsonc":
		return addJSON(text, lefthookPath, `{ "runner": "sh", "use_stdin": true }`)
	}
	return addYAML(text, lefthookPath[:2], lefthookEntry+":\n  runner: sh\n  use_stdin: true\n")
}

func (l lefthook) withoutEntry(text string) (string, error) {
	switch path.Ext(l.config) {
	case ".toml":
		return lefthookTable.ReplaceAllString(text, ""), nil
	case ".json", ".jsonc":
		return removeJSON(text, lefthookPath)
	}
	return removeYAML(text, lefthookPath)
}

func (l lefthook) withRC(text string) (string, error) {
	switch path.Ext(l.config) {
	case ".toml":
		return `rc = "` + lefthookRCSetting + "\"\n" + text, nil
	case ".json", ".jsonc":
		return addJSON(text, []string{"rc"}, `"`+lefthookRCSetting+`"`)
	}
	return addTopLevel(text, "rc: "+lefthookRCSetting+"\n")
}

var lefthookRCLine = regexp.MustCompile(`(?m)^[ \t]*rc[ \t]*=.*\n`)

func (l lefthook) withoutRC(text string) (string, error) {
	if c, err := parseLefthook(l.config, text); err != nil || c.at("rc") != lefthookRCSetting {
		return text, err
	}
	switch path.Ext(l.config) {
	case ".toml":
		return lefthookRCLine.ReplaceAllString(text, ""), nil
	case ".json", ".jsonc":
		return removeJSON(text, []string{"rc"})
	}
	return removeYAML(text, []string{"rc"})
}
