package automem_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

const binary = "brainspike-probe-auto-memory"

func memoryOf(dir string) string { return "~/.claude/projects/" + client.ClaudeSlug(dir) + "/memory/" }

func memory(name, description string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\nmetadata:\n  type: project\n---\n\nThe gateway limits bursts.\n"
}

func TestTitlesAndFreshness(t *testing.T) {
	u := testkit.NewUser(t, binary)
	lt.Finds(u, "quokka retries")
	path := u.Write(memoryOf(u.Dir)+"backoff.md", memory("backoff", "Why quokka retries back off"))
	u.Write(memoryOf(u.Dir)+"f.md", "\ufeff"+strings.ReplaceAll(memory("Wombat freeze", "Note: none on Fridays"), "\n", "\r\n"))
	u.Write(memoryOf(u.Dir)+"../tool-results/out.txt", "quokka retries")
	u.Write(memoryOf(u.Dir)+"../out.md", "quokka retries")
	if h := lt.Finds(u, "quokka retries", "backoff.md")[0]; h.Title != "Why quokka retries back off" || h.Location != path || len(h.Labels) != 0 {
		t.Errorf("got %+v", h)
	}
	if h := lt.Finds(u, "wombat freeze", "f.md")[0]; h.Title != "Wombat freeze: Note: none on Fridays" {
		t.Errorf("got %+v", h)
	}
	u.Write(path, memory("backoff", "決済の再試行は指数的に待つ")+"See https://example.com/backoff/\n")
	lt.Finds(u, "quokka retries")
	lt.Finds(u, "決済の再試行", "backoff.md")
	lt.Shows(u, u.Prompt("http://www.example.com/backoff"), "recall: you have prior notes on this link, see", "backoff.md")
	lt.Shows(u, u.Run("seen", "LIMITS burst"), "backoff.md:8")
}

func TestOtherProjects(t *testing.T) {
	u := testkit.NewUser(t, binary)
	lt.Repo(u, "main")
	u.Must("git", "worktree", "add", "-q", "../feature")
	for name, dir := range map[string]string{"own": u.Dir, "near": lt.In(u, "../work/client_a.com").Dir, "gone": u.Home + "/src/old.shop"} {
		u.Write(memoryOf(dir)+name+".md", memory(name, "Quokka retries, "+name))
	}
	for _, dir := range []string{".", "sub/folder", "../feature"} {
		var labels []string
		hits := lt.Finds(lt.In(u, dir), "quokka retries", "own.md", "near.md", "gone.md")
		for _, h := range hits[1:] {
			labels = append(labels, h.Labels...)
		}
		if slices.Sort(labels); len(hits[0].Labels) != 0 || !slices.Equal(labels, []string{"client_a.com", "src-old-shop"}) {
			t.Errorf("in %s: %+v", dir, hits)
		}
	}
	for setting, want := range map[string][]string{
		`exclude = ["Client_*"]`: {"own.md", "gone.md"},
		`exclude = ["old.shop"]`: {"own.md", "near.md"},
		`exclude = ["com"]`:      {"own.md", "near.md", "gone.md"},
		`isolate = true`:         {"own.md"},
	} {
		u.Write(lt.Config, "[projects]\n"+setting+"\n")
		lt.Finds(u, "quokka retries", want...)
		if seen := u.Run("seen", "quokka"); strings.Count(seen, ".md") != len(want) {
			t.Errorf("%s: seen gives\n%s", setting, seen)
		}
	}
}

func TestLoadedPartOfTheIndexIsNoCrumb(t *testing.T) {
	u := testkit.NewUser(t, binary)
	for name, filler := range map[string]string{"lines": strings.Repeat("- x\n", 198), "bytes": strings.Repeat(strings.Repeat("x ", 500)+"\n", 25)} {
		u.Write(memoryOf(u.Dir)+"MEMORY.md", "# Memory\n- [Quokka retries](q.md) https://example.com/q\n"+filler+"- [Wombat burrows](w.md)\n")
		lt.Finds(u, "quokka retries https://example.com/q")
		if h := lt.Finds(u, "wombat burrows", "MEMORY.md")[0]; h.Line != 3+strings.Count(filler, "\n") || h.Title != "MEMORY.md" {
			t.Errorf("%s: got %+v", name, h)
		}
	}
}

func TestBriefing(t *testing.T) {
	u := testkit.NewUser(t, binary)
	lt.Repo(u, "main")
	u.Write(memoryOf(u.Dir)+"MEMORY.md", "- [Lunch](lunch.md)")
	u.Write(memoryOf(u.Dir)+"lunch.md", memory("lunch", "Lunch is at noon"))
	u.Write(memoryOf(u.Dir)+"tabs.md", memory("tabs", "Indent with tabs"))
	u.Write(memoryOf(u.Dir)+"quokka.md", memory("quokka", "Why quokka retries back off"))
	u.Write(memoryOf("/elsewhere")+"far.md", memory("far", "Quokka retries elsewhere"))
	lt.Shows(u, lt.Briefing(u), "tabs.md", "quokka.md", "!lunch.md", "!MEMORY.md", "!far.md")
	u.Must("git", "switch", "-qc", "fix/quokka-retries")
	lt.Shows(u, lt.Briefing(u), "quokka.md", "!tabs.md", "!far.md")
}

func TestOverrides(t *testing.T) {
	u := testkit.NewUser(t, binary)
	u.Write("~/moved/m.md", memory("m", "Quokka retries, moved"))
	u.Write(".claude/settings.json", `{"autoMemoryDirectory": "~/moved"}`)
	lt.Finds(u, "quokka retries")
	u.Write("~/.claude/settings.json", `{"autoMemoryDirectory": "~/moved"}`)
	lt.Finds(u, "quokka retries", "m.md")
	u.Write("~/.claude/settings.json", `{"autoMemoryDirectory": "~/moved", "autoMemoryEnabled": false}`)
	lt.Finds(u, "quokka retries")
	u.Write("~/.claude/settings.json", `{}`)
	u.Write("root/any/memory/r.md", memory("r", "Quokka retries"))
	u.Env = append(u.Env, "CLAUDE_AUTO_MEMORY_ROOT=root")
	lt.Finds(u, "quokka retries", "r.md")
}

// The client sends MEMORY.md only from the folder that it takes for the project's.
func TestSlugAgreesWithTheClient(t *testing.T) {
	u := lt.In(testkit.NewUser(t, binary), "my.app_é🎉/"+strings.Repeat("long", 50))
	u.Write(memoryOf(u.Dir)+"MEMORY.md", "- [Quokka retries](q.md)\n")
	model := agenttest.New(u, "claude", agenttest.Turn{Text: "Done."})
	model.Run("-p", "hello")
	lt.Shows(u, model.Requests()[0], "Quokka retries")
}

func TestSwitchesFollowTheClient(t *testing.T) {
	const off, on = `{"autoMemoryEnabled": false}`, `{"autoMemoryEnabled": true}`
	u := testkit.NewUser(t, binary)
	u.Write(memoryOf(u.Dir)+"m.md", memory("m", "Quokka retries"))
	env := slices.Clip(u.Env)
	for _, c := range []struct {
		user, project, local, variable string
		want                           []string
	}{
		{local: off},
		{project: off},
		{user: off, project: on},
		{variable: "Yes"},
		{user: off, local: on, want: []string{"m.md"}},
		{user: off, variable: "0", want: []string{"m.md"}},
	} {
		t.Logf("%+v", c)
		u.Write("~/.claude/settings.json", c.user)
		u.Write(".claude/settings.json", c.project)
		u.Write(".claude/settings.local.json", c.local)
		u.Env = slices.Concat(env, []string{"CLAUDE_CODE_DISABLE_AUTO_MEMORY=" + c.variable})
		lt.Finds(u, "quokka retries", c.want...)
	}
}

func TestOnlyUntrackedSettingsMoveTheMemory(t *testing.T) {
	const moved = `{"autoMemoryDirectory": "~/moved"}`
	u := testkit.NewUser(t, binary)
	u.Write("~/moved/m.md", memory("m", "Quokka retries"))
	lt.Repo(u, "main")
	u.Write(".claude/settings.local.json", moved)
	lt.Finds(u, "quokka retries", "m.md")

	tracked := lt.In(u, "../tracked")
	lt.Repo(tracked, "main")
	tracked.Write(".claude/settings.local.json", moved)
	tracked.Must("git", "add", "-f", ".")
	lt.Finds(tracked, "quokka retries")

	linked := lt.In(u, "../linked")
	lt.Repo(linked, "main")
	linked.Write("other/settings.local.json", moved)
	linked.Must("sh", "-c", "ln -s other .claude && git add -f .")
	lt.Finds(linked, "quokka retries")
}

func TestProjectDirNameAgreesWithTheClient(t *testing.T) {
	u := testkit.NewUser(t, binary)
	u.Env = append(u.Env, "CLAUDE_CONFIG_DIR="+u.Path("~/profile"), "CLAUDE_CODE_PROJECT_DIR_NAME=work")
	u.Write("~/profile/projects/work/memory/MEMORY.md", "- [Wombat burrows](w.md)\n")
	u.Write("~/profile/projects/work/memory/m.md", memory("m", "Quokka retries"))
	if h := lt.Finds(u, "quokka retries", "m.md")[0]; len(h.Labels) != 0 {
		t.Errorf("taken for another project's: %+v", h)
	}
	model := agenttest.New(u, "claude", agenttest.Turn{Text: "Done."})
	model.Run("-p", "hello")
	lt.Shows(u, model.Requests()[0], "Wombat burrows")
}

func TestShowGivesNoMemoryOfAnExcludedProject(t *testing.T) {
	u := testkit.NewUser(t, binary)
	own := u.Write(memoryOf(u.Dir)+"own.md", memory("own", "Quokka retries"))
	other := u.Write(memoryOf(lt.In(u, "../client-acme").Dir)+"other.md", memory("other", "Wombat retries"))
	lt.Shows(u, u.Run("show", "auto-memory:"+other), "Wombat retries")
	u.Write("~/.config/brainspike/config.toml", "[projects]\nexclude = ['client-*']\n")
	lt.Shows(u, u.Run("show", "auto-memory:"+own), "The gateway limits bursts.")
	if r := u.Exec("", "brainspike", "show", "auto-memory:"+other); r.Code != 1 || r.Stdout != "" {
		t.Errorf("got %+v", r)
	}
}
