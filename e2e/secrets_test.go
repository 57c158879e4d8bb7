package e2e

import (
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/secrettest"
)

var secretSeed = flag.Uint64("secrets.seed", 1, "the seed of the secrets that are planted")

// secretLayers are the probes whose layers hold secrets. Each gets an item for every shape.
var secretLayers = []string{"markdown-docs", "auto-memory", "conversations", "git-history", "claude-mem", "graphify", "automem-api", "recorder"}

// planted is a user whose layers hold secrets, and all that left brainspike so far.
type planted struct {
	*testkit.User
	random  *rand.Rand
	secrets []secrettest.Secret
	// subjects has a made-up word for each shape, by which its items are found.
	subjects []string

	mu      sync.Mutex
	outputs map[string]string
}

func TestNoSecretGetsOut(t *testing.T) {
	p := plantSecrets(t)
	p.keep("the briefing", p.Hook(testkit.Event{"hook_event_name": "SessionStart", "source": "startup", "cwd": p.Dir, "session_id": "s"}))
	masked := map[string]bool{}
	for i, secret := range p.newSecrets() {
		subject := p.subjects[i]
		p.converse(fmt.Sprint("s", i), subject, secret)
		for _, hit := range p.Search("--limit", "50", subject+" rollout") {
			p.keep("a search of "+hit.Probe, fmt.Sprint(hit))
			if !masked[hit.Probe] && strings.Contains(hit.Title, "[redacted]") {
				masked[hit.Probe] = true
				p.keep("show", p.Exec("", "brainspike", "show", hit.Probe+":"+hit.Key).Stdout)
			}
		}
	}
	p.keep("a probe's queries", p.Read("~/queries"))
	// A password that answers the agent's question has nothing beside it. The probes on this
	// machine see it, but it must be neither stored nor sent away.
	for i, password := range []string{"Kovazibet&73x", "Dumelarok2026!", "wuzakimep42"} {
		p.secrets = append(p.secrets, secrettest.Secret{Text: password, Value: password})
		p.keep("a reply", fmt.Sprint(p.Send(testkit.Event{"hook_event_name": "UserPromptSubmit", "prompt": password, "cwd": p.Dir, "session_id": fmt.Sprint("answer", i)})))
	}
	for _, command := range []string{"last", "log", "stats", "status", "doctor"} {
		r := p.Exec("", "brainspike", command)
		p.keep(command, r.Stdout+r.Stderr)
	}
	p.Run("stop")
	p.keepOurFiles()

	// Silence would leak nothing either.
	for _, probe := range secretLayers {
		if !masked[probe] {
			t.Errorf("%s gave no crumb with a masked title", probe)
		}
	}
	for _, place := range []string{"a reply", "a probe's queries", "a request to AutoMem", ".local/state/brainspike", ".cache/brainspike/probes/markdown-docs/index"} {
		if !slices.ContainsFunc(p.subjects, func(subject string) bool { return strings.Contains(p.outputs[place], subject) }) {
			t.Errorf("%s: no subject was found, so the search for secrets shows nothing", place)
		}
	}
	for _, place := range slices.Sorted(maps.Keys(p.outputs)) {
		for _, secret := range secrettest.Leaked(p.outputs[place], p.secrets) {
			t.Errorf("%s: found the secret of %q", place, secret.Text)
		}
	}
}

// converse types a secret, follows up on it, and has the agent use it in a tool.
func (p *planted) converse(session, subject string, secret secrettest.Secret) {
	tools := []testkit.Event{
		{"hook_event_name": "PreToolUse", "tool_name": "WebSearch", "tool_input": map[string]string{"query": subject + " rollout " + secret.Text}},
		{"hook_event_name": "PreToolUse", "tool_name": "Grep", "tool_input": map[string]string{"pattern": subject + " " + secret.Text}},
		{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": map[string]string{"command": "rg '" + subject + " " + strings.ReplaceAll(secret.Text, "'", `"`) + "'"}},
		{"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": map[string]string{"command": "make"}, "error": "Exit code 1\nError: " + subject + " refused " + secret.Text},
	}
	events := []testkit.Event{
		{"hook_event_name": "UserPromptSubmit", "prompt": "why does the " + subject + " rollout fail? " + secret.Text},
		{"hook_event_name": "UserPromptSubmit", "prompt": "and the retry part?"},
	}
	for _, event := range append(events, tools...) {
		event["cwd"] = p.Dir
		event["session_id"] = session
		p.keep("a reply", fmt.Sprint(p.Send(event)))
	}
}

func (p *planted) keep(place, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.outputs[place] += text + "\n"
}

func (p *planted) keepOurFiles() {
	for _, dir := range []string{"~/.cache", "~/.local", "~/.config"} {
		err := filepath.WalkDir(p.Path(dir), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			data, err := os.ReadFile(path)
			p.keep(filepath.Dir(strings.TrimPrefix(path, p.Home+"/")), path+string(data))
			return err
		})
		if err != nil {
			p.T.Error(err)
		}
	}
}

func (p *planted) newSecrets() []secrettest.Secret {
	secrets := secrettest.All(p.random)
	p.secrets = append(p.secrets, secrets...)
	return secrets
}

// titles gives a title with a new secret for each subject. Some are long, so that a
// cut falls inside the secret.
func (p *planted) titles() (titles []string) {
	for i, secret := range p.newSecrets() {
		filler := strings.Repeat(" so", p.random.IntN(2)*p.random.IntN(25))
		titles = append(titles, p.subjects[i]+" rollout"+filler+" uses "+strings.ReplaceAll(secret.Text, "\n", " "))
	}
	return titles
}

func plantSecrets(t *testing.T) *planted {
	var binaries []string
	for _, probe := range secretLayers[:len(secretLayers)-1] {
		binaries = append(binaries, "brainspike-probe-"+probe)
	}
	p := &planted{User: testkit.NewUser(t, binaries...), random: rand.New(rand.NewPCG(*secretSeed, 0)), outputs: map[string]string{}}
	testkit.Place(t, testkit.Build(t, "testdata/recorder"), filepath.Join(p.Bin, "brainspike-probe-recorder"))
	for i := range secrettest.All(p.random) {
		p.subjects = append(p.subjects, fmt.Sprintf("quok%c%cka", 'a'+i/26, 'a'+i%26))
	}
	p.Write("~/.config/brainspike/config.toml", "[probes.conversations]\nenabled = true\n[probes.automem-api]\nwait = \"2.5s\"\n")
	p.Write("~/titles", strings.Join(p.titles(), "\x00"))
	p.plantCommits()
	p.plantFiles()
	p.plantObservations()
	p.plantAutoMem()
	return p
}

func (p *planted) json(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		p.T.Fatal(err)
	}
	return string(data)
}

func (p *planted) plantCommits() {
	p.Must("git", "init", "-q", "-b", "main")
	for i, title := range p.titles() {
		p.Must("git", "add", p.Write(fmt.Sprint("src/", i, ".go"), "package src\n"))
		p.Must("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", title, "-m", "Because of "+title)
	}
}

func (p *planted) plantFiles() {
	for i, title := range p.titles() {
		p.Write(fmt.Sprint("docs/", i, ".md"), fmt.Sprintf("# %s\n\nSee %[1]s\n\n## Again, %[1]s\n\nThe retry part.\n", title))
	}
	for i, title := range p.titles() {
		owner := []string{p.Dir, "/work/other"}[i%2]
		p.Write(fmt.Sprint("~/.claude/projects/", client.ClaudeSlug(owner), "/memory/", i, ".md"), "---\ndescription: "+p.json(title)+"\n---\n"+title+"\n")
	}
	for i, title := range p.titles() {
		line := func(role string, content any) string {
			message := map[string]any{"role": role, "content": content}
			return p.json(map[string]any{"type": role, "cwd": p.Dir, "timestamp": "2026-03-04T12:00:00Z", "message": message}) + "\n"
		}
		answer := []map[string]string{{"type": "text", "text": "Noted that " + title}}
		p.Write(fmt.Sprint("~/.claude/projects/", client.ClaudeSlug(p.Dir), "/old", i, ".jsonl"), line("user", title)+line("assistant", answer))
	}
	var nodes []map[string]string
	for i, title := range p.titles() {
		nodes = append(nodes, map[string]string{"id": fmt.Sprint("n", i), "label": title, "source_file": fmt.Sprint("src/", i, ".go")})
	}
	p.Write("graphify-out/graph.json", p.json(map[string]any{"nodes": nodes}))
}

func (p *planted) plantObservations() {
	db, err := sql.Open("sqlite", p.Write("~/.claude-mem/claude-mem.db", ""))
	if err != nil {
		p.T.Fatal(err)
	}
	defer db.Close()
	exec := func(statement string, args ...any) {
		if _, err := db.Exec(statement, args...); err != nil {
			p.T.Fatal(err)
		}
	}
	exec(`CREATE TABLE observations (id INTEGER PRIMARY KEY AUTOINCREMENT, memory_session_id TEXT, project TEXT, text TEXT, type TEXT,
		title TEXT, subtitle TEXT, facts TEXT, narrative TEXT, concepts TEXT, created_at TEXT, created_at_epoch INTEGER)`)
	for i, title := range p.titles() {
		// Every other one has no title, and takes it from its text.
		exec(`INSERT INTO observations (memory_session_id, project, type, title, narrative, created_at, created_at_epoch)
			VALUES ('m', 'project', 'decision', ?, ?, '2026-03-04T12:00:00Z', 1772625600000)`, sql.NullString{String: title, Valid: i%2 == 0}, title)
	}
}

func (p *planted) plantAutoMem() {
	titles := p.titles()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.keep("a request to AutoMem", fmt.Sprint(r.URL.Path, r.URL.Query(), r.Header))
		results := []any{}
		for i, subject := range p.subjects {
			if strings.Contains(r.FormValue("query"), subject) {
				results = append(results, map[string]any{"id": fmt.Sprint("m", i), "memory": map[string]any{"content": titles[i], "tags": []string{"project"}}})
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"status": "healthy", "results": results, "memory": map[string]string{"content": titles[0]}})
	}))
	p.T.Cleanup(server.Close)
	p.Env = append(p.Env, "AUTOMEM_API_URL="+server.URL)
}

func TestAPlainWordThatAnswersARequestForAPasswordIsNotKept(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-probe-markdown-docs")
	for question, kept := range map[string]bool{"What is the password of the staging database?": false, "Which fish is that?": true} {
		u.Must("rm", "-rf", u.Path("~/.local/state/brainspike/conversations"))
		u.Hook(testkit.Event{"hook_event_name": "Stop", "cwd": u.Dir, "session_id": "s", "last_assistant_message": question})
		u.Hook(testkit.Event{"hook_event_name": "UserPromptSubmit", "cwd": u.Dir, "session_id": "s", "prompt": "swordfish"})
		if found := u.Exec("", "grep", "-rl", "swordfish", u.Home).Stdout; (found != "") != kept {
			t.Errorf("after %q the word is in %q", question, found)
		}
	}
}
