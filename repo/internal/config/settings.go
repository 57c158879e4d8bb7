package config

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// The values of Settings.CI and Settings.Land.
const (
	NoCI            = "none"
	LandAfterCommit = "after-commit"
	LandBeforePush  = "before-push"
)

// Settings are the config's top-level keys and its exemptions.
type Settings struct {
	// CI is NoCI where the team writes its own job, and otherwise empty.
	CI string `toml:"ci,omitempty"`
	// Land says when the agent must update the handoff.
	Land string `toml:"land"`
	// Uninstalled tells the clones that were set up earlier that the gates have ended.
	Uninstalled bool        `toml:"uninstalled,omitempty"`
	Exemptions  []Exemption `toml:"exempt,omitempty"`
}

// Exemption lets one value pass in one file.
type Exemption struct {
	Fingerprint string `toml:"fingerprint"`
	Reason      string `toml:"reason"`
}

var fingerprintForm = regexp.MustCompile(`^[0-9a-f]{16}$`)

// MarksUninstalled reports whether the text of File ends the gates, whatever mistakes
// its other keys hold.
func MarksUninstalled(text string) bool {
	var keys map[string]any
	return toml.Unmarshal([]byte(text), &keys) == nil && keys["uninstalled"] == true
}

func (s *Settings) check(doc *document) {
	if s.Uninstalled && doc.name != File {
		doc.report("uninstalled", "delete this line, and run `brainspike repo uninstall`, which writes it to %s", File)
	}
	if s.CI != "" && s.CI != NoCI {
		doc.report("ci", "ci can only be %q; `brainspike repo init --ci HOST` chooses a host", NoCI)
	}
	if s.Land != LandAfterCommit && s.Land != LandBeforePush {
		doc.report("land", "land must be %q or %q", LandAfterCommit, LandBeforePush)
	}
	for i := range s.Exemptions {
		e := &s.Exemptions[i]
		key := fmt.Sprint("exempt.", i)
		e.Fingerprint = strings.ToLower(strings.TrimSpace(e.Fingerprint))
		doc.require(key, "reason", e.Reason)
		if !fingerprintForm.MatchString(e.Fingerprint) {
			doc.report(key+".fingerprint", `[[exempt]] needs a "fingerprint": the 16 characters that `+"`brainspike repo scan` prints")
		}
	}
}
