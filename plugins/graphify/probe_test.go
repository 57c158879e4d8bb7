package graphify_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

const (
	binary = "brainspike-probe-graphify"
	out    = "graphify-out/graph.json"
	graph  = `{"graph": {"nodes": 3}, "links": [
		{"source": "doc", "target": "retry", "relation": "rationale_for"}, {"source": "gateway", "target": "retry", "relation": "method"},
		{"source": "stray", "target": "gateway", "relation": "rationale_for"}, 7],
	"nodes": [
		{"id": "gateway", "label": "QuokkaGateway", "source_file": "/home/someone/shop/pay/retry.py", "source_location": "L3"},
		{"id": "retry", "label": ".retry_charge()", "source_file": "/home/someone/shop/pay/retry.py", "source_location": "line 12"},
		{"id": "doc", "label": "Waits with exponential jitter.", "file_type": "rationale", "source_file": "/home/someone/shop/pay/retry.py"},
		{"id": "stray", "label": "Counts dingo fences.", "file_type": "rationale", "source_file": "farm/fence.py", "source_location": "L7"},
		{"id": 4, "label": "WombatBurrow", "source_file": "../home/secret.py", "source_location": null, "summary": {"odd": 1}},
		{"id": "numbat", "label": "Numbat ledger", "source_file": null},
		{"id": "quokka_gateway_import"}, null]}`
)

func TestNamesTheNodeAndItsFile(t *testing.T) {
	for _, key := range []string{"links", "edges"} {
		u := testkit.NewUser(t, binary)
		lt.Repo(u, "main")
		lt.Finds(u, "exponential jitter")
		u.Write(out, "\ufeff"+strings.Replace(graph, "links", key, 1))
		u.Write("pay/retry.py", "")
		u.Write("~/secret.py", "")
		lt.Shows(u, u.Prompt("exponential jitter"), `"QuokkaGateway.retry_charge()" (pay/retry.py:12`)
		u = lt.In(u, "deep/down")
		lt.Finds(u, "quokka gateway", "retry.py")
		lt.Shows(u, u.Prompt("dingo fences"), `"Counts dingo fences." (node stray of farm/fence.py:7`)
		lt.Shows(u, u.Prompt("wombat burrow"), `(node 4 of `, "!"+u.Home)
		lt.Finds(u, "numbat ledger", "node numbat")
	}
}

func TestHalfWrittenGraph(t *testing.T) {
	u := testkit.NewUser(t, binary)
	path := u.Write(out, graph)
	lt.Finds(u, "numbat ledger", "node numbat")
	for _, size := range []int{0, len(graph) / 2, len(graph) - 1} {
		u.Write(out, graph[:size])
		lt.Finds(u, "numbat ledger", "node numbat")
	}
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	lt.Shows(u, u.Exec("", "brainspike", "doctor").Stdout, "is not a whole graph")
	u.Write(out, strings.ReplaceAll(graph, "Numbat", "Bilby"))
	lt.Finds(u, "bilby ledger", "node numbat")
	if err := os.Truncate(path, 512<<20+1); err != nil {
		t.Fatal(err)
	}
	lt.Shows(u, u.Exec("", "brainspike", "doctor").Stdout, "over the limit of 512 MiB")
}

func TestOverridesAndSymlinks(t *testing.T) {
	u := testkit.NewUser(t, binary)
	u.Write("graphify-out/.keep", "")
	if err := os.Symlink(u.Write("~/graph.json", graph), u.Path(out)); err != nil {
		t.Fatal(err)
	}
	lt.Finds(u, "numbat ledger")
	u.Write("build/graph.json", graph)
	for _, variable := range []string{"GRAPHIFY_OUT=build", "GRAPHIFY_GRAPH=build/graph.json", "GRAPHIFY_GRAPH=~/graph.json"} {
		with := *u
		with.Env = append(with.Env, variable)
		lt.Finds(&with, "numbat ledger", "node numbat")
	}
}

func TestRealGraphs(t *testing.T) {
	u := testkit.NewUser(t, binary)
	for name, c := range map[string]struct{ prompt, want string }{
		"karpathy-repos": {"how does causal self attention work?", "CausalSelfAttention"},
		"siege-manager":  {"where is the greedy post assignment suggestion made?", "post_suggestions.py"},
	} {
		u.Write(out, u.Read(testkit.Shared(t, "data", "graphs", name+".graph.json")))
		hits := u.Search(c.prompt)
		if len(hits) == 0 || !strings.Contains(hits[0].Title+hits[0].Location, c.want) {
			t.Errorf("%s: got %+v", name, hits)
		}
		lt.Finds(u, "recommend a sourdough recipe")
	}
}

func TestOneLargeFileHidesNoOther(t *testing.T) {
	u := testkit.NewUser(t, binary)
	nodes := `{"id": "refund", "label": "refund_via_payment_gateway()", "source_file": "pay/refund.py"}`
	for i := range 300 {
		nodes += fmt.Sprintf(`, {"id": "m%d", "label": "PaymentGateway.op%[1]dx()", "source_file": "pay/gateway.py"}`, i)
		nodes += fmt.Sprintf(`, {"id": "o%d", "label": "other%[1]dx()", "source_file": "lib/%[1]d.py"}`, i)
	}
	u.Write(out, `{"nodes": [`+nodes+`]}`)
	u.Run("install")
	lt.Shows(u, u.Prompt("PaymentGateway"), "2 matches", "pay/gateway.py", "pay/refund.py")
}

func TestASymbolOfEverydayWordsIsFoundByAQuestion(t *testing.T) {
	u := testkit.NewUser(t, binary)
	u.Write(out, strings.Replace(graph, `"nodes": [`, `"nodes": [
		{"id": "w", "label": "getWeekNumber()", "source_file": "dates.ts"}, {"id": "n", "label": "formatNumber()", "source_file": "text.ts"},
		{"id": "d", "label": "isWorkDay()", "source_file": "shifts.ts"},`, 1))
	lt.Finds(u, "numbat ledger", "node numbat")
	for _, prompt := range []string{"please paint the ferry's hull", "where do we work out the week number?"} {
		got := u.Hook(testkit.Event{"hook_event_name": "UserPromptSubmit", "session_id": "one", "cwd": u.Dir, "prompt": prompt})
		if strings.Contains(got, "getWeekNumber") != strings.Contains(prompt, "week") {
			t.Errorf("%q gets %q", prompt, got)
		}
	}
}
