package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

// lefthookFormats are the extensions of a config, in the order that lefthook tries them.
const lefthookFormats = ".yml .yaml .json .jsonc .toml"

// lefthookConfig is one of the files that lefthook merges.
type lefthookConfig map[string]any

func parseLefthook(name, text string) (lefthookConfig, error) {
	var c map[string]any
	var err error
	switch path.Ext(name) {
	case ".toml":
		err = toml.Unmarshal([]byte(text), &c)
	case ".json", ".jsonc":
		var standard []byte
		standard, err = hujson.Standardize([]byte(text))
		if err == nil {
			err = json.Unmarshal(standard, &c)
		}
	default:
		err = yaml.Unmarshal([]byte(text), &c)
	}
	return c, err
}

// at returns the value under a path of keys, or nil.
func (c lefthookConfig) at(keys ...string) any {
	var value any = map[string]any(c)
	for _, key := range keys {
		value = members(value)[key]
	}
	return value
}

// members returns a mapping with its keys in lower case, since lefthook takes most in any.
func members(value any) map[string]any {
	lower := map[string]any{}
	switch mapping := value.(type) {
	case map[string]any:
		for key, member := range mapping {
			lower[strings.ToLower(key)] = member
		}
	case map[any]any: // YAML with a number or a boolean among its keys
		for key, member := range mapping {
			lower[strings.ToLower(fmt.Sprint(key))] = member
		}
	}
	return lower
}

// list reads a setting that is one value or several.
func list(value any) (items []string) {
	values, isList := value.([]any)
	if !isList && value != nil {
		values = []any{value}
	}
	for _, item := range values {
		items = append(items, fmt.Sprint(item))
	}
	return items
}

// lefthookMerged is what all of lefthook's files together mean for the gate. A condition
// counts even if a later file lifts it, since a teammate may lack that file.
type lefthookMerged struct {
	// skips says why our script may not run, and is empty if it always does.
	skips string
	ourRC bool
	// otherRC is a file that sets rc to something else.
	otherRC string

	visited map[string]bool
	// tags are the script's, and excluded maps each of exclude_tags to its file.
	tags     []string
	excluded map[string]string
}

func (l lefthook) merged(p *Plan) lefthookMerged {
	m := lefthookMerged{visited: map[string]bool{}, tags: []string{lefthookEntry}, excluded: map[string]string{}}
	m.add(p, l.config)
	if local := firstExisting(p.repo, "lefthook-local .lefthook-local .config/lefthook-local", lefthookFormats); local != "" {
		m.add(p, local)
	}
	for _, tag := range m.tags {
		if file := m.excluded[tag]; file != "" {
			m.doubt("%s has %q in pre-push.exclude_tags", file, tag)
		}
	}
	return m
}

func (m *lefthookMerged) doubt(format string, args ...any) {
	m.skips = cmp.Or(m.skips, fmt.Sprintf(format, args...))
}

// add judges one file, and those that it extends.
func (m *lefthookMerged) add(p *Plan, name string) {
	if m.visited[name] {
		return
	}
	m.visited[name] = true
	text, planned := p.planned[name]
	var readErr error
	if !planned {
		text, readErr = p.repo.Read(name)
	}
	c, err := parseLefthook(name, text)
	if errors.Join(readErr, err) != nil {
		m.doubt("%q cannot be read", name)
		return
	}
	m.judge(name, c)
	for _, glob := range list(c.at("extends")) {
		if !fs.ValidPath(path.Clean(glob)) {
			m.doubt("%s extends %q, which is outside the repository", name, glob)
			continue
		}
		matches, _ := fs.Glob(os.DirFS(p.repo.Root), path.Clean(glob)) // lefthook fails on a bad glob, which refuses the push
		for _, match := range matches {
			m.add(p, match)
		}
	}
}

func (m *lefthookMerged) judge(name string, c lefthookConfig) {
	if rc := c.at("rc"); rc == lefthookRCSetting {
		m.ourRC = true
	} else if rc != nil {
		m.otherRC = name
	}
	if len(list(c.at("remotes"))) > 0 {
		m.doubt("%s takes settings from remotes, which can change at any time", name)
	}
	if c.at("lefthook") != nil {
		m.doubt("%s names a program to run in lefthook's place", name)
	}
	hook := members(c.at("pre-push"))
	if hook["skip"] != nil && hook["skip"] != false {
		m.doubt("%s sets pre-push.skip", name)
	}
	if hook["only"] != nil && hook["only"] != true {
		m.doubt("%s sets pre-push.only", name)
	}
	for _, tag := range list(hook["exclude_tags"]) {
		m.excluded[tag] = name
	}
	script := members(c.at("pre-push", "scripts", lefthookEntry))
	m.tags = append(m.tags, list(script["tags"])...)
	for _, key := range slices.Sorted(maps.Keys(script)) {
		if !leavesScriptAlone(key, script[key]) {
			m.doubt("%s sets %q for %s", name, key, lefthookEntry)
		}
	}
}

// leavesScriptAlone reports whether our script still runs, with git's arguments and input,
// under one of its settings. A setting that is unknown here is taken to stop it.
func leavesScriptAlone(key string, value any) bool {
	switch key {
	case "tags", "priority", "fail_text", "timeout":
		return true
	case "runner":
		return value == "sh" || value == "bash"
	case "use_stdin":
		return value == true
	case "skip":
		return value == false
	}
	return false
}
