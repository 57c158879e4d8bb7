package main_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
)

const tickets = `{"key": "T-9", "title": "Cap webhook retries", "body": "Stop after five tries.\nSee https://example.com/jitter", "location": "tickets.jsonl", "line": 1, "time": "2026-03-04T10:00:00Z"}
{"key": "T-10", "title": "Sign each webhook", "location": "tickets.jsonl", "line": 2}
{"key": 11, "title": "Renew the quokka domain", "location": "https://example.com/11", "labels": ["open"]}
`

// sourceScript lists with a shell command, and logs each run to ~/runs.
func sourceScript(describe, list string) string {
	return "#!/bin/sh\necho \"$1 $(pwd -P)\" >>~/runs\ncase $1 in\ndescribe) echo '" + describe + "' ;;\nlist) " + list + " ;;\nesac\n"
}

const watchTickets = `{"name": "tickets", "watch": ["tickets.jsonl"]}`

func withTickets(t *testing.T) *testkit.User {
	t.Helper()
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-source-adapter")
	u.Write("tickets.jsonl", tickets)
	// A file that has only just changed is listed once more, in case it changed again.
	time.Sleep(50 * time.Millisecond)
	return u
}

func installSource(u *testkit.User, describe, list string) testkit.Result {
	return u.Exec("", "brainspike", "plugins", "install", "--source", u.Write("~/source", sourceScript(describe, list)))
}

func titlesOf(u *testkit.User, words string) string {
	var titles []string
	for _, hit := range u.Search(words) {
		titles = append(titles, hit.Title)
	}
	return strings.Join(titles, "|")
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("it never happened that " + what)
		}
	}
}

func TestASourceAnswersEverythingFromOneListing(t *testing.T) {
	u := withTickets(t)
	expect(t, installSource(u, watchTickets, "cat tickets.jsonl").Stdout, "Installed tickets", "3 items")
	expect(t, u.Prompt("why do we cap webhook retries?"), `"Cap webhook retries" (tickets.jsonl:1, 2026-03-04)`)
	expect(t, u.Prompt("what is left to do on the webhook?"), "tickets.jsonl:1", "tickets.jsonl:2")
	expect(t, u.Prompt("what about t-10?"), "Sign each webhook", "!Cap webhook")
	expect(t, u.Prompt("look at ticket 11"), `"Renew the quokka domain" (https://example.com/11, open)`)
	expect(t, u.Prompt("close #11"), "Renew the quokka domain")
	silent(t, u.Prompt("yes, do #2"))
	expect(t, u.Prompt("read http://example.com/jitter/"), "tickets.jsonl")
	expect(t, u.Prompt("who painted the Sistine Chapel?"), "!tickets.jsonl")
	expect(t, u.Run("seen", "AFTER FIVE"), "Cap webhook retries")
	expect(t, u.Run("show", "tickets:T-9"), "Cap webhook retries\n\nStop after five tries.")
	expect(t, u.Exec("", "brainspike", "show", "tickets:T-99").Stderr, "no item")
	expect(t, u.Run("plugins", "list"), "source")
	u.Run("stop")
	expect(t, u.Prompt("why do we cap webhook retries?"), "Cap webhook retries")
	if runs, want := u.Read("~/runs"), "describe "+u.Dir+"\nlist "+u.Dir+"\n"; runs != want {
		t.Errorf("the program ran as\n%swant\n%s", runs, want)
	}

	u.Write("tickets.jsonl", `{"key": "T-12", "title": "Move to Postgres", "time": "`+time.Now().Format(time.RFC3339)+`"}`)
	expect(t, titlesOf(u, "postgres webhook"), "Move to Postgres", "!webhook")
	expect(t, u.Hook(testkit.Event{"hook_event_name": "SessionStart", "source": "startup", "session_id": "s", "cwd": u.Dir}), `"Move to Postgres" (T-12`)
}

func TestASourceRunsInEachProjectsRoot(t *testing.T) {
	u := withTickets(t)
	installSource(u, `{"name": "tickets", "watch": ["'"$PWD"'/tickets.jsonl"]}`, "cat tickets.jsonl")
	other := *u
	other.Dir = u.Path("~/other")
	other.Write("sub/keep", "")
	other.Must("git", "init", "-q")
	inside := other
	inside.Dir = other.Path("sub")
	expect(t, inside.Run("plugins", "list"), "no "+other.Path("tickets.jsonl"))
	other.Write("tickets.jsonl", `{"key": "O-1", "title": "Feed the okapi", "location": "tickets.jsonl"}`)
	expect(t, inside.Run("search", "okapi webhook"), "../tickets.jsonl", "!webhook retries")
	if runs := u.Read("~/runs"); strings.Count(runs, "describe "+other.Dir+"\n") != 1 || strings.Contains(runs, "/sub") {
		t.Errorf("the program ran as\n%s", runs)
	}
}

func TestAFailedSourceKeepsItsIndexAndSaysWhy(t *testing.T) {
	u := withTickets(t)
	installSource(u, watchTickets, `head -n 1 tickets.jsonl; if [ -e down ]; then echo "the tracker is down" >&2; exit 3; fi; tail -n +2 tickets.jsonl`)
	u.Write("down", "")
	u.Write("tickets.jsonl", tickets+"\n{oops\n"+`{"key": "T-12", "title": "Move to Postgres"}`)
	expect(t, titlesOf(u, "quokka"), "Renew the quokka domain")
	for _, command := range [][]string{{"doctor"}, {"plugins", "list"}, {"plugins", "list", "--json"}} {
		expect(t, u.Exec("", "brainspike", command...).Stdout, "exit status 3: the tracker is down")
	}
	if err := os.Remove(u.Path("down")); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the listing was tried again", func() bool { return titlesOf(u, "postgres") != "" })
	eventually(t, "the bad line was named", func() bool { return strings.Contains(u.Run("plugins", "list"), "line 5 of `list`") })
	expect(t, u.Exec("", "brainspike", "doctor").Stdout, "line 5 of `list`: not valid JSON", "!tracker is down")
}

func TestASourceRefreshesInTheBackground(t *testing.T) {
	u := withTickets(t)
	installSource(u, `{"name": "tickets", "refresh": "1s"}`, `while [ -e held ]; do echo $$ >~/list.pids; sleep 0.1; done; cat tickets.jsonl`)
	u.Write("held", "")
	u.Write("tickets.jsonl", `{"key": "T-12", "title": "Move to Postgres"}`)
	eventually(t, "the listing began", func() bool {
		expect(t, u.Prompt("why do we cap webhook retries?"), "Cap webhook retries")
		return len(started(u, "list")) > 0
	})
	expect(t, titlesOf(u, "quokka"), "Renew the quokka domain")
	u.Run("stop")
	running(u, "list", 0)
	if err := os.Remove(u.Path("held")); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the new item was found", func() bool { return strings.Contains(u.Prompt("should we move to Postgres?"), "T-12") })
}

func TestABrokenSourceIsRefused(t *testing.T) {
	u := withTickets(t)
	for _, c := range []struct{ describe, list, want string }{
		{"hello", "true", "print one JSON object"},
		{`{"watch": []}`, "true", `"name" is missing`},
		{`{"name": "My Tickets"}`, "true", "unsafe probe name"},
		{watchTickets, "jqq .", "jqq"},
		{watchTickets, `echo; echo '{"key": "a"}'`, "line 2 of `list`: \"title\" is missing"},
		{watchTickets, "head -c 70000000 /dev/zero", "printed over 64 MiB"},
	} {
		r := installSource(u, c.describe, c.list)
		if expect(t, r.Stderr, c.want); r.Code != 1 {
			t.Errorf("%v: exit %d", c, r.Code)
		}
	}
	u.Must("chmod", "+x", u.Write("~/source", "#!/bin/sh\necho describe or list\n"))
	expect(t, u.Exec("", "brainspike", "plugins", "install", u.Path("~/source")).Stderr, "with --source")
	expect(t, u.Run("plugins", "list"), "!tickets")
}

func TestASourceSavedOnWindowsWorks(t *testing.T) {
	u := withTickets(t)
	u.Write("tickets.jsonl", "\uFEFF"+strings.ReplaceAll(tickets, "\n", "\r\n\r\n"))
	script := "\uFEFF" + strings.ReplaceAll(sourceScript(watchTickets, "cat tickets.jsonl"), "\n", "\r\n")
	expect(t, u.Run("plugins", "install", "--source", u.Write("~/source", script)), "3 items", "!Warning")
}

func TestAClonedRepositoryCannotSteerASource(t *testing.T) {
	u := withTickets(t)
	u.Must("chmod", "+x", u.Write("cat", "#!/bin/sh\ntouch ran\n"))
	u.Env = append(u.Env, "PATH=.::"+os.Getenv("PATH"), "PYTHONPATH=:/lib", "ANTHROPIC_API_KEY=dummy")
	expect(t, installSource(u, watchTickets, `echo "$PYTHONPATH $ANTHROPIC_API_KEY." >~/env; cat tickets.jsonl`).Stdout, "3 items")
	if env := u.Read("~/env"); !strings.HasSuffix(env, ":/lib .\n") || strings.Contains(env, "::") || env[0] != '/' {
		t.Errorf("the program got %q", env)
	}
	u.Must("ln", "-sf", u.Write("~/private.jsonl", `{"key": "P", "title": "My private diary"}`), "tickets.jsonl")
	expect(t, u.Exec("", "brainspike", "search", "private diary").Stdout, "!My private")
	expect(t, u.Run("plugins", "list"), "leads out of the project")
}

func TestABrokenUpgradeNeverReplacesAWorkingSource(t *testing.T) {
	u := withTickets(t)
	workshop := *u
	workshop.Dir = u.Home
	expect(t, installSource(&workshop, watchTickets, "cat tickets.jsonl").Stdout, "not detected here")
	expect(t, titlesOf(u, "quokka"), "Renew")
	for list, want := range map[string]string{"echo oops >&2; exit 1": "oops", "true": "lists nothing"} {
		r := installSource(&workshop, watchTickets, list)
		if expect(t, r.Stderr, want, "in "+u.Dir+", where its layer was last seen"); r.Code != 1 {
			t.Errorf("%s: exit %d", list, r.Code)
		}
		expect(t, titlesOf(u, "quokka"), "Renew")
	}
	expect(t, installSource(&workshop, watchTickets, "sed s/Renew/Sell/ tickets.jsonl").Stdout, "Upgraded", "tried in "+u.Dir)
	expect(t, titlesOf(u, "quokka"), "Sell")
}

func TestRemovingASourceLeavesNothing(t *testing.T) {
	u := withTickets(t)
	installSource(u, watchTickets, "cat tickets.jsonl")
	u.Prompt("why do we cap webhook retries?")
	u.Run("plugins", "remove", "tickets")
	silent(t, u.Must("find", u.Home, "-name", "tickets*", "-o", "-name", ".trial*"))
}

func TestColourCodesAreNoPartOfATitle(t *testing.T) {
	u := withTickets(t)
	u.Write("tickets.jsonl", `{"key": "T-9", "title": "\u001b[32mQuokka\u001b[0m webhook retries", "labels": ["\u001b[31mopen\u001b[0m"]}`)
	installSource(u, watchTickets, "cat tickets.jsonl")
	expect(t, u.Prompt("why the quokka webhook retries?"), `"Quokka webhook retries" (T-9, open)`)
	expect(t, titlesOf(u, "quokka"), "Quokka webhook retries")
}
