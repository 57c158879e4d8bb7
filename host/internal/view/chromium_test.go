package view_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/brainspike/brainspike/internal/testkit"
)

// tab is a page of headless Chromium, whose Must methods fail the test.
type tab struct {
	*rod.Page
	t *testing.T
}

func newTab(t *testing.T) tab {
	t.Helper()
	testkit.Slow(t)
	program, err := exec.LookPath(cmp.Or(os.Getenv("BRAINSPIKE_TEST_CHROMIUM"), "chromium"))
	if err != nil {
		testkit.Missing(t, "Chromium")
	}
	// Chromium does not start its sandbox as root.
	l := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
	control, err := l.Launch()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Cleanup)
	browser := rod.New().ControlURL(control).WithPanic(func(problem any) { t.Fatal(problem) }).MustConnect()
	t.Cleanup(func() { _ = browser.Close() })
	return tab{browser.MustPage().Timeout(2 * time.Minute), t}
}

// leave does what leads to another page, and waits for that.
func (b tab) leave(action func()) {
	b.t.Helper()
	b.MustEval("() => window.wasLeft = true")
	action()
	for start := time.Now(); time.Since(start) < 20*time.Second; time.Sleep(10 * time.Millisecond) {
		// The question fails while one page gives way to the next.
		if arrived, err := b.Eval(`() => !window.wasLeft && document.readyState == "complete"`); err == nil && arrived.Value.Bool() {
			return
		}
	}
	b.t.Fatalf("no new page came after %s", b.MustInfo().URL)
}

func (b tab) open(address string) { b.leave(func() { b.MustNavigate(address) }) }

// follow presses the link or the button with that text, by keyboard.
func (b tab) follow(text string) {
	b.t.Helper()
	if !b.MustHasR("a, button", text) {
		b.t.Fatalf("nothing says %q in:\n%s", text, b.MustElement("body").MustText())
	}
	b.leave(func() { b.MustElementR("a, button", text).MustType(input.Enter) })
}

// shows checks the visible text. A text after "!" must be missing.
func (b tab) shows(wanted ...string) {
	b.t.Helper()
	visible := b.MustEval("() => document.body.innerText").Str()
	for _, want := range wanted {
		if text, unwanted := strings.CutPrefix(want, "!"); strings.Contains(visible, text) == unwanted {
			b.t.Errorf("want %q in:\n%s", want, visible)
		}
	}
}

func (b tab) holds(condition string) {
	b.t.Helper()
	if !b.MustEval("() => " + condition).Bool() {
		b.t.Errorf("not true at %s: %s", b.MustInfo().URL, condition)
	}
}

func TestTheMainJobsInChromium(t *testing.T) {
	b, u := newTab(t), newUser(t)
	messages := slices.Repeat([]string{"Count the numbats.", "There are `three`."}, 20)
	writeTranscript(u, "first", append(messages, "Move the quokka ledger to the new cluster.", "The quokka ledger has moved.")...)
	address, _ := startView(u, "--no-open")
	b.open(address)
	b.shows("Count the numbats", "The quokka ledger has moved.", "Claude Code")

	t.Log("search by keyboard, mend a typo, filter, and open a hit at its exchange")
	b.Keyboard.MustType(input.Slash)
	b.MustInsertText("quokak")
	b.leave(func() { b.Keyboard.MustType(input.Enter) })
	b.follow("^quokka$")
	b.shows("The ledger", "Move the quokka ledger")
	b.holds(`document.querySelector("mark").innerText == "quokka"`)
	found := b.MustInfo().URL
	b.follow("^The ledger$")
	b.holds(`document.querySelector(".document strong").innerText == "ledger"`)
	b.open(found)
	b.MustElement("[name=layer]").MustSelect("conversations")
	b.leave(func() { b.MustElement("button.primary").MustClick() })
	b.open(strings.Replace(b.MustInfo().URL, "since=", "since=2026-03-01", 1))
	b.shows("!docs/ledger.md")
	b.follow("Move the quokka ledger")
	b.holds(`scrollY > 0 && document.querySelector(".wanted").getBoundingClientRect().bottom <= innerHeight`)
	b.shows("claude --resume first")

	t.Log("add a lesson")
	b.follow("^Lessons$")
	b.MustElement("summary").MustClick()
	b.MustElement("[name=text]").MustInput("Numbats are counted twice.")
	b.follow("Add the lesson")
	if listed := u.Run("lessons"); !strings.Contains(listed, "Numbats are counted twice.") {
		t.Errorf("lessons prints %q", listed)
	}

	t.Log("mute a crumb")
	const prompt = "which quokka has an account in the ledger?"
	if block := u.Prompt(prompt); !strings.Contains(block, "docs/ledger.md") {
		t.Fatalf("the hook gives %q", block)
	}
	b.follow("^Activity$")
	b.leave(func() { b.MustElement(`[aria-label*="docs/ledger.md"]`).MustClick() })
	if block := u.Prompt(prompt); strings.Contains(block, "docs/ledger.md") {
		t.Errorf("after muting, the hook gives %q", block)
	}

	t.Log("fit a phone, in the dark")
	b.MustSetViewport(360, 700, 1, false)
	dark := proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	if err := dark.Call(b); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"search?q=quokka", "lessons", "activity", "projects", "conversations/first"} {
		b.open(address + path)
		b.holds(`document.documentElement.scrollWidth <= innerWidth`)
		b.holds(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 64`)
	}

	t.Log("forget")
	b.follow("Forget this conversation")
	b.shows("The whole conversation, with 21 exchanges")
	b.follow("Forget it for good")
	b.shows("Forgotten.", "!numbats")
	if hits := u.Search("--probe", "conversations", "quokka"); len(hits) > 0 {
		t.Errorf("search still finds %+v", hits)
	}
}

func TestATranscriptAndAnotherSiteCanDoNothingInChromium(t *testing.T) {
	b, u := newTab(t), newUser(t)
	var mu sync.Mutex
	var requests []string
	var form string
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.URL.Path != "/favicon.ico" {
			requests = append(requests, r.URL.Path+r.Referer())
		}
		fmt.Fprint(w, "<!doctype html>", form)
	}))
	defer other.Close()
	hostile := strings.ReplaceAll(`Quokka <script>window.ran = 1</script> <img src="URL/tag" onerror="window.ran = 1">`+
		"\n\n![picture](URL/markdown) [script](javascript:window.ran=1) [file](file:///tmp) [inside](/lessons) [web](URL/link)", "URL", other.URL)
	writeTranscript(u, "hostile", hostile, hostile)
	address, _ := startView(u, "--no-open")
	mu.Lock()
	form = `<form method="post" action="` + address + `conversations/hostile/forget"><button>Win</button></form>`
	mu.Unlock()

	for _, path := range []string{"", "search?q=quokka", "conversations/hostile/forget", "conversations/hostile"} {
		b.open(address + path)
		b.shows("<script>window.ran = 1</script>")
		b.holds(`!window.ran && !document.querySelector("main :is(img, script)")`)
	}
	b.holds(`[...document.querySelectorAll(".prose a")].every((a) => a.href.startsWith("` + other.URL + `/"))`)

	t.Log("the policy stops markup that did get in")
	b.MustEval(`(url) => new Promise((done) => {
		document.body.append(Object.assign(document.createElement("script"), {textContent: "window.ran = 1"}))
		Object.assign(new Image(), {onerror: done, onload: done, src: url})
	})`, other.URL+"/policy")
	b.holds("!window.ran")

	t.Log("another site learns no address from a link, and its form is refused even with one")
	b.follow("^web$")
	b.follow("Win")
	b.shows("comes from another site")
	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(requests, []string{"/link"}) {
		t.Errorf("the other site got %q", requests)
	}
	b.open(address)
	b.shows("Quokka")
}
