package conversations_test

import (
	"strings"
	"testing"

	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

func TestASecretIsMaskedBeforeTheTitleIsCut(t *testing.T) {
	u := enabled(t)
	token := "ghp_" + strings.Repeat("Zx8Qk2", 6)
	prompt := "publish the walrus package " + strings.Repeat("now ", 14) + token
	u.Write(transcript(u.Dir, "s"), line(u.Dir, "user", prompt)+line(u.Dir, "assistant", answer("Used "+token)))
	hit := lt.Finds(u, "walrus package", "s.jsonl")[0]
	lt.Shows(u, hit.Title+u.Run("show", "conversations:"+hit.Key), "[redacted]", "!Zx8Q")
	if r := u.Exec("", "grep", "-rl", "Zx8Q", u.Path("~/.cache")); r.Stdout != "" {
		t.Errorf("the token is in %s", r.Stdout)
	}
}

func TestNoWrapperBecomesATitle(t *testing.T) {
	u := enabled(t)
	for session, prompt := range map[string]string{
		"jerboa": `<teammate-message teammate_id="tester" color="red">The jerboa suite hangs</teammate-message>`,
		"marmot": "<relayed-request from=\"bot\">\n<body>The marmot suite hangs</body>\n</relayed-request>",
		"gopher": "[Image #1] The gopher suite hangs",
	} {
		u.Write(transcript(u.Dir, session), line(u.Dir, "user", prompt))
		if got := lt.Finds(u, session, session+".jsonl")[0].Title; strings.TrimPrefix(got, "tester: ") != "The "+session+" suite hangs" {
			t.Errorf("got %q", got)
		}
	}
}

func TestAnExcludedProjectStaysOutOfThisOnesFolder(t *testing.T) {
	u := enabled(t)
	lt.Repo(u, "main")
	// Each is filed under this project's slug or a subfolder's, and began in the given folder.
	for session, c := range map[string]struct{ filed, began string }{
		"renamed":       {".", "../old-name"},
		"removed":       {"gone", "gone"},
		"moved-client":  {".", "../client-a"},
		"nested-client": {"client-b", "client-b/api"},
		"same-slug":     {".", u.Dir[:strings.LastIndexByte(u.Dir, '/')] + "-project/api"},
	} {
		u.Write(transcript(u.Path(c.filed), session), line(u.Path(c.began), "user", "Describe the quokka habitat in "+session))
	}
	var key string
	for _, h := range lt.Finds(u, "quokka habitat", "renamed.jsonl", "removed.jsonl", "moved-client.jsonl", "nested-client.jsonl") {
		if strings.HasSuffix(h.Title, "moved-client") {
			key = h.Key
		}
	}
	u.Write(lt.Config, u.Read(lt.Config)+"[projects]\nexclude = [\"Client-*\"]\n")
	lt.Finds(u, "quokka habitat", "renamed.jsonl", "removed.jsonl")
	lt.Shows(u, u.Run("seen", "quokka"), "in renamed", "!client", "!same-slug")
	for _, hidden := range []string{key, "moved-client", "same-slug", "../same-slug", "x.0"} {
		if r := u.Exec("", "brainspike", "show", "conversations:"+hidden); r.Code == 0 || strings.Contains(r.Stdout, "quokka") {
			t.Errorf("show %s: %+v", hidden, r)
		}
	}
}

func TestASessionThatWasMutedByItsIDStaysMuted(t *testing.T) {
	u := enabled(t)
	for _, session := range []string{"one", "two", "three"} {
		u.Write(transcript(u.Dir, session), line(u.Dir, "user", "Describe the quokka habitat in "+session))
	}
	u.Write("~/.local/share/brainspike/muted.json", `{"keys":["conversations:one","two"]}`)
	key := lt.Finds(u, "quokka habitat", "three.jsonl")[0].Key
	lt.Shows(u, u.Run("seen", "quokka"), "in one")
	u.Run("mute", "conversations:"+key)
	u.Run("unmute", "conversations:one")
	lt.Finds(u, "quokka habitat", "one.jsonl")
}
