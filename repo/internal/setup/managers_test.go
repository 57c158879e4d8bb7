package setup

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// layOut indents a config by some width, and scatters comments and blank lines in it.
func layOut(random *rand.Rand, config string) string {
	var out strings.Builder
	out.WriteString([]string{"", "---\n", "# Header\n\n"}[random.IntN(3)])
	indent := strings.Repeat(" ", 2+2*random.IntN(2))
	for line := range strings.Lines(config) {
		out.WriteString([]string{"", "", "\n", "# A comment\n"}[random.IntN(4)])
		out.WriteString(strings.ReplaceAll(line, "\t", indent))
	}
	return out.String()
}

func TestAManagersConfigGainsTheGateAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	left := lefthook{config: "lefthook.yml", script: ".lefthook/pre-push/" + lefthookEntry}
	for _, c := range []struct {
		manager manager
		// A person later appends more to the config.
		config, more string
	}{
		{left, "pre-commit:\n\tjobs:\n\t\t- run: a\n", "\t\t- run: b\n"},
		{left, "pre-push:\n\tparallel: true\n\tjobs:\n\t\t- run: a\n", "\t\t- run: b\n"},
		{left, "colors: false\npre-push:\n\tscripts:\n\t\ta.sh:\n\t\t\trunner: sh\n", "\t\tb.sh: {runner: sh}\n"},
		{left, "pre-push:\n\tonly:\n\t\t- ref: main\n", "\t\t- ref: next\n"},
		{preCommit{}, "repos:\n- repo: meta\n  hooks: [{id: identity}]\n", "- repo: local\n"},
		{preCommit{}, "fail_fast: true\nrepos:\n\t- repo: meta\n\t  hooks:\n\t  - id: identity\n", "\t  - id: more\n"},
	} {
		for range 30 {
			file := c.manager.files()[0]
			config, more, _ := strings.Cut(layOut(random, c.config+"CUT\n"+c.more), "CUT\n")
			p := newPlan(git.Repo{Root: t.TempDir()})
			p.planned[file] = config
			if err := c.manager.addGate(p); err != nil {
				t.Fatalf("%v\n%s", err, config)
			}
			if err := c.manager.secure(p); err != nil {
				t.Fatalf("%v\n%s", err, config)
			}
			p.planned[file] += more
			if !c.manager.hasGate(p) {
				t.Fatalf("no gate in:\n%s", p.read(file))
			}
			if err := c.manager.removeGate(p); err != nil || p.read(file) != config+more {
				t.Fatalf("%v\n%s\nbecame\n%s", err, config+more, p.read(file))
			}
		}
	}
}

func TestWhatCanMakeLefthookSkipTheGate(t *testing.T) {
	const gate = "pre-push:\n  scripts:\n    brainspike.sh:\n      runner: sh\n      use_stdin: true\n"
	for _, c := range []struct{ main, file, text, want string }{
		{main: "  skip: false\n  exclude_tags: [slow]\n  jobs: [{run: a, skip: true}]\npre-commit: {skip: true}\nextends: [lefthook.yml, absent.yml]"},
		{main: "  only: [{ref: main}]", want: "lefthook.yml sets pre-push.only"},
		{main: "  Skip: merge\n  1: 2", want: "lefthook.yml sets pre-push.skip"},
		{main: "      args: '{push_files}'", want: `"args" for brainspike.sh`},
		{main: "  exclude_tags: brainspike.sh", want: "exclude_tags"},
		{main: "remotes: [{git_url: x}]", want: "remotes"},
		{main: "lefthook: /bin/true", want: "in lefthook's place"},
		{main: "extends: [../shared.yml]", want: "outside the repository"},
		{main: "extends: [/etc/shared.yml]", want: "outside the repository"},
		{"      tags: [safe]", "lefthook-local.toml", "pre-push.exclude_tags = ['safe']", `lefthook-local.toml has "safe"`},
		{"", ".config/lefthook-local.yml", "\ufeffpre-push:\r\n  skip: true\r\n", "sets pre-push.skip"},
		{"", ".lefthook-local.json", `{"pre-push": {"scripts": {"brainspike.sh": {"use_stdin": false}}}}`, `"use_stdin"`},
		{"extends: ['./hooks/*.yml']", "hooks/a.yml", "pre-push: {skip: [{run: 'true'}]}", "hooks/a.yml sets"},
		{"extends: [a.yml]", "a.yml", "[", "cannot be read"},
	} {
		r := git.Repo{Root: project.Resolve(t.TempDir())}
		if err := errors.Join(r.Write("lefthook.yml", gate+c.main), r.Write(cmp.Or(c.file, "other"), c.text)); err != nil {
			t.Fatal(err)
		}
		got := lefthook{config: "lefthook.yml"}.merged(newPlan(r)).skips
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestPreCommitIsToldWhichVersionItNeeds(t *testing.T) {
	for line, want := range map[string]string{
		"":                                       "3.2.0",
		"minimum_pre_commit_version: '2.20.0'\n": "3.2.0",
		"minimum_pre_commit_version: 3.10.0\n":   "3.10.0",
		"minimum_pre_commit_version: '4'\n":      "4",
	} {
		p := newPlan(git.Repo{Root: t.TempDir()})
		p.planned[preCommitFile] = line + "repos: []\n"
		err := preCommit{}.secure(p)
		if c, _ := parsePreCommit(p.read(preCommitFile)); err != nil || c.Minimum != want {
			t.Errorf("%q: %v\n%s", line, err, p.read(preCommitFile))
		}
	}
}
