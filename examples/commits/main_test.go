package main

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/probetest"
	"github.com/brainspike/brainspike/sdk/text"
)

func repository(t *testing.T, messages ...string) string {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	dir := t.TempDir()
	git := func(args ...string) {
		args = append([]string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	git("init")
	for _, message := range messages {
		git("commit", "--allow-empty", "-m", message)
	}
	return dir
}

var messages = []string{"Cap webhook retries\n\nThe queue overflowed in INC-42.", "Sign each webhook", "Renew the domain"}

func TestQuery(t *testing.T) {
	dir := repository(t, messages...)
	for _, tc := range []struct {
		dir, settings, text string
		mode                sdk.Mode
		want                []string
	}{
		{dir, "", "queue overflow", sdk.Search, []string{"Cap webhook retries"}},
		{dir, "", "inc-42", sdk.Literal, []string{"Cap webhook retries"}},
		{dir, `{"depth": 2}`, "webhook", sdk.Search, []string{"Sign each webhook"}},
		{repository(t), "", "webhook", sdk.Search, nil},
	} {
		scope := sdk.Scope{Root: tc.dir, Settings: []byte(tc.settings)}
		res, err := query(t.Context(), sdk.Query{Scope: scope, Mode: tc.mode, Text: tc.text, Terms: text.Terms(tc.text)})
		var got []string
		for _, c := range res.Crumbs {
			got = append(got, c.Title)
		}
		if err != nil || !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, %v; want %q", tc.text, got, err, tc.want)
		}
	}
}

func TestConformance(t *testing.T) {
	probetest.Run(t, probetest.Suite{Dir: repository(t, messages...), Query: "webhook retries"})
}
