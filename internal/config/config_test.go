package config

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/tomlfile"
)

const sample = `nudge = "NOW"

[projects]
exclude = ["client-*"]

[probes.notes]
timeout = "1.5 s"
limit = 2
folders = ["~/notes"]
`

func TestSavedFormsReadAlike(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{sample, "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"), utf16, strings.Replace(sample, `"1.5 s"`, "1.5", 1)} {
		c := Parse([]byte(text))
		notes := c.Probes["notes"]
		if c.Nudge != NudgeNow || c.Isolate || len(c.Exclude) != 1 || c.Err() != nil ||
			notes.Timeout != 1500*time.Millisecond || notes.Limit != 2 || notes.SettingsJSON() != `{"folders":["~/notes"]}` {
			t.Errorf("%q gave %+v", text, c)
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n[probes.notes]\ntimout = 1":      `:3: unknown key "timout" in [probes.notes]; did you mean "timeout"?`,
		"\nprobes.notes = { foldrs = [] }":  `:2: unknown key "foldrs" in [probes.notes]; did you mean "folders"?`,
		"[probes.notes]\n\n[probes.note]":   `:3: unknown probe "note" in [probes]; did you mean "notes"?`,
		"[probes.notes]\nlimit = 0":         `:2: "limit" in [probes.notes] must be a whole number from 1`,
		"[probes.notes]\ntimeout = 'soon'":  `:2: "timeout" in [probes.notes] must be a time`,
		"[probes.notes]\nenabled = 'no'":    `:2: "enabled" in [probes.notes] must be true or false`,
		"\n\n[[projects]]":                  `:3: "projects" must be a table`,
		"eagerness = 'loud'":                `:1: "eagerness" must be "quiet", "normal" or "eager"`,
		"map_bytes = -1":                    `:1: "map_bytes" must be a whole number from 0 to 8000`,
		"[projects.shop]\nbriefing = false": `:1: "shop" in [projects] must be the project's whole path`,
		"nudge = 'never'":                   `:1: "nudge" must be "later", "now" or "off"`,
		"briefing = true\nnudge = off":      ":2: ",
	} {
		c := Parse([]byte(text))
		c.CheckProbes(map[string][]string{"notes": {"folders"}})
		if len(c.Problems) != 1 || !strings.Contains(c.Err().Error(), want) {
			t.Errorf("%q: got %v, want %s", text, c.Err(), want)
		}
	}
}

func TestAMistakeNeverOpensOtherProjects(t *testing.T) {
	for _, text := range []string{"[projects\nisolate = true", "[projects]\nisolat = true", "[projects]\nexclude = 'secret'", "[projects]\nexclude = ['[']", "[project]\nisolate = true"} {
		if c := Parse([]byte(text)); !c.Isolate || c.Err() == nil {
			t.Errorf("%q: isolate is %v, error %v", text, c.Isolate, c.Err())
		}
	}
}

func TestAProjectsTableOverridesKeyByKey(t *testing.T) {
	c := Parse([]byte(`map_bytes = 500
[probes.notes]
limit = 2
folders = ["a"]
[projects."/work"]
eagerness = "quiet"
[projects."/work/shop".probes.notes]
folders = ["b"]
foldrs = 1
`))
	for dir, want := range map[string]string{
		"/workshop": `normal 500 2 [a]`, "/work/api": `quiet 500 2 [a]`, "/work/shop/src": `normal 500 2 [b]`,
	} {
		own := c.For(project.Project{Cwd: dir, Root: dir, Main: dir})
		if got := fmt.Sprint(own.Eagerness, " ", own.MapBytes, own.Probes["notes"].Limit, own.Probes["notes"].Settings["folders"]); got != want {
			t.Errorf("%s: got %s, want %s", dir, got, want)
		}
		own.CheckProbes(map[string][]string{"notes": {"folders"}})
		if len(own.Problems) != 1 || !strings.Contains(own.Err().Error(), `:9: unknown key "foldrs"`) {
			t.Errorf("%s: problems are %v", dir, own.Problems)
		}
	}
}

func isOff(c *Config, probe string) bool {
	enabled := c.Probe(probe).Enabled
	return enabled != nil && !*enabled
}

func TestTheRestOfABrokenFileApplies(t *testing.T) {
	const before, after = "nudge = 'off'\n", "\n[probes.notes]\nfolders = [\n  'a', # b\n]\n[probes.team]\nenabled = false\n"
	for broken, line := range map[string]int{
		"eagerness = quiet": 2, `eagerness = "quiet`: 2, `eagerness = """quiet`: 2, "eagerness =\u00a0'quiet'": 2, "nudge = 'now'": 2,
		"# caf\xe9": 2, "[projects\nisolate = false": 2, "[projects]\nexclude = [\n 'a'\n 'b',\n]": 5, "[probes.x]\nlimit = = 2": 3,
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			c := Parse([]byte(strings.ReplaceAll(before+broken+after, "\n", newline)))
			if c.Nudge != NudgeOff || c.Probe("notes").SettingsJSON() != `{"folders":["a"]}` || !isOff(c, "team") || isOff(c, "notes") || isOff(c, "x") {
				t.Errorf("%q gave %+v", broken, c)
			}
			if len(c.Problems) != 1 || !strings.Contains(c.Err().Error(), fmt.Sprintf(":%d: ", line)) || c.Isolate == strings.Contains(broken, "probes") {
				t.Errorf("%q: isolate is %v, and the problems are %v", broken, c.Isolate, c.Problems)
			}
		}
	}
}

func TestAProbeThatLostASettingStaysOff(t *testing.T) {
	shop := project.Project{Cwd: "/shop", Root: "/shop", Main: "/shop"}
	for text, othersToo := range map[string]bool{
		"[probes.chats]\nenabled = False": false, "[probes.chats]\nenabled: false": false, "[probes.chats]\nenabled = 'no'": false,
		"[probes.chats]\nenabled\u00a0= false": false, "[probes.chats]\nenabled = true\nenabled = false": false,
		"[probes.chats\nenabled = false": false, "probes.chats]\nenabled = false": false, "[probes chats]\nenabled = false": false,
		"probes.chats\nenabled = false": false, "[probes.chats] enabled = false": false, "probes.chats.enabled = no": false,
		"[probes.chats]\n[probes.chats]\nenabled = false": false, "[probes]\nchats = { enabled = false": false,
		"[probes.chats]\nkeep = 30d\n[projects.'/shop']\nprobes.chats.enabled = true": false,
		"[projects.'/shop'.probes.chats]\nkeep = off":                                 false, "[projects.'/shop.probes.chats]\nenabled = false": false,
		"[probes.x]\nprobes.chats:\nenabled = false": false, "[probes]\nchats.keep 'off'": false,
		"[probes.x]\na = [\n'b',\n[probes.chats]\nenabled = false": false,
		"[probs.chats\nenabled = false":                            true, "probes = { chats = { enabled = false }": true, "[\x00p\x00": true, strings.Repeat("?\n", 50): true,
	} {
		c := Parse([]byte(text)).For(shop)
		if !isOff(c, "chats") || isOff(c, "notes") != othersToo || c.Err() == nil {
			t.Errorf("%q: chats is off: %v, notes is off: %v, %v", text, isOff(c, "chats"), isOff(c, "notes"), c.Err())
		}
	}
	if c := Parse([]byte("[projects.'/shop'.probes.chats]\nkeep = off")); isOff(c, "chats") || c.Isolate {
		t.Error("one project's mistake reached the others")
	}
}

func TestAFileThatCannotBeReadTurnsEveryProbeOff(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	if isOff(Load(), "chats") {
		t.Error("a missing file turned a probe off")
	}
	if err := os.MkdirAll(Path(), 0o700); err != nil {
		t.Fatal(err)
	}
	if c := Load(); !isOff(c, "chats") || !c.Isolate || c.Err() == nil {
		t.Errorf("got %+v", c)
	}
}

func TestNoSlipOfOneKeyThatBreaksTheSyntaxLosesPrivacy(t *testing.T) {
	const text = "nudge = 'now'\n[probes.talks]\nkeep = 'off'\n[probes.notes]\nlimit = 2\n[projects]\nexclude = ['client-*']\n" +
		"[probes.docs]\nexclude = ['hr', 'pay.md']\n[probes.team]\ntimeout = 1\n[probes.chats]\nenabled = false\n"
	for at := range len(text) {
		slips := []string{text[:at] + text[at+1:]}
		for _, typed := range []string{`"`, "'", "[", "]", "=", "{", ",", " ", "\n", "\u00a0", "\u200b"} {
			slips = append(slips, text[:at]+typed+text[at:])
		}
		for _, slip := range slips {
			if _, _, err := tomlfile.Parse("", slip); err == nil {
				continue
			}
			c := Parse([]byte("\ufeff" + strings.ReplaceAll(slip, "\n", "\r\n")))
			lacks := func(probe, key string) bool { return !isOff(c, probe) && c.Probe(probe).Settings[key] == nil }
			if !isOff(c, "chats") || lacks("talks", "keep") || lacks("docs", "exclude") || c.Err() == nil || !c.Isolate && len(c.Exclude) == 0 {
				t.Errorf("%q: %v", slip, c.Err())
			}
		}
	}
}

func TestAProjectsHeaderWithoutBracketsIsolates(t *testing.T) {
	for _, header := range []string{"projects", "projects:", "(projects)", "［projects］"} {
		if c := Parse([]byte("[probes.notes]\nlimit = 1\n" + header + "\nisolate = true\n")); !c.Isolate {
			t.Errorf("%q: %v", header, c.Err())
		}
	}
}
