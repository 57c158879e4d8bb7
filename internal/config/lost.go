package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/tomlfile"
)

// unreadable assumes the most private settings, since the file may have asked for them.
func (c *Config) unreadable(err error) {
	c.Isolate = true
	c.allOff = true
	c.Problems = append(c.Problems, withAllOff(err))
}

func withAllOff(err error) error {
	return fmt.Errorf("%w; every probe stays off until the file is mended", err)
}

// makeUpFor assumes that the statements that a syntax error cost were there for privacy.
// A probe that lost a setting stays off, so that it never runs with a default that the
// user meant to replace.
func (c *Config) makeUpFor(lost []tomlfile.Lost) {
	var problems []error
	for _, l := range lost {
		if slices.Equal(l.Words, []string{"projects"}) { // a header that has lost both brackets
			l.Table = nil
		}
		affected := append(slices.Collect(maps.Values(c.byProject)), c)
		key := slices.Concat(l.Table, l.Words)
		ofProject := len(l.Table) > 1 && l.Table[0] == "projects" && c.byProject[l.Table[1]] != nil
		if ofProject {
			affected = []*Config{c.byProject[l.Table[1]]}
			key = key[2:]
		}
		isolate := !ofProject && (len(l.Table) == 0 || l.Table[0] != "probes")
		probe, unknownProbe := "", false
		if l.Words != nil {
			probe, unknownProbe = probeOf(key, l.IsHeader)
		}
		for _, each := range affected {
			each.Isolate = each.Isolate || isolate
			each.allOff = each.allOff || unknownProbe
			if probe != "" {
				off := each.Probes[probe]
				off.Enabled = new(false)
				each.Probes[probe] = off
			}
		}
		switch {
		case l.Err == nil:
		case probe != "":
			problems = append(problems, fmt.Errorf("%w; the probe %s stays off until that is mended", l.Err, probe))
		default:
			problems = append(problems, l.Err)
		}
	}
	if c.allOff {
		problems[0] = withAllOff(problems[0])
	}
	c.Problems = append(problems, c.Problems...)
}

// probeOf names the probe that must not run without the setting with this key. unknown is
// true if there is one, and the key does not tell which.
func probeOf(key []string, isHeader bool) (name string, unknown bool) {
	i := slices.IndexFunc(key, func(part string) bool { return strings.EqualFold(part, "probes") })
	switch {
	case i < 0:
		return "", slices.Contains(key, "enabled") || isHeader && !strings.EqualFold(key[0], "projects")
	// In a header, a stray character may have cut the name in two.
	case i+1 == len(key), isHeader && i+2 < len(key) && key[i+2] != "enabled":
		return "", true
	case i+2 < len(key) && (key[i+2] == "timeout" || key[i+2] == "limit"):
		return "", false
	}
	return strings.ToLower(key[i+1]), false
}

// holdBackLearning turns "auto" into "ask" in a file with a mistake, which may have been
// meant to keep some project's conversations from being sent to a model.
func (c *Config) holdBackLearning() {
	if len(c.Problems) == 0 {
		return
	}
	heldBack := false
	for _, each := range append(slices.Collect(maps.Values(c.byProject)), c) {
		if each.Learn == LearnAuto {
			each.Learn, heldBack = LearnAsk, true
		}
	}
	if heldBack {
		c.Problems[0] = fmt.Errorf(`%w; learn = "auto" counts as "ask" until the file is mended`, c.Problems[0])
	}
}
