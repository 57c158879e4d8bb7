package main_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/sdk"
)

func TestBlockHasTheContractsShape(t *testing.T) {
	u := withFixed(t, "empty", "failing", "good", "weak")
	serve(u, "good",
		sdk.Crumb{Title: "Retry policy", Location: u.Path("docs/retries.md"), Line: 12, Section: "Backoff", Score: new(0.9)},
		sdk.Crumb{Title: "A lesser one", Location: "#7", Labels: []string{"shop"}, Score: new(0.5)},
		sdk.Crumb{Title: "Too weak", Location: "#8", Score: new(0.45)})
	serve(u, "weak", numbered("weak", 0.45)...)
	serve(u, "empty")
	u.Write("failing.json", `{"Error":"broken"}`)
	want := "=== brainspike ===\n" +
		"good (2 matches, run `brainspike search --probe good \"<query>\"` for more):\n" +
		"  - \"Retry policy\" (docs/retries.md:12, § Backoff)\n" +
		"  - \"A lesser one\" (#7, shop)\n\n" +
		"no matches: empty\n" +
		"nothing sure enough: weak\n" +
		"A page that covers the task is best read before the code: it records decisions that the code does not show.\n" +
		"=== end brainspike ==="
	if got := u.Prompt(retryPrompt); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestAskingAgainIsSilent(t *testing.T) {
	u := withFixed(t, "a")
	serve(u, "a", numbered("a", .9, .9, .9, .9, .9, .4, .3)...)
	expect(t, prompt(u, "s", retryPrompt), "3 matches", "a 2", "!a 3")
	silent(t, prompt(u, "s", retryPrompt))

	u.Env = append(u.Env, "MENTIS_MAX=2")
	expect(t, u.Prompt(retryPrompt), "2 matches")
	u.Write("~/.config/brainspike/config.toml", "[probes.a]\nlimit = 1\nlabel = 'from config'\n")
	expect(t, u.Prompt(retryPrompt), "1 match,", "from config")
}

func TestBudgetGoesToTheBestCrumbsOverall(t *testing.T) {
	u := withFixed(t, "a", "b", "c")
	long := strings.Repeat("x", 70)
	serve(u, "a", numbered("a"+long, .6, .3, .3, .3, .3)...)
	serve(u, "b", numbered("b"+long, .9, .9, .3, .3, .3)...)
	serve(u, "c", numbered("c"+long, .8, .3, .3, .3, .3)...)
	block := u.Prompt(retryPrompt)
	expect(t, block, "=== brainspike ===\nb (2 matches", "c (1 match):", "!\na (", "!no matches")
	if strings.Count(block, "for more") != 1 || !strings.Contains(block, "Run `brainspike search \"<query>\"` for more.") {
		t.Errorf("want the command for more once:\n%s", block)
	}
	if len(block) > 1600 {
		t.Errorf("%d bytes", len(block))
	}
}

func TestOneThingInTwoLayersShowsOnce(t *testing.T) {
	u := withFixed(t, "a", "b")
	serve(u, "a", sdk.Crumb{Title: "From a", Location: "/x.md", Score: new(0.9)}, sdk.Crumb{Title: "Use the LSP for navigation", Location: "#1", Score: new(0.9)})
	serve(u, "b", sdk.Crumb{Title: "From b", Location: "/x.md", Score: new(0.8)}, sdk.Crumb{Title: "use the LSP for navigation", Location: "/y.md", Score: new(0.8)},
		sdk.Crumb{Title: "Another layer's first id", Location: "#1", Score: new(0.7)})
	expect(t, prompt(u, "s", retryPrompt), "From a", "!From b", "!/y.md", "Another layer's")
	serve(u, "a")
	expect(t, prompt(u, "s", retryPrompt), "!From b")
}

func TestParallelToolCallsShowEachCrumbOnce(t *testing.T) {
	u := withFixed(t, "a")
	serve(u, "a", numbered("a", .9, .9)...)
	blocks := make([]string, 8)
	u.Prompt(retryPrompt) // so that no call spends its 1.5 s on a launch
	var wg sync.WaitGroup
	for i := range blocks {
		wg.Go(func() {
			blocks[i] = u.Hook(testkit.Event{"session_id": "s", "tool_name": "Grep", "tool_input": map[string]any{"pattern": "backoff"}})
		})
	}
	wg.Wait()
	if all := strings.Join(blocks, ""); strings.Count(all, `"a 0"`) != 1 || strings.Count(all, `"a 1"`) != 1 {
		t.Errorf("want each crumb once:\n%s", all)
	}
}

func TestFailureIsNotAbsence(t *testing.T) {
	u := withFixed(t, "a", "b")
	u.Write("a.json", `{"Error":"broken"}`)
	expect(t, prompt(u, "s", retryPrompt), "could not be searched", "!No matches")
	silent(t, prompt(u, "s", retryPrompt))
	serve(u, "b")
	expect(t, prompt(u, "s", retryPrompt), "No matches in these layers:\n  - b ", "!- a")

	u.Write("b.json", `{"Partial":true}`)
	silent(t, prompt(u, "other", retryPrompt))
}

func TestFailingProbeIsRested(t *testing.T) {
	u := withFixed(t, "a")
	u.Env = append(u.Env, "BRAINSPIKE_RESIDENT=0")
	u.Write("a.json", `{"Error":"broken"}`)
	for range 6 {
		u.Prompt(retryPrompt)
	}
	if n := len(started(u, "a")); n != 3 {
		t.Errorf("started %d times, want 3", n)
	}
	expect(t, u.Run("plugins", "list"), "resting", "broken")
	expect(t, u.Exec("", "brainspike", "doctor").Stdout, "[fail] probe a", "resting")

	// An error about one project's files leaves the others alone.
	other := *u
	other.Dir = u.Path("~/other")
	serve(&other, "a", numbered("other", .9)...)
	expect(t, other.Prompt(retryPrompt), "other 0")

	serve(u, "a", numbered("mended", .9)...)
	expect(t, u.Prompt(retryPrompt), "!mended")
	u.Run("plugins", "enable", "a")
	expect(t, u.Prompt(retryPrompt), "mended")

	u.Write("a.json", `{"Down":true}`)
	u.Prompt(retryPrompt)
	serve(u, "a", numbered("mended", .9)...)
	expect(t, u.Prompt(retryPrompt), "!mended")
	// Another project may have another server.
	expect(t, other.Prompt(retryPrompt), "other 0")
}

func TestBriefing(t *testing.T) {
	u := withFixed(t, "a", "b")
	serve(u, "a", numbered("a", .9, .8, .7, .3)...)
	serve(u, "b", numbered("b", .9, .8, .6)...)
	start := func(session, source string) string {
		return u.Hook(testkit.Event{"hook_event_name": "SessionStart", "session_id": session, "source": source})
	}
	expect(t, start("s", "startup"), "a (2 matches", "b (1 match", "!a 2", "!b 1")
	expect(t, prompt(u, "s", retryPrompt), "a 0") // a briefing uses nothing up
	silent(t, start("s", "resume"))
	expect(t, start("s", "compact"), "a 0")
	u.Write("~/.config/brainspike/config.toml", "briefing = false\n")
	silent(t, start("new", "startup"))
}

func TestProbesGetNoCredentials(t *testing.T) {
	u := withFixed(t, "a")
	u.Env = append(u.Env, "ANTHROPIC_API_KEY=hunter2", "FIXED_LABEL=passed")
	serve(u, "a", numbered("a", .9)...)
	expect(t, u.Prompt(retryPrompt), "passed", "!hunter2")
}

func TestEagernessMovesTheCutForAllOrOneProject(t *testing.T) {
	u := withFixed(t, "a")
	serve(u, "a", numbered("a", .9, .6, .35)...)
	const config = "~/.config/brainspike/config.toml"
	expect(t, u.Prompt(retryPrompt), "2 matches")
	u.Write(config, "eagerness = 'quiet'\n")
	expect(t, u.Prompt(retryPrompt), "1 match,")
	u.Write(config, fmt.Sprintf("eagerness = 'quiet'\n[projects.%q]\neagerness = 'Eager'\n[projects.%[1]q.probes.a]\nlabel = 'here'\n", u.Dir))
	expect(t, u.Prompt(retryPrompt), "3 matches", "here")
}

func TestAnyProbeAddsToTheMap(t *testing.T) {
	u := withFixed(t, "a")
	pages := []sdk.Page{{Location: u.Path("wiki/one.md")}, {Location: u.Path("wiki/muted.md")}, {Location: u.Path("~/outside.md")}}
	result, _ := json.Marshal(sdk.Result{Pages: pages, Crumbs: []sdk.Crumb{{Title: "On the map", Location: u.Path("wiki/one.md"), Score: new(0.9)}}})
	u.Write("a.json", string(result))
	u.Run("mute", "a:"+u.Write("wiki/muted.md", ""))
	start := func(source string) string {
		return u.Hook(testkit.Event{"hook_event_name": "SessionStart", "session_id": "s", "source": source})
	}
	expect(t, start("startup"), "\nwiki/: one.md\n", "!muted", "!outside", "!On the map", "!(2 pages)")
	expect(t, start("compact"), "wiki/: one.md")
	u.Write("~/.config/brainspike/config.toml", "map_bytes = 0\n")
	expect(t, start("startup"), "!wiki/:", "On the map")
}
