// Package config reads the user's config.toml. Nothing in a project is ever read
// as configuration.
package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/tomlfile"
)

// The values of the nudge key.
const (
	NudgeLater = "later"
	NudgeNow   = "now"
	NudgeOff   = "off"
)

// The values of the learn key.
const (
	LearnAsk  = "ask"
	LearnAuto = "auto"
	LearnOff  = "off"
)

// The values of the eagerness key.
const (
	Quiet  = "quiet"
	Normal = "normal"
	Eager  = "eager"
)

// maxMapBytes keeps a briefing under the 10,000 characters that Claude Code takes
// from a hook.
const maxMapBytes = 8000

// Config is config.toml with the defaults filled in.
type Config struct {
	// Nudge says when to ask whether anything is worth keeping.
	Nudge string
	// Learn says whether lessons are drawn from conversations in the background, or the
	// user is only told that there is something to learn.
	Learn string
	// Briefing shows memories at the start of a conversation.
	Briefing bool
	// Notify shows the user a line whenever the agent gets crumbs.
	Notify bool
	// MapBytes is the budget of the briefing's map. With 0 there is none.
	MapBytes int
	// Eagerness says how good a match must be to be shown.
	Eagerness string
	// ResidentIdle is how long an unused probe stays.
	ResidentIdle time.Duration
	// Isolate and Exclude come from [projects].
	Isolate bool
	Exclude []string
	// Probes holds the [probes.NAME] tables.
	Probes map[string]Probe
	// Problems are the file's mistakes, each with its line. The rest of the file
	// still applies.
	Problems []error

	// allOff is true if a part of the file that cannot be read may have disabled any probe.
	allOff bool
	lines  tomlfile.Lines
	// byProject holds the settings of each [projects."PATH"] table, by its path.
	byProject map[string]*Config
	// probeTables are all [probes] tables, those of projects too.
	probeTables []table
}

// Probe is one probe's table.
type Probe struct {
	// Enabled is nil unless the file decides.
	Enabled *bool
	// Timeout and Limit are zero unless set.
	Timeout time.Duration
	Limit   int
	// Settings holds the other keys, which belong to the probe.
	Settings map[string]any
}

// SettingsJSON is how the probe's own keys travel to it.
func (p Probe) SettingsJSON() string {
	data, err := json.Marshal(p.Settings)
	if err != nil || p.Settings == nil {
		return "{}"
	}
	return string(data)
}

// Path is where the file lives.
func Path() string { return paths.Config("config.toml") }

// Err joins the Problems.
func (c *Config) Err() error { return errors.Join(c.Problems...) }

// Load reads the file. A missing one gives the defaults.
func Load() *Config {
	data, err := os.ReadFile(Path())
	c := Parse(data)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		c.unreadable(err)
	}
	return c
}

// Parse reads the text of a config.toml.
func Parse(data []byte) *Config {
	c := &Config{Nudge: NudgeLater, Learn: LearnAsk, Briefing: true, Notify: true, MapBytes: 2000, Eagerness: Normal, ResidentIdle: 30 * time.Minute, Probes: map[string]Probe{}}
	if len(data) == 0 {
		return c
	}
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // what is no text fails as TOML
	file, err := tomlfile.Salvage(Path(), text)
	if err != nil {
		c.unreadable(err)
		return c
	}
	c.lines = file.Lines
	c.read(table{c, "", file.Values})
	c.makeUpFor(file.Lost)
	c.holdBackLearning()
	return c
}

// Probe returns the settings of the probe with that name, which may have no table.
func (c *Config) Probe(name string) Probe {
	p := c.Probes[name]
	if c.allOff {
		p.Enabled = new(false)
	}
	return p
}

// projectKeys are the keys that may stand both at the top and in a project's table.
var projectKeys = []string{"nudge", "learn", "briefing", "notify", "map_bytes", "eagerness", "probes"}

func (c *Config) read(root table) {
	root.only(append([]string{"resident_idle", "projects"}, projectKeys...)...)
	c.readChoices(root)
	if idle, ok := root.duration("resident_idle"); ok {
		c.ResidentIdle = idle
	}
	projects := root.sub("projects")
	c.readProjects(projects)
	// Any mistake so far may be a misspelt wish to keep projects apart.
	c.Isolate = c.Isolate || len(c.Problems) > 0
	c.readProbes(root.sub("probes"))

	c.byProject = map[string]*Config{}
	for _, key := range slices.Sorted(maps.Keys(projects.values)) {
		if !isProjectPath(key) {
			continue
		}
		t := projects.sub(key)
		t.only(projectKeys...)
		own := new(*c)
		own.Probes = maps.Clone(c.Probes)
		own.readChoices(t)
		own.readProbes(t.sub("probes"))
		c.byProject[key] = own
	}
}

// readChoices reads the projectKeys but for probes. A key that t lacks stays as it is.
func (c *Config) readChoices(t table) {
	c.Nudge = t.choice("nudge", c.Nudge, NudgeLater, NudgeNow, NudgeOff)
	c.Learn = t.choice("learn", c.Learn, LearnAsk, LearnAuto, LearnOff)
	c.Eagerness = t.choice("eagerness", c.Eagerness, Quiet, Normal, Eager)
	if briefing, ok := get[bool](t, "briefing", "true or false"); ok {
		c.Briefing = briefing
	}
	if notify, ok := get[bool](t, "notify", "true or false"); ok {
		c.Notify = notify
	}
	want := fmt.Sprintf("a whole number from 0 to %d", maxMapBytes)
	if size, ok := get[int64](t, "map_bytes", want); ok {
		c.MapBytes = int(max(0, min(size, maxMapBytes)))
		if int64(c.MapBytes) != size {
			t.mistyped("map_bytes", want)
		}
	}
}

func isProjectPath(key string) bool {
	return strings.HasPrefix(key, "/") || strings.HasPrefix(key, "~/")
}

// For returns the settings that hold in one project. Of the tables for its folder and
// for the folders above it, the nearest counts. A worktree has its main checkout's.
func (c *Config) For(p project.Project) *Config {
	nearest := ""
	chosen := c
	for _, key := range slices.Sorted(maps.Keys(c.byProject)) {
		dir := project.Resolve(paths.Expand(key))
		if (project.Below(dir, p.Cwd) || project.Below(dir, p.Main)) && len(dir) > len(nearest) {
			nearest = dir
			chosen = c.byProject[key]
		}
	}
	own := *chosen
	own.Problems = c.Problems
	own.probeTables = c.probeTables
	return &own
}

func (c *Config) readProjects(t table) {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		_, isTable := t.values[key].(map[string]any)
		switch {
		case key == "isolate", key == "exclude", isProjectPath(key):
		case isTable:
			t.report(key, fmt.Sprintf(`%q in [projects] must be the project's whole path, as in [projects."~/work/%s"]`, key, key))
		default:
			t.unknown("key", key, []string{"isolate", "exclude"})
		}
	}
	c.Isolate, _ = get[bool](t, "isolate", "true or false")
	const want = `a list of names or glob patterns, such as ["client-*"]`
	list, _ := get[[]any](t, "exclude", want)
	for _, item := range list {
		pattern, ok := item.(string)
		if _, err := path.Match(pattern, ""); !ok || err != nil {
			t.mistyped("exclude", want)
			return
		}
		c.Exclude = append(c.Exclude, pattern)
	}
}

// hostKeys are the keys of a probe's table that the host reads.
var hostKeys = []string{"enabled", "timeout", "limit"}

// readProbes reads a [probes] table over what c holds already, key by key.
func (c *Config) readProbes(probes table) {
	checked := table{probes.config, probes.path, map[string]any{}}
	for _, name := range slices.Sorted(maps.Keys(probes.values)) {
		t := probes.sub(name)
		c.Probes[name] = readProbe(t, c.Probes[name])
		checked.values[name] = t.values
	}
	probes.config.probeTables = append(probes.config.probeTables, checked)
}

func readProbe(t table, p Probe) Probe {
	// A value of another type, such as "no", counts as false.
	if _, set := t.values["enabled"]; set {
		enabled, _ := get[bool](t, "enabled", "true or false")
		p.Enabled = &enabled
	}
	if timeout, ok := t.duration("timeout"); ok {
		p.Timeout = timeout
	}
	const want = "a whole number from 1"
	if limit, ok := get[int64](t, "limit", want); ok && limit < 1 {
		t.mistyped("limit", want)
	} else if ok {
		p.Limit = int(limit)
	}
	settings := map[string]any{}
	maps.Copy(settings, p.Settings)
	maps.Copy(settings, t.values)
	maps.DeleteFunc(settings, func(key string, _ any) bool { return slices.Contains(hostKeys, key) })
	p.Settings = settings
	return p
}

// CheckProbes adds the problems that show only once the probes are known: a
// table for no probe, and a key that its probe does not read. keys maps each
// probe to its setting keys, or to nil if it could not say.
func (c *Config) CheckProbes(keys map[string][]string) {
	for _, probes := range c.probeTables {
		probes.config = c
		for _, name := range slices.Sorted(maps.Keys(probes.values)) {
			if own, known := keys[name]; !known {
				probes.unknown("probe", name, slices.Sorted(maps.Keys(keys)))
			} else if own != nil {
				probes.sub(name).only(slices.Concat(hostKeys, own)...)
			}
		}
	}
}

// Env reads a variable as a yes or no. Unset or empty gives fallback.
func Env(name string, fallback bool) bool {
	value := strings.ToLower(strings.TrimSpace(os.Getenv(name)))
	if value == "" {
		return fallback
	}
	return !slices.Contains([]string{"0", "false", "no", "off"}, value)
}
