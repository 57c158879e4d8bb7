// Package config reads the user's config.toml. Nothing in a project is ever read
// as configuration.
package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/tomlfile"
)

// The values of the nudge key.
const (
	NudgeLater = "later"
	NudgeNow   = "now"
	NudgeOff   = "off"
)

// Config is config.toml with the defaults filled in.
type Config struct {
	// Nudge says when to ask whether anything is worth keeping.
	Nudge string
	// Briefing shows memories at the start of a conversation.
	Briefing bool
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

	lines tomlfile.Lines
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
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.unreadable(err)
	}
	return c
}

// Parse reads the text of a config.toml.
func Parse(data []byte) *Config {
	c := &Config{Nudge: NudgeLater, Briefing: true, ResidentIdle: 30 * time.Minute, Probes: map[string]Probe{}}
	if len(data) == 0 {
		return c
	}
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // what is no text fails as TOML
	root, lines, err := tomlfile.Parse(Path(), text)
	if c.lines = lines; err != nil {
		c.unreadable(err)
	} else {
		c.read(table{c, "", root})
	}
	return c
}

// unreadable keeps projects apart, in case that is what the file asked for.
func (c *Config) unreadable(err error) {
	c.Isolate = true
	c.Problems = append(c.Problems, err)
}

func (c *Config) read(root table) {
	root.only("nudge", "briefing", "resident_idle", "projects", "probes")
	if nudge, ok := get[string](root, "nudge", "a string"); ok {
		if nudge = strings.ToLower(nudge); slices.Contains([]string{NudgeLater, NudgeNow, NudgeOff}, nudge) {
			c.Nudge = nudge
		} else {
			root.mistyped("nudge", `"later", "now" or "off"`)
		}
	}
	if briefing, ok := get[bool](root, "briefing", "true or false"); ok {
		c.Briefing = briefing
	}
	if idle, ok := root.duration("resident_idle"); ok {
		c.ResidentIdle = idle
	}
	c.readProjects(root.sub("projects"))
	// Any mistake so far may be a misspelt wish to keep projects apart.
	c.Isolate = c.Isolate || len(c.Problems) > 0

	probes := root.sub("probes")
	for _, name := range slices.Sorted(maps.Keys(probes.values)) {
		c.Probes[name] = readProbe(probes.sub(name))
	}
}

func (c *Config) readProjects(t table) {
	t.only("isolate", "exclude")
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

func readProbe(t table) (p Probe) {
	if enabled, ok := get[bool](t, "enabled", "true or false"); ok {
		p.Enabled = &enabled
	}
	p.Timeout, _ = t.duration("timeout")
	const want = "a whole number from 1"
	if limit, ok := get[int64](t, "limit", want); ok && limit < 1 {
		t.mistyped("limit", want)
	} else {
		p.Limit = int(limit)
	}
	p.Settings = maps.Clone(t.values)
	maps.DeleteFunc(p.Settings, func(key string, _ any) bool { return slices.Contains(hostKeys, key) })
	return p
}

// CheckProbes adds the problems that show only once the probes are known: a
// table for no probe, and a key that its probe does not read. keys maps each
// probe to its setting keys, or to nil if it could not say.
func (c *Config) CheckProbes(keys map[string][]string) {
	for _, name := range slices.Sorted(maps.Keys(c.Probes)) {
		if own, known := keys[name]; !known {
			table{c, "probes", nil}.unknown("probe", name, slices.Sorted(maps.Keys(keys)))
		} else if own != nil {
			table{c, "probes." + name, c.Probes[name].Settings}.only(slices.Concat(hostKeys, own)...)
		}
	}
}
