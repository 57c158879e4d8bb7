package conversations_test

import (
	"fmt"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

// habitat holds a conversation in the user's folder, with its session as the last word.
func habitat(u *testkit.User, session string) string {
	return u.Write(transcript(u.Dir, session), line(u.Dir, "user", "Describe the quokka habitat in "+session))
}

func TestDotfilesAtHomeJoinNoProjects(t *testing.T) {
	u := enabled(t)
	lt.Repo(lt.In(u, u.Home), "main")
	acme, beta, own := lt.In(u, "~/clients/acme"), lt.In(u, "~/clients/beta"), lt.In(u, "~/clients/own")
	lt.Repo(own, "main")
	habitat(acme, "acme")
	habitat(own, "own")
	habitat(lt.In(u, u.Home), "home")
	key := lt.Finds(acme, "quokka habitat", "acme.jsonl")[0].Key
	u.Must("rm", "-rf", own.Dir)
	lt.Finds(beta, "quokka habitat")
	lt.Finds(lt.In(u, u.Home), "quokka habitat", "home.jsonl")
	if r := beta.Exec("", "brainspike", "show", "conversations:"+key); r.Code == 0 {
		t.Errorf("got %+v", r)
	}
}

func TestADeletedCloneDoesNotJoinTheProjectAroundIt(t *testing.T) {
	u := enabled(t)
	lt.Repo(u, "main")
	clone := lt.In(u, "vendor/acme")
	lt.Repo(clone, "main")
	habitat(clone, "acme")
	habitat(u, "ours")
	lt.Finds(clone, "quokka habitat", "acme.jsonl")
	u.Must("rm", "-rf", clone.Dir)
	lt.Finds(u, "quokka habitat", "ours.jsonl")
}

func TestARemovedWorktreeKeepsItsConversations(t *testing.T) {
	u := enabled(t)
	lt.Repo(u, "main")
	u.Must("git", "remote", "add", "origin", "git@example.com:acme/shop.git")
	u.Must("git", "worktree", "add", "-q", "../hotfix")
	hotfix := lt.In(u, "../hotfix")
	// The hook runs there before the conversation has a transcript, and never again.
	hotfix.Prompt("Describe the numbat ledger")
	habitat(hotfix, "hotfix")
	u.Must("git", "worktree", "remove", "../hotfix")
	for name, remote := range map[string]string{"ours": "https://example.com/acme/shop", "theirs": "https://example.com/acme/blog"} {
		u.Write("~/.codex/sessions/2026/03/04/"+name+".jsonl", fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":%q,"git":{"repository_url":%q}}}
			{"type":"event_msg","payload":{"type":"user_message","message":"Describe the quokka habitat of %[1]s"}}`, name, u.Path("~/.codex/worktrees/1/shop"), remote))
	}
	u.Run("stop")
	lt.Finds(u, "quokka habitat", "hotfix.jsonl", "ours.jsonl")

	// Another project's worktree now takes that path.
	blog := lt.In(u, "../blog")
	lt.Repo(blog, "main")
	blog.Must("git", "worktree", "add", "-q", "../hotfix")
	habitat(hotfix, "blog")
	lt.Finds(blog, "quokka habitat", "blog.jsonl")
	lt.Finds(u, "quokka habitat", "hotfix.jsonl", "ours.jsonl")
}

func TestABareCloneIsOneProject(t *testing.T) {
	for _, pointer := range []string{"", "gitdir: ./.bare\n"} {
		u := enabled(t)
		lt.Repo(u, "main")
		u.Must("git", "clone", "-q", "--bare", ".", "../shop/.bare")
		if pointer != "" {
			u.Write("../shop/.git", pointer)
		}
		for _, name := range []string{"one", "two"} {
			u.Must("git", "-C", "../shop/.bare", "worktree", "add", "-q", "../"+name)
			habitat(lt.In(u, "../shop/"+name), name)
		}
		lt.Finds(lt.In(u, "../shop/one"), "quokka habitat", "one.jsonl", "two.jsonl")
	}
}

func TestAMovedCheckoutKeepsItsHistory(t *testing.T) {
	for name, move := range map[string]string{"renamed": "mv old new", "copied across": "cp -Rp old new && rm -rf old"} {
		t.Run(name, func(t *testing.T) {
			u := enabled(t)
			old := lt.In(u, "old")
			lt.Repo(old, "main")
			habitat(old, "before")
			key := lt.Finds(old, "quokka habitat", "before.jsonl")[0].Key
			u.Must("git", "clone", "-q", "old", "template-user")
			u.Must("sh", "-c", move)
			u.Must("brainspike-archive", "sweep")
			lt.Finds(lt.In(u, "template-user"), "quokka habitat")
			moved := lt.In(u, "new")
			lt.Shows(u, moved.Run("show", "conversations:"+key), "in before")
			// A new project in the old folder inherits nothing, and gives nothing away.
			lt.Repo(lt.In(u, "old"), "main")
			habitat(old, "newcomer")
			lt.Finds(old, "quokka habitat", "newcomer.jsonl")
			lt.Finds(moved, "quokka habitat", "before.jsonl")
		})
	}
}
