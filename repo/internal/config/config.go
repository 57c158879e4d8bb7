// Package config is the one reader of a repo's brainspike-repo.toml and hippocampus.toml,
// and of the pattern file that they name. Every mistake is reported with its line.
package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/internal/tomlfile"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// The files of a repo that opted in.
const (
	File = "brainspike-repo.toml"
	// HippocampusFile is read as File is, and never written.
	HippocampusFile = "hippocampus.toml"

	Laws        = "CLAUDE.md"
	ThreatModel = "THREAT_MODEL.md"
	MemoryDir   = ".memory"
	Routes      = MemoryDir + "/MEMORY.md"
	StateDir    = ".workstate"
	Handoff     = StateDir + "/HANDOFF.md"
	Handoffs    = StateDir + "/handoffs"
	OpenWork    = StateDir + "/open-work.md"
)

const maxFixtures = 10

// Config is what the config files say, with the defaults filled in.
type Config struct {
	Settings
	Gates struct {
		CIStatic struct {
			Commands string `toml:"commands,omitempty"`
		} `toml:"ci_static"`
		Custom []Gate `toml:"custom,omitempty"`
	} `toml:"gates"`
	Nudges []Nudge `toml:"nudges,omitempty"`
	Scan   struct {
		PatternFile string   `toml:"extra_pattern_file,omitempty"`
		Fixtures    []string `toml:"fixture_allowlist,omitempty"`
	} `toml:"scan"`
	Memory struct {
		Cap int `toml:"claude_md_cap"`
	} `toml:"memory"`
	Auditor struct {
		ThreatModel string `toml:"threat_model,omitempty"`
	} `toml:"auditor"`
	Paths struct {
		DecisionLog   string `toml:"decision_log,omitempty"`
		OnboardingDoc string `toml:"onboarding_doc,omitempty"`
	} `toml:"paths"`

	// Patterns holds the pattern file. Parse leaves it empty.
	Patterns []Pattern `toml:"-"`

	// named holds each path that the files name, and where.
	named []reference
}

// Gate is a hook script of the repo's own.
type Gate struct {
	Path    string `toml:"path"`
	Event   string `toml:"event"`
	Matcher string `toml:"matcher,omitempty"`
	// Trip is a shell command that the gate must refuse.
	Trip string `toml:"trip,omitempty"`
}

// Nudge is a reminder for the first command that matches.
type Nudge struct {
	Match   string `toml:"match"`
	Message string `toml:"message"`
	Source  string `toml:"source,omitempty"`
	Regex   Regex  `toml:"-"`
	// File is the config file that holds it.
	File string `toml:"-"`
}

// events are those of the client that a custom gate can be wired to. The client
// ignores any other name, which would leave a gate that never runs.
var events = []string{
	"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "UserPromptSubmit", "Notification",
	"SessionStart", "SessionEnd", "Stop", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact",
}

// Load reads the worktree's config, and checks every path in it. Paths in fresh
// are about to be written, and pass.
func Load(ctx context.Context, r git.Repo, fresh ...string) (*Config, error) {
	c, err := Peek(r)
	if err != nil {
		return nil, err
	}
	if err := c.checkPaths(ctx, r, fresh); err != nil {
		return nil, err
	}
	return c, c.readPatterns(func(name string) (string, error) {
		if !r.Exists(name) { // a sparse checkout leaves it out
			return r.ReadAt(ctx, "HEAD", name)
		}
		return r.Read(name)
	})
}

// Peek reads the worktree's config without starting git, and so without checking
// its paths. A missing file gives the defaults.
func Peek(r git.Repo) (*Config, error) { return read(r.Read) }

// At reads the config and patterns as they were at a commit.
func At(ctx context.Context, r git.Repo, commit string) (*Config, error) {
	readFile := func(name string) (string, error) { return r.ReadAt(ctx, commit, name) }
	c, err := read(readFile)
	if err != nil {
		return nil, err
	}
	return c, c.readPatterns(readFile)
}

// Exists reports whether the worktree has a config file.
func Exists(r git.Repo) bool { return r.Exists(File) || r.Exists(HippocampusFile) }

func read(readFile func(name string) (string, error)) (*Config, error) {
	c := defaults()
	for _, name := range []string{HippocampusFile, File} {
		text, err := readFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if err := c.add(name, text); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Parse reads the text of File.
func Parse(text string) (*Config, error) {
	c := defaults()
	return c, c.add(File, text)
}

func defaults() *Config {
	c := &Config{}
	c.Land = LandAfterCommit
	c.Memory.Cap = 100
	return c
}

// add reads one file. Its lists extend those of c, and its other values replace them.
func (c *Config) add(name, text string) error {
	file := &Config{}
	file.Land = c.Land
	file.Memory.Cap = c.Memory.Cap
	doc, err := decode(name, text, file)
	if err != nil {
		return err
	}
	file.check(doc)
	c.CI = cmp.Or(file.CI, c.CI)
	c.Land = file.Land
	c.Uninstalled = file.Uninstalled
	c.Exemptions = append(c.Exemptions, file.Exemptions...)
	c.Gates.CIStatic.Commands = cmp.Or(file.Gates.CIStatic.Commands, c.Gates.CIStatic.Commands)
	c.Gates.Custom = append(c.Gates.Custom, file.Gates.Custom...)
	c.Nudges = append(c.Nudges, file.Nudges...)
	c.Scan.PatternFile = cmp.Or(file.Scan.PatternFile, c.Scan.PatternFile)
	c.Scan.Fixtures = append(c.Scan.Fixtures, file.Scan.Fixtures...)
	c.Memory = file.Memory
	c.Auditor = cmp.Or(file.Auditor, c.Auditor)
	c.Paths.DecisionLog = cmp.Or(file.Paths.DecisionLog, c.Paths.DecisionLog)
	c.Paths.OnboardingDoc = cmp.Or(file.Paths.OnboardingDoc, c.Paths.OnboardingDoc)
	c.named = append(c.named, file.references(doc)...)
	if n := len(c.Scan.Fixtures); n > maxFixtures {
		doc.report("scan.fixture_allowlist", "fixture_allowlist has %d paths; at most %d are allowed", n, maxFixtures)
	}
	return doc.err()
}

// check reports the mistakes in one file's values, compiles its regexes and cleans its paths.
func (c *Config) check(doc *document) {
	c.Settings.check(doc)
	if c.Memory.Cap < 1 {
		doc.report("memory.claude_md_cap", "claude_md_cap must be 1 or more")
	}
	for i, g := range c.Gates.Custom {
		key := fmt.Sprint("gates.custom.", i)
		doc.require(key, "path", g.Path)
		if doc.require(key, "event", g.Event) && !slices.Contains(events, g.Event) {
			doc.report(key+".event", "unknown event %q; %s", g.Event, tomlfile.Suggest(g.Event, events))
		}
		if g.Matcher != "*" {
			doc.compile(key+".matcher", g.Matcher)
		}
		if g.Trip != "" && g.Event != "PreToolUse" {
			doc.report(key+".trip", "trip is a shell command, so it needs event = \"PreToolUse\"")
		}
	}
	for i := range c.Nudges {
		n := &c.Nudges[i]
		key := fmt.Sprint("nudges.", i)
		doc.require(key, "match", n.Match)
		doc.require(key, "message", n.Message)
		n.Regex = doc.compile(key+".match", n.Match)
		n.File = doc.name
	}
	for _, ref := range c.references(doc) {
		*ref.path = path.Clean(*ref.path)
		if !filepath.IsLocal(*ref.path) {
			doc.report(ref.key, "%q must be a path inside the repository, from its top", *ref.path)
		}
	}
}

// ThreatModelPath returns the file that the auditor reads.
func (c *Config) ThreatModelPath() string {
	if c.Auditor.ThreatModel == "" {
		return ThreatModel
	}
	return c.Auditor.ThreatModel
}
