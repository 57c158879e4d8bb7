package doctor

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/repo/internal/config"
)

var (
	gated    = regexp.MustCompile(`(?i)🔴|[\[(*]gated[\])*:]|^\s*(?:[-*+]|\d+\.)\s+gated\b`)
	nudged   = regexp.MustCompile(`(?i)🟡|[\[(*]nudged[\])*:]|^\s*(?:[-*+]|\d+\.)\s+nudged\b`)
	legend   = regexp.MustCompile(`(?i)🔴.*🟡|🟡.*⚪|^[\W\d]*(?:gated|nudged)\W*$|^[\W\d]*(?:gated|nudged)\W*(?:=|means\b)`)
	named    = regexp.MustCompile("(?i)\\b(?:gate|nudge):\\s*(?:`([^`]+)`|([^)\\]>]+?)\\s*(?:[)\\]]|-->|$))")
	script   = regexp.MustCompile(`[\w./-]*(?:hooks/[\w.-]+|\.(?:sh|py)\b)`)
	lawStart = regexp.MustCompile(`^(?:\S|\s*(?:[-*+]|\d+\.)\s|\s*$)`)
)

// builtIn gives the gates by name, and the words by which a law that names no
// gate, as Hippocampus's do not, is taken to mean one.
var builtIn = map[string]*regexp.Regexp{
	"secret-scan": regexp.MustCompile(`(?i)\b(?:secrets?|PII|credentials?|personal data)\b`),
	"landing":     regexp.MustCompile(`(?i)\b(?:hand-?off|baton|land(?:ing)?)\b`),
	"drift":       regexp.MustCompile(`(?i)\bdrift\b|(?:hippocampus|brainspike-repo)\.toml`),
	"ci-static":   regexp.MustCompile(`(?i)\b(?:ci.static|lint\w*|type.?check\w*)\b`),
}

// falseClaims returns an error for each law whose badge nothing backs.
func falseClaims(text string, c *config.Config) (errs []error) {
	lines := strings.Split(text, "\n")
	for i, law := range lines {
		if legend.MatchString(law) || !gated.MatchString(law) && !nudged.MatchString(law) {
			continue
		}
		for _, next := range lines[i+1:] {
			if lawStart.MatchString(next) {
				break
			}
			law += " " + strings.TrimSpace(next)
		}
		name := ""
		if m := named.FindStringSubmatch(law); m != nil {
			name = m[1] + m[2]
		}
		claim := "a gate that does not exist; name one with (gate: NAME), or badge it advisory"
		backed := hasGate(law, name, c)
		if !gated.MatchString(lines[i]) {
			claim = "a nudge that does not exist; give a matching command as (nudge: COMMAND), or badge it advisory"
			backed = hasNudge(law, name, c)
		}
		if !backed {
			errs = append(errs, fmt.Errorf("%s:%d: %q claims %s", config.Laws, i+1, strings.TrimLeft(law, "-*+ \t"), claim))
		}
	}
	return errs
}

func hasGate(law, name string, c *config.Config) bool {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	if slices.ContainsFunc(c.Gates.Custom, func(g config.Gate) bool {
		if name != "" {
			return name == g.Path || name == path.Base(g.Path) || name == stem(g.Path)
		}
		return strings.Contains(law, path.Base(g.Path)) || strings.ContainsAny(stem(g.Path), "-_") && strings.Contains(law, stem(g.Path))
	}) {
		return true
	}
	for gate, words := range builtIn {
		meant := strings.EqualFold(strings.ReplaceAll(name, "_", "-"), gate) || name == "" && !script.MatchString(law) && words.MatchString(law)
		if meant && (gate != "ci-static" || c.Gates.CIStatic.Commands != "") {
			return true
		}
	}
	return false
}

func hasNudge(law, name string, c *config.Config) bool {
	if name == "" {
		name = law
	}
	return slices.ContainsFunc(c.Nudges, func(n config.Nudge) bool {
		found, _ := n.Regex.Match(name)
		return found || name == n.Match || strings.Contains(law, n.Message)
	})
}
