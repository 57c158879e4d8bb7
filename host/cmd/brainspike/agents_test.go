package main_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

// modelAPI serves one event stream for each request whose path holds route, and
// returns its address and the request bodies. As the client's proxy too, it turns
// away whatever else the client would send.
func modelAPI(u *testkit.User, route string, streams ...[]string) (string, func() []string) {
	var mu sync.Mutex
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method != http.MethodPost || !strings.Contains(r.URL.Path, route) || len(bodies) == len(streams) {
			http.NotFound(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		for _, data := range streams[len(bodies)] {
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
		bodies = append(bodies, string(body))
	}))
	u.T.Cleanup(server.Close)
	u.Env = append(u.Env, "HTTPS_PROXY="+server.URL, "https_proxy="+server.URL, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	return server.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return bodies
	}
}

func clientFrom(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		testkit.Missing(t, variable+" does not name the client")
	}
	return os.Getenv(variable)
}

func TestCodexGetsCrumbs(t *testing.T) {
	client := clientFrom(t, "BRAINSPIKE_TEST_CODEX")
	u := withDocs(t)
	u.Write("docs/dns.md", dnsDoc)
	turn := func(item string) []string {
		return []string{
			`{"type":"response.created","response":{"id":"r"}}`,
			`{"type":"response.output_item.done","item":` + item + `}`,
			`{"type":"response.completed","response":{"id":"r"}}`,
		}
	}
	url, sent := modelAPI(u, "/responses",
		turn(`{"type":"function_call","call_id":"c1","name":"exec_command","arguments":"{\"cmd\":\"grep -rn 'CNAME TTL' /dev/null\"}"}`),
		turn(`{"type":"message","role":"assistant","id":"m","content":[{"type":"output_text","text":"ANSWER"}]}`))
	u.Write("~/.codex/config.toml", fmt.Sprintf(`model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.mock = { name = "mock", base_url = %q, env_key = "OPENAI_API_KEY", request_max_retries = 0, stream_max_retries = 0 }
`, url))
	u.Env = append(u.Env, "OPENAI_API_KEY=dummy")
	expect(t, u.Run("install", "--agent", "codex", "--global"), ".codex/hooks.json", "/hooks.")
	expect(t, u.Must(client, "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", retryPrompt), "ANSWER")
	bodies := requests(t, sent(), 2)
	expect(t, bodies[0], "=== brainspike ===", "docs/retries.md", "!docs/dns.md")
	expect(t, bodies[1], "=== brainspike (mid-turn) ===", "docs/dns.md")
}

func TestGeminiGetsCrumbs(t *testing.T) {
	client := clientFrom(t, "BRAINSPIKE_TEST_GEMINI")
	u := withDocs(t)
	u.Write("docs/dns.md", dnsDoc)
	turn := func(part string) []string {
		return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
	}
	url, sent := modelAPI(u, ":streamGenerateContent",
		turn(`{"functionCall":{"name":"grep_search","args":{"pattern":"TTL.*CNAME"}}}`), turn(`{"text":"ANSWER"}`))
	u.Write("~/.gemini/settings.json", `{
  // Gemini CLI allows comments.
  "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`)
	u.Env = append(u.Env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+url)
	u.Run("install", "--agent", "gemini", "--global")
	expect(t, u.Must(client, "-m", "gemini-2.5-flash", "-p", retryPrompt), "ANSWER")
	bodies := requests(t, sent(), 2)
	expect(t, bodies[0], "=== brainspike ===", "(docs/retries.md", "!(docs/dns.md")
	expect(t, bodies[1], "=== brainspike (mid-turn) ===", "(docs/dns.md")
}
