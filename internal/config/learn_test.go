package config

import (
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/project"
)

func TestLearnIsAutoOnlyInAFileWithoutMistakes(t *testing.T) {
	const auto, table = "learn = \"auto\"\n", "[projects.\"/work/shop\"]\n"
	shop := project.Project{Cwd: "/work/shop", Root: "/work/shop", Main: "/work/shop"}
	for text, want := range map[string]string{
		"":                                                 LearnAsk,
		auto:                                               LearnAuto,
		"\uFEFFlearn = \" Auto\"\r\n":                      LearnAuto,
		"learn = \"off\"\n" + table + auto:                 LearnAuto,
		auto + table + `learn = "off"`:                     LearnOff,
		"[projects.\"/work/cafe\"]\n" + auto:               LearnAsk,
		"learn = true":                                     LearnAsk,
		"learn = \"off\"\nnudge = 3":                       LearnOff,
		auto + table + `learn = "of"`:                      LearnAsk,
		auto + table + `learn = false`:                     LearnAsk,
		auto + table + `learn = off`:                       LearnAsk,
		auto + table + `laern = "off"`:                     LearnAsk,
		auto + `learn = "off"`:                             LearnAsk,
		"[projects.\"/work/cafe\"\n" + auto:                LearnAsk,
		auto + "[projects.\"/work/shop\"\nlearn = \"off\"": LearnAsk,
	} {
		if got := Parse([]byte(text)).For(shop).Learn; got != want {
			t.Errorf("learn is %q, want %q, for:\n%s", got, want, text)
		}
	}
	if err := Parse([]byte(auto + "nudge = 3")).Err(); err == nil || !strings.Contains(err.Error(), `counts as "ask"`) {
		t.Errorf("the user is not told that learning is held back: %v", err)
	}
}
