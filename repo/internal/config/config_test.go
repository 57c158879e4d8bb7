package config

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

const whole = `[gates.ci_static]
commands = "make lint"
[[gates.custom]]
path = "./hooks/a.sh"
event = "PreToolUse"
matcher = "*"
[[nudges]]
match = "deploy"
message = "Backed up?"
source = "docs/log.md#deploys"
[scan]
extra_pattern_file = "patterns.toml"
fixture_allowlist = ["fake.py"]
[memory]
claude_md_cap = 80
[auditor]
threat_model = "docs/threats.md"
[paths]
decision_log = "docs/log.md"
onboarding_doc = "docs/start.md"
`

func TestEveryKeyIsRead(t *testing.T) {
	c, err := Parse(whole)
	if err != nil {
		t.Fatal(err)
	}
	const want = "make lint 80 docs/threats.md [patterns.toml docs/threats.md docs/log.md docs/start.md fake.py hooks/a.sh docs/log.md]"
	if got := fmt.Sprintln(c.Gates.CIStatic.Commands, c.Memory.Cap, c.ThreatModelPath(), c.Files()); got != want+"\n" {
		t.Errorf("got %s", got)
	}
}

func both(hippocampus, ours string) (*Config, error) {
	return read(func(name string) (string, error) {
		return map[string]string{HippocampusFile: hippocampus, File: ours}[name], nil
	})
}

func TestEitherFileTakesEveryKey(t *testing.T) {
	const text = "ci = 'none'\nland = 'before-push'\nexempt = [{fingerprint = '8d2e6b10c4a97f35', reason = 'made up'}]\n" + whole
	var want Config
	if err := toml.Unmarshal([]byte(strings.Replace(text, "./hooks", "hooks", 1)), &want); err != nil {
		t.Fatal(err)
	}
	wanted, _ := toml.Marshal(want)
	for _, files := range [][2]string{{text, ""}, {"", text}} {
		c, err := both(files[0], files[1])
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := toml.Marshal(c); string(got) != string(wanted) {
			t.Errorf("got\n%s\nwant\n%s", got, wanted)
		}
	}
}

func TestTwoFilesAddUp(t *testing.T) {
	c, err := both(whole, "gates.ci_static.commands = 'make check'\nscan.fixture_allowlist = ['b.py']\nnudges = [{match = 'a', message = 'b'}]")
	if err != nil {
		t.Fatal(err)
	}
	const want = "make check [fake.py b.py] 80 hippocampus.toml brainspike-repo.toml\n"
	if got := fmt.Sprintln(c.Gates.CIStatic.Commands, c.Scan.Fixtures, c.Memory.Cap, c.Nudges[0].File, c.Nudges[1].File); got != want {
		t.Errorf("got %s", got)
	}
	six := "scan.fixture_allowlist = [" + strings.Repeat("'a',", 6) + "]"
	for want, files := range map[string][2]string{
		"brainspike-repo.toml:1: fixture_allowlist has 12 paths": {six, six},
		"hippocampus.toml:2: land must be":                       {"\nland = 'never'", "land = 'before-push'"},
		"hippocampus.toml:1: delete this line":                   {"uninstalled = true", ""},
	} {
		if _, err := both(files[0], files[1]); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n[scan]\nfixture_alowlist = []":            `:3: unknown key "scan.fixture_alowlist"; did you mean "fixture_allowlist"?`,
		"\n\n[gates.static]":                         `:3: unknown key "gates.static"; expected one of ci_static, custom`,
		"[Scan]":                                     `:1: unknown key "Scan"; did you mean "scan"?`,
		"[gates.ci_static]\ncommands = ['a']":        ":2: gates.ci_static.commands must be one string",
		"[nudges]\nmatch = 'a'":                      ":1: nudges must be a list",
		"[memory]\n\nclaude_md_cap = '80'":           ":3: memory.claude_md_cap must be a whole number",
		"memory.claude_md_cap = 0":                   ":1: claude_md_cap must be 1 or more",
		"[scan]\n[scan]":                             ":2: ",
		"a = 1\nb = ":                                ":2: ",
		"[[nudges]]\nmatch = 'a'":                    `:1: [[nudges]] needs a "message"`,
		whole + "[[nudges]]\nmessage='m'\nmatch='('": ":23: nudges.match is a bad regex",
		"nudges = [\n{match='a', message='m'},\n{match='[', message='m'}]": ":3: nudges.match is a bad regex",
		"[[gates.custom]]\npath='a'\nevent='pretooluse'":                   `:3: unknown event "pretooluse"; did you mean "PreToolUse"?`,
		"[scan]\nfixture_allowlist = ['a',\n'a/../../b']":                  `:3: "../b" must be a path inside`,
		"[scan]\nfixture_allowlist = [" + strings.Repeat("'a',", 11) + "]": ":2: fixture_allowlist has 11 paths; at most 10",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), File+want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestPatternFileMistakes(t *testing.T) {
	c, _ := Parse(whole)
	err := c.readPatterns(func(string) (string, error) {
		return "[[pattern]]\nregex = 'a'\n[[pattern]]\nlabel = 'b'\nregex = '*'", nil
	})
	if got := fmt.Sprint(err); !strings.HasPrefix(got, "patterns.toml:1: [[pattern]] needs a \"label\"\npatterns.toml:5: pattern.regex is a bad regex") {
		t.Error(got)
	}
}

func TestRegexesMeanWhatTheyDoInPython(t *testing.T) {
	for _, c := range [][3]string{ // a regex, a match and a miss
		{`(?<![\d-])\d{3}(?!\d)`, "a123b", "1234"},
		{`(?P<q>['"])x(?P=q)`, `"x"`, `"x'`},
		{`(\w)\1`, "éé", "ab"},
		{`^a{,2}b\Z`, "b", "aaab"},
		{`\(?P<`, "P<", "<"},
		{`(?i)acct\_id`, "ACCT_ID", "acct id"},
	} {
		re, err := compile(c[0])
		if err != nil {
			t.Fatal(err)
		}
		hit, _ := re.Match(c[1])
		if miss, _ := re.Match(c[2]); !hit || miss {
			t.Errorf("%q: %v, %v", c, hit, miss)
		}
	}
}

func TestARunawayRegexFailsWithoutQuotingTheText(t *testing.T) {
	re, _ := compile(`^(\w+\s?)+$`)
	if _, err := re.Match(strings.Repeat("private", 20) + "!"); err == nil || strings.Contains(err.Error(), "private") {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{whole, "nudges = [[1], {}]", "[[scan]]\n[[scan.x]]", "''.'' = 1", "paths = {decision_log = 1979-05-27}"} {
		f.Add(seed)
	}
	placed := regexp.MustCompile(`^brainspike-repo\.toml:[1-9]`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(text); err != nil && !placed.MatchString(err.Error()) {
			t.Errorf("no line in %v", err)
		}
	})
}
