package view

import (
	"fmt"
	"html"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/host/internal/journal"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/project"
)

const ownHost = "127.0.0.1:8123"

var monday = time.Date(2026, 3, 2, 12, 0, 0, 0, time.Local)

// fixture is the site under a temporary HOME. Its requests go through no socket.
type fixture struct {
	*testing.T
	site          *site
	handler       http.Handler
	home, project string
	uses          int
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, home: project.Resolve(t.TempDir())}
	f.project = filepath.Join(f.home, "shop")
	t.Setenv("HOME", f.home)
	for _, name := range []string{"XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, "")
	}
	f.must(os.Mkdir(f.project, 0o700))
	f.site = newSite(project.Project{Cwd: f.project, Root: f.project, Main: f.project}, 8123)
	f.site.catchUp()
	f.handler = f.site.handler(func() { f.uses++ })
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// conversation has that many exchanges, whose lines count from 1.
func (f *fixture) conversation(id, subject string, when time.Time, exchanges int) archive.Conversation {
	c := archive.Conversation{Head: archive.Head{
		Project: f.project, ID: id, Origin: archive.Origin{Agent: "claude", Session: "session-" + id}, Folder: f.project,
	}}
	for n := 1; n <= exchanges; n++ {
		c.Exchanges = append(c.Exchanges, archive.Exchange{Line: n, Began: when, Ended: when, Branch: "topic-branch", Steps: []archive.Step{
			{Kind: archive.Prompt, Text: fmt.Sprintf("%s, step %d.", subject, n)},
			{Kind: archive.Command, Text: "make check"},
			{Kind: archive.Edit, Text: "ledger.go"},
			{Kind: archive.Reply, Text: fmt.Sprintf("Step %d is **done**.", n)},
		}})
	}
	return c
}

func (f *fixture) keep(conversations ...archive.Conversation) {
	var a archive.Archive
	defer a.Close()
	f.must(a.Write(func(tx *archive.Tx) error {
		for _, c := range conversations {
			f.must(tx.Put(c))
		}
		return nil
	}))
}

func (f *fixture) send(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	f.handler.ServeHTTP(w, r)
	return w
}

func (f *fixture) request(method, path string, form url.Values) *http.Request {
	path, _, _ = strings.Cut(strings.TrimPrefix(path, f.site.root()), "#")
	r := httptest.NewRequest(method, "http://"+ownHost+f.site.root()+path, strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

// do follows redirects, and checks the last status and the page. A text after "!" must be missing.
func (f *fixture) do(r *http.Request, status int, wanted ...string) string {
	f.Helper()
	w := f.send(r)
	for w.Code == http.StatusSeeOther {
		w = f.send(f.request(http.MethodGet, w.Header().Get("Location"), nil))
	}
	body := w.Body.String()
	if w.Code != status {
		f.Fatalf("%s %s: status %d, want %d:\n%s", r.Method, r.URL, w.Code, status, body)
	}
	for _, want := range wanted {
		if text, unwanted := strings.CutPrefix(want, "!"); strings.Contains(body, text) == unwanted {
			f.Errorf("%s %s: want %q in:\n%s", r.Method, r.URL, want, body)
		}
	}
	return body
}

func (f *fixture) get(path string, wanted ...string) string {
	f.Helper()
	return f.do(f.request(http.MethodGet, path, nil), http.StatusOK, wanted...)
}

func (f *fixture) post(path string, form url.Values, wanted ...string) {
	f.Helper()
	f.do(f.request(http.MethodPost, path, form), http.StatusOK, wanted...)
}

func (f *fixture) files() map[string]string {
	contents := map[string]string{}
	f.must(filepath.WalkDir(f.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		contents[path] = string(data)
		return err
	}))
	return contents
}

func TestOnlyThePersonWithTheAddressGetsIn(t *testing.T) {
	f := newFixture(t)
	f.keep(f.conversation("aaaaaaaa", "Move the quokka ledger", monday, 1))
	before := f.files()
	for name, spoil := range map[string]func(*http.Request){
		"no token":         func(r *http.Request) { r.URL.Path = strings.TrimPrefix(r.URL.Path, f.site.root()) },
		"half the token":   func(r *http.Request) { r.URL.Path = strings.Replace(r.URL.Path, f.site.token, f.site.token[:13], 1) },
		"a longer token":   func(r *http.Request) { r.URL.Path = strings.Replace(r.URL.Path, f.site.token, f.site.token+"a", 1) },
		"another host":     func(r *http.Request) { r.Host = "example.com:8123" },
		"a similar host":   func(r *http.Request) { r.Host = "localhost.example.com:8123" },
		"another port":     func(r *http.Request) { r.Host = "127.0.0.1:8124" },
		"another origin":   func(r *http.Request) { r.Header.Set("Origin", "https://example.com") },
		"a local origin":   func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:8124") },
		"an opaque origin": func(r *http.Request) { r.Header.Set("Origin", "null") },
	} {
		t.Log(name)
		for _, r := range []*http.Request{
			f.request(http.MethodGet, "/", nil),
			f.request(http.MethodGet, "/static/style.css", nil),
			f.request(http.MethodPost, "/conversations/aaaaaaaa/forget", nil),
		} {
			spoil(r)
			f.do(r, http.StatusForbidden, "!quokka", "!"+f.site.token)
		}
	}
	if f.uses != 0 || !maps.Equal(before, f.files()) {
		t.Errorf("refused requests changed a file, or counted as %d uses", f.uses)
	}

	own := f.request(http.MethodGet, "/", nil)
	own.Host = "localhost:8123"
	own.Header.Set("Origin", "http://localhost:8123")
	w := f.send(own)
	if w.Code != http.StatusOK || !strings.HasPrefix(w.Header().Get("Content-Security-Policy"), "default-src 'none';") || f.uses != 1 {
		t.Errorf("status %d, %d uses, headers %v", w.Code, f.uses, w.Header())
	}
	if other := newSite(f.site.here, 8123); other.token == f.site.token {
		t.Error("two runs have the same token")
	}
}

func TestEveryLinkWorksAndNoGetChangesAnything(t *testing.T) {
	f := newFixture(t)
	elsewhere := f.conversation("bbbbbbbb", "Paint the numbat shed", monday, 1)
	elsewhere.Project = "/gone/shop"
	f.keep(f.conversation("aaaaaaaa", "Move the quokka ledger", monday, 2), elsewhere)
	store := lessons.Open(f.project)
	_, err := store.Add(lessons.Lesson{Text: "Paint in green.", Global: true, Sources: []string{"conversations:bbbbbbbb.1"}})
	f.must(err)
	_, err = store.Propose(lessons.Proposal{Lesson: lessons.Lesson{Text: "Move ledgers at night."}, Quotes: []lessons.Quote{{Key: "conversations:aaaaaaaa.2", Text: "At night"}}})
	f.must(err)
	f.must(journal.Append(journal.Entry{Time: monday, Project: f.project, Block: "a block", Crumbs: []journal.Crumb{{Probe: "conversations", Key: "aaaaaaaa.1", ByKey: true}}}))
	before := f.files()

	target := regexp.MustCompile(`(href|src|action)="([^"#][^"]*)"`)
	seen := map[string]bool{}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		for _, found := range target.FindAllStringSubmatch(f.get(queue[0]), -1) {
			path := html.UnescapeString(found[2])
			switch {
			case !strings.HasPrefix(path, f.site.root()+"/"):
				t.Errorf("%s leads to %s", queue[0], path)
			case found[1] == "action":
				f.send(f.request(http.MethodGet, path+"?text=Sneaky.&key=conversations:aaaaaaaa.1", nil))
			case !seen[path]:
				seen[path] = true
				queue = append(queue, path)
			}
		}
	}
	after := f.files()
	maps.DeleteFunc(after, func(path, _ string) bool { return strings.Contains(path, "/.cache/") })
	if !maps.Equal(before, after) {
		t.Errorf("a GET changed the files:\n%q\n%q", before, after)
	}
	if len(seen) < 20 {
		t.Errorf("only found %v", seen)
	}
	f.get("/lessons", "Paint the numbat shed, step 1.")
	f.get("/", "gone/shop", "!numbat")
}

func TestTheFirstPageListsConversationsByDay(t *testing.T) {
	f := newFixture(t)
	f.get("/", "No conversations are kept here yet", "brainspike install")
	for n := range conversationsPerPage + 1 {
		c := f.conversation(archive.NewID(fmt.Sprint(n)), fmt.Sprintf("Count %d quokkas", n), monday.AddDate(0, 0, -n), 2)
		if n == 3 {
			c.Agent = "codex"
		}
		f.keep(c)
	}
	f.get("/", "Monday, 2 March 2026", "Count 0 quokkas", "Step 2 is done.", "Claude Code", "topic-branch", "/?page=2", "!Count 25 quokkas")
	f.get("/?page=2", "Count 25 quokkas", "!Count 24 quokkas", "!?page=3")
	f.get("/?agent=codex", "Count 3 quokkas", "!Count 0 quokkas")
	f.get("/?since=2026-02-28&until=2026-03-01", "Count 1 quokkas", "Count 2 quokkas", "!Count 0 quokkas", "!Count 3 quokkas")
	f.get("/?since=2027-01-01", "No conversation passes these filters")
	f.do(f.request(http.MethodGet, "/?since=soonish", nil), http.StatusBadRequest, "soonish", "no date")
	for _, path := range []string{"/?page=3", "/?page=0", "/?page=x", "/nowhere", "/in/nowhere/", "/conversations/zzzzzzzz"} {
		f.do(f.request(http.MethodGet, path, nil), http.StatusNotFound, "Go to the conversations")
	}

	f.keep(f.conversation(archive.NewID("0"), "Count 0 quokkas", monday, 3))
	f.get("/", "Step 3 is done.")
}

func TestALongConversationIsPagedAndAKeyOpensAtItsExchange(t *testing.T) {
	f := newFixture(t)
	f.keep(f.conversation("aaaaaaaa", "Move the quokka ledger", monday, 2000))
	f.get("/conversations/aaaaaaaa", "Page 1 of 50", "step 40.", "!step 41.", "<strong>done</strong>", "<summary>1 command, 1 edit</summary>", "!autofocus")
	for _, path := range []string{"/conversations/aaaaaaaa.1500", "/show?key=conversations:aaaaaaaa.1500", "/search?q=aaaaaaaa.1500"} {
		f.get(path, "Page 38 of 50", `id="x1500" class="exchange wanted"`, "/conversations/aaaaaaaa?page=39")
	}
	f.get("/conversations/aaaaaaaa?page=50", "step 2000.", `!rel="next"`)
	f.do(f.request(http.MethodGet, "/conversations/aaaaaaaa.2001", nil), http.StatusNotFound, "Nothing here has that key")
}

func TestAConversationCanBeResumedWhileItsTranscriptExists(t *testing.T) {
	f := newFixture(t)
	c := f.conversation("aaaaaaaa", "Move the quokka ledger", monday, 1)
	c.Session, c.Transcript.Path = "a b", filepath.Join(f.home, "transcript.jsonl")
	f.must(os.WriteFile(c.Transcript.Path, nil, 0o600))
	f.keep(c)
	f.get("/conversations/aaaaaaaa", html.EscapeString(" && claude --resume 'a b'"), "!Only brainspike")
	f.must(os.Remove(c.Transcript.Path))
	f.get("/conversations/aaaaaaaa", "Only brainspike has this conversation", "!--resume")
}

func TestForgettingAsksFirstAndSaysWhatWillGo(t *testing.T) {
	f := newFixture(t)
	original := f.conversation("aaaaaaaa", "Move the quokka ledger", monday, 3)
	fork := f.conversation("bbbbbbbb", "Move the quokka ledger", monday, 1)
	original.Exchanges[0].Record, fork.Exchanges[0].Record = "shared", "shared"
	f.keep(original, fork, f.conversation("cccccccc", "Paint the numbat shed", monday, 1))
	_, err := lessons.Open(f.project).Propose(lessons.Proposal{Lesson: lessons.Lesson{Text: "Move at night."}, Quotes: []lessons.Quote{{Key: "conversations:aaaaaaaa.3", Text: "step 3"}}})
	f.must(err)

	f.get("/conversations/aaaaaaaa.2/forget", "Forget this exchange?", "1 of 3 exchanges", "!A copy", "!Move at night.")
	f.post("/conversations/aaaaaaaa.2/forget", nil, "Forgotten.", "step 3.", "!step 2.")
	f.get("/conversations/aaaaaaaa/forget", "Move the quokka ledger", "The whole conversation, with 2 exchanges", "A copy", "Move at night.", "!numbat")
	f.get("/", "quokka")
	f.post("/conversations/aaaaaaaa/forget", nil, "Forgotten.", "numbat", "!quokka")
	f.do(f.request(http.MethodPost, "/conversations/aaaaaaaa/forget", nil), http.StatusNotFound)
}

func TestLessonsAreAddedEditedAndRetired(t *testing.T) {
	f := newFixture(t)
	store := lessons.Open(f.project)
	f.get("/lessons", "No lessons yet")
	f.do(f.request(http.MethodPost, "/lessons", url.Values{"text": {"Keep <this> text."}, "when": {"command:("}}),
		http.StatusUnprocessableEntity, "Not saved", "Keep &lt;this&gt; text.</textarea>", "command:(</textarea>")
	f.do(f.request(http.MethodPost, "/lessons", url.Values{"text": {strings.Repeat("a", maxForm)}}), http.StatusBadRequest, "too large")
	f.post("/lessons", url.Values{"text": {"Run the ledger check."}, "when": {"finish\r\n\r\nedit:{a,b}/**\r\n"}}, "The lesson is saved.")
	list, _ := store.List()
	if len(list) != 1 || strings.Join(list[0].When, " ") != "finish edit:{a,b}/**" || list[0].Via != lessons.ByView || list[0].Global {
		t.Fatalf("got %+v", list)
	}
	path := "/lessons/" + list[0].ID
	f.do(f.request(http.MethodPost, path+"/edit", url.Values{"text": {strings.Repeat("long ", 50)}}), http.StatusUnprocessableEntity, "200", "Run the ledger check.")
	f.post(path+"/edit", url.Values{"text": {"Run both checks."}, "global": {"yes"}}, "Run both checks.", "In all projects", "!ledger check")
	f.post(path+"/retire", nil, "Restore")
	if list, _ := store.List(); len(list) != 0 {
		t.Errorf("still in force: %+v", list)
	}
	f.post(path+"/restore", nil, "In force", "!Restore")
	f.do(f.request(http.MethodPost, "/lessons/nothing/retire", nil), http.StatusNotFound)
}

func TestALessonQuotesTheWordsThatAreMostLikeIt(t *testing.T) {
	f := newFixture(t)
	c := f.conversation("aaaaaaaa", "Paint the shed", monday, 3)
	c.Exchanges[1].Steps[0].Text = strings.Repeat("A pasted log.\n", 100) + "Oh, and only move the quokka ledger at night."
	f.keep(c)
	_, err := lessons.Open(f.project).Add(lessons.Lesson{Text: "Move the quokka ledger at night.", Sources: []string{"conversations:aaaaaaaa", "conversations:zzzzzzzz.1"}})
	f.must(err)
	f.get("/lessons", "Oh, and only move the quokka ledger", "/conversations/aaaaaaaa.2#x2", "no longer kept", "!Paint the shed", "!pasted log")
}

func TestProposalsStandBesideTheirWords(t *testing.T) {
	f := newFixture(t)
	f.keep(f.conversation("aaaaaaaa", "Only ever move the quokka ledger at night", monday, 1))
	store := lessons.Open(f.project)
	propose := func(text string) string {
		p, err := store.Propose(lessons.Proposal{Lesson: lessons.Lesson{Text: text}, Quotes: []lessons.Quote{{Key: "conversations:aaaaaaaa.1", Text: "ledger at night"}}})
		f.must(err)
		return "/proposals/" + p.ID
	}
	plain, changed, unwanted := propose("Move the ledger at night."), propose("Paint sheds green."), propose("Numbats review each release.")
	f.get("/lessons", "Move the ledger at night.", ">ledger at night</p>", "No lessons yet")
	f.post(plain+"/accept", nil, "Only ever move the quokka ledger at night, step 1.")
	f.post(changed+"/accept", url.Values{"text": {"Paint sheds blue."}, "when": {"topic"}}, "Paint sheds blue.", "!green")
	f.post(unwanted+"/reject", nil, "!Numbats", "!Proposed")
	if list, _ := store.List(); len(list) != 2 {
		t.Errorf("got %+v", list)
	}
	f.do(f.request(http.MethodPost, unwanted+"/accept", nil), http.StatusNotFound)
}

func TestActivitySaysWhatWasGivenAndMutesIt(t *testing.T) {
	f := newFixture(t)
	f.get("/activity", "No hook has run")
	for _, e := range []journal.Entry{
		{Time: monday, Project: f.project, Agent: "codex", Block: "the whole block", Crumbs: []journal.Crumb{{Probe: "graphify", Key: "n7", Name: "retry() (graphify)"}}},
		{Time: monday, Project: f.project, Silence: "small talk", Probes: []journal.Run{{Name: "notes", Error: "no answer"}}},
		{Time: monday, Project: "/elsewhere", Block: "another project's block"},
	} {
		f.must(journal.Append(e))
	}
	f.get("/activity", "retry()", "!(graphify)", "Codex", "the whole block", "small talk", "notes failed: no answer", "!another project")
	isMuted := func() bool {
		muted, err := switches.LoadMuted()
		f.must(err)
		return muted.Has("graphify", "n7", "")
	}
	f.do(f.request(http.MethodPost, "/activity/mute", url.Values{"key": {"/"}}), http.StatusNotFound)
	if f.post("/activity/mute", url.Values{"key": {"graphify:n7"}}, "Unmute", "!>Mute<"); !isMuted() {
		t.Error("it is not muted")
	}
	if f.post("/activity/unmute", url.Values{"key": {"graphify:n7"}}, ">Mute<"); isMuted() {
		t.Error("it is still muted")
	}
}
