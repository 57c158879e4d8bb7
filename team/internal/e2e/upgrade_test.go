package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/teamdb/folders"
	"github.com/brainspike/brainspike/internal/teamdb/server"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/pgtest"
)

// Each release pushed the vault in its folder here from /home/alice. team.sql is
// `pg_dump --no-owner --no-acl` of the index. Both have version 2, and only the later one
// has base URLs.
var (
	withoutBaseURLs = testkit.Root("team", "internal", "e2e", "testdata", "741af02")
	withBaseURLs    = testkit.Root("team", "internal", "e2e", "testdata", "4155857")
)

// listFor gives the file in which a member's folders are remembered for an address.
func listFor(t *testing.T, m member, address string) string {
	t.Setenv("HOME", m.Home)
	t.Setenv("XDG_CONFIG_HOME", "")
	config, err := server.Parse(address)
	must(t, err)
	return string(folders.For(config.ConnConfig))
}

// restore gives a team whose index and vault are as a release left them.
func restore(t *testing.T, release string, changes ...string) *team {
	tm := newDatabase(t, "log_statement=all")
	tm.asAdmin(`create role alice login password 'alice-pw'`, `create role bob login password 'bob-pw'`)
	tm.alice, tm.bob = tm.join("alice", "alice-pw"), tm.join("bob", "bob-pw")
	tm.owner.Must(tm.pg.Program("psql"), "--set=ON_ERROR_STOP=1", "--file="+filepath.Join(release, "team.sql"), tm.owner.url)
	execute(t, pgtest.Connect(t, tm.owner.url), `
		grant usage on schema brainspike to alice, bob;
		grant select on all tables in schema brainspike to alice, bob;
		grant insert, update, delete on brainspike.folders, brainspike.pointers to alice, bob`)
	for _, change := range changes {
		execute(t, pgtest.Connect(t, tm.owner.url), change)
	}
	alice := tm.alice
	must(t, os.CopyFS(alice.Path("vault"), os.DirFS(filepath.Join(release, "vault"))))
	list := alice.Read(filepath.Join(release, filepath.Base(listFor(t, alice, "postgres://alice@localhost:54329/team"))))
	alice.Write(listFor(t, alice, alice.url), strings.ReplaceAll(list, "/home/alice", alice.Dir))

	has(t, alice.fails("push"), "schema version 2", "brainspike team init")
	has(t, tm.bob.fails("init"), "owner")
	has(t, tm.owner.Run("team", "init"), "upgraded")
	has(t, tm.owner.Run("team", "init"), "up to date")
	return tm
}

func TestAnIndexWithoutBaseURLsOpensWhole(t *testing.T) {
	tm := restore(t, withoutBaseURLs)
	alice, bob := tm.alice, tm.bob
	wantCrumb(t, bob, `"Zeppelin mooring" (alice:vault/mooring.md, alice, 2026-03-14)`)
	wantCrumb(t, alice, "(vault/mooring.md")
	has(t, bob.Prompt("地震対策について"), "alice:vault/trips/tokyo.md")
	has(t, bob.Prompt(zeppelinLink), "alice:vault/mooring.md:7")
	has(t, bob.Prompt("https://docs.example.com/d/q8Zr3LmX0pT7vB2nK9wE/edit"), "alice:vault/mooring.md:9")
	has(t, bob.Run("show", "team:alice:vault/salary.md"), "Salary negotiation")
	has(t, alice.Run("team", "push"), "0 new, 0 changed, 1 removed; 2 unchanged, 1 private")
	alice.Run("team", "push", "vault", "--base-url", "https://example.com")
	wantCrumb(t, bob, "https://example.com/mooring.md")
}

func TestStoredQueriesAreHashedAndStillMatch(t *testing.T) {
	tm := restore(t, withBaseURLs)
	logged := len(tm.pg.Log())
	private := []string{"482913", "carol", "771204", "550177", "dmitri"}
	check := func() {
		t.Helper()
		links := text.Links(tm.alice.Read("vault/links.md"))
		if len(links) != 6 {
			t.Fatalf("the note has %d links", len(links))
		}
		for _, link := range links {
			has(t, tm.bob.Prompt(link.Text), "you have prior notes on this link", "https://wiki.example.com/vault/links.md")
		}
		lacks(t, tm.bob.Prompt("https://example.com/join?code=482914&email=carol@example.com"), "links.md")
		has(t, tm.bob.Run("search", "--probe", "team", "dirigible invitation"), `"Dirigible invitation at https://example.com/rsvp"`)
		lacks(t, strings.Join(tm.column(`select concat(title, words, stems, links) from brainspike.pointers`), "\n"), private...)
	}
	check()
	has(t, tm.alice.Run("team", "push"), "0 new, 2 changed, 0 removed")
	check()
	// The log's times and process ids are numbers too, so only the names are telling.
	lacks(t, tm.pg.Log()[logged:], "carol", "dmitri", "code=")
}

func TestStoredValuesInAPathAreHashedAndStillMatch(t *testing.T) {
	links := []string{"https://example.com/leave/carol@example.com/now", "https://example.com/a/in%3Bcode=482913/b"}
	tm := restore(t, withBaseURLs, `update brainspike.pointers set lines = '{1,2}', links = '{`+strings.Join(links, ",")+`}' where path = 'links.md'`)
	for _, link := range links {
		has(t, tm.bob.Prompt(link), "you have prior notes on this link", "links.md")
	}
	lacks(t, strings.Join(tm.column(`select concat(links) from brainspike.pointers`), "\n"), "carol", "482913")
}
