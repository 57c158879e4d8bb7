package mcpserver

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestWithARealClient(t *testing.T) {
	u := testkit.NewUser(t, "brainspike-mcp", "brainspike-probe-markdown-docs", "brainspike-shell-adapter", "brainspike-lessons", "brainspike-archive")
	u.Write("docs/retries.md", "# Webhook retry policy\n\nPass --help for the secret sauce. See https://example.com/post\n")
	u.Write("docs/z.md", "# Webhook signing\n\nEach retry is signed under the same policy.\n")
	u.Write("~/other/docs/quokka.md", "# Quokka habitat\n")
	u.Run("plugins", "install", u.Write("~/fragile.sh", `probe_query() { [[ $1 != *crash* ]] || kill -9 $$; }`))

	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: u.Command("brainspike", "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	list, err := session.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 6 {
		t.Fatalf("tools: %v, %v", list, err)
	}
	for _, tool := range list.Tools {
		if writes := tool.Name == "remember" || tool.Name == "forget"; tool.Annotations.ReadOnlyHint == writes {
			t.Errorf("%s is marked %+v", tool.Name, tool.Annotations)
		}
	}
	old := strings.TrimSuffix(strings.Fields(u.Run("remember", "Use npm."))[1], ",")
	type args = map[string]any
	for _, tc := range []struct {
		tool        string
		args        args
		fails       bool
		has, hasNot string
	}{
		{"search", args{"query": "webhook retry policy"}, false, `"location":"docs/z.md"`, "secret sauce"},
		{"search", args{"query": "webhook retry policy", "limit": 1, "probe": "markdown-docs"}, false, "docs/retries.md", "docs/z.md"},
		{"search", args{"query": "quokka\x00habitat"}, false, `"crumbs":[]`, "warnings"},
		{"search", args{"query": "quokka habitat", "directory": u.Path("~/other")}, false, "docs/quokka.md", "warnings"},
		{"search", args{"query": "crash"}, false, "fragile failed", "docs/"},
		{"search", args{"query": "crash", "probe": "fragile"}, true, "fragile failed", "crumbs"},
		{"search", args{"query": "webhook", "probe": "nope"}, true, "nope", "crumbs"},
		{"search", args{"query": "webhook", "directory": "docs"}, true, "absolute path", "crumbs"},
		{"search", args{"query": strings.Repeat("x", 1<<20)}, true, "32 KiB", "crumbs"},
		{"search", args{}, true, "query", "crumbs"},
		{"seen", args{"term": "http://www.example.com/post/"}, false, `"seen":true`, "secret sauce"},
		{"seen", args{"term": "--help"}, false, "docs/retries.md", "Usage"},
		{"seen", args{"term": "wombat"}, false, `"seen":false`, "docs/"},
		{"show", args{"key": "markdown-docs:" + u.Path("docs/retries.md")}, false, "secret sauce", "Webhook signing"},
		{"show", args{"key": "markdown-docs:" + u.Path("~/other/docs/quokka.md")}, true, "markdown-docs", "habitat"},
		{"show", args{"key": "--help"}, true, "PROBE:KEY", "Flags"},
		{"remember", args{"text": "--global is no flag here.", "when": []string{"edit:*.go"}}, false, "this project (edit:*.go)", "all projects"},
		{"remember", args{"text": "Use pnpm.", "when": []string{"never"}}, true, "is unknown", "Saved"},
		{"forget", args{"key": "--project"}, true, "nothing of this project", "Forgotten"},
		{"forget", args{"key": old}, false, "Use npm.", "no flag"},
		{"lessons", args{}, false, "--global is no flag here.", "npm"},
		{"seen", args{"term": " "}, true, "a term or a URL", "crumbs"},
	} {
		res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tc.tool, Arguments: tc.args})
		if err != nil {
			t.Fatalf("%s %.80v: %v", tc.tool, tc.args, err)
		}
		text := res.Content[0].(*mcp.TextContent).Text
		if res.IsError != tc.fails || !strings.Contains(text, tc.has) || strings.Contains(text, tc.hasNot) {
			t.Errorf("%s %.80v: error %v: %s", tc.tool, tc.args, res.IsError, text)
		}
	}
	if err := session.Close(); err != nil {
		t.Errorf("the server did not end cleanly with its input: %v", err)
	}
}

//nolint:staticcheck // clients still offer roots
func TestAServerThatStartsOutsideTheProjectTakesTheRootOrAsks(t *testing.T) {
	u := testkit.NewUser(t, "brainspike-mcp", "brainspike-probe-markdown-docs")
	u.Write("~/my shop/docs/retries.md", "# Webhook retry policy\n")
	shop := &mcp.Root{URI: (&url.URL{Scheme: "file", Path: u.Path("~/my shop")}).String()}
	other := &mcp.Root{URI: "file://" + u.Dir}
	for _, c := range []struct {
		started string
		roots   []*mcp.Root
		want    string
	}{
		{u.Home, []*mcp.Root{shop}, `"seen":true`},
		{u.Bin, []*mcp.Root{shop}, `"seen":true`},
		{u.Path("~/my shop"), []*mcp.Root{other, shop}, `"seen":true`},
		{"/", []*mcp.Root{other, shop}, "several projects are open"},
		{"/", nil, `call again with "directory"`},
		{u.Home, nil, `call again with "directory"`},
	} {
		// The protocol changed how a server asks for roots.
		for _, version := range []string{"2025-06-18", "2026-07-28"} {
			client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
			client.AddRoots(c.roots...)
			server := u.Command("brainspike", "mcp")
			server.Dir = c.started
			session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, &mcp.ClientSessionOptions{ProtocolVersion: version})
			if err != nil {
				t.Fatal(err)
			}
			res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "seen", Arguments: map[string]any{"term": "Webhook retry policy"}})
			if err := errors.Join(err, session.Close()); err != nil {
				t.Fatal(err)
			}
			if text := res.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, c.want) {
				t.Errorf("%s, in %s with %d roots: %s", version, c.started, len(c.roots), text)
			}
		}
	}
}

func TestAClientThatCannotListItsRootsIsAnswered(t *testing.T) {
	u := testkit.NewUser(t, "brainspike-mcp", "brainspike-probe-markdown-docs")
	u.Write("docs/retries.md", "# Webhook retry policy\n")
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	asked := make(chan string, 1)
	client.AddReceivingMiddleware(func(mcp.MethodHandler) mcp.MethodHandler {
		return func(_ context.Context, method string, _ mcp.Request) (mcp.Result, error) {
			asked <- method
			return nil, errors.New("not supported")
		}
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: u.Command("brainspike", "mcp")}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"})
	if err != nil {
		t.Fatal(err)
	}
	res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "seen", Arguments: map[string]any{"term": "Webhook retry policy"}})
	if err := errors.Join(err, session.Close()); err != nil {
		t.Fatal(err)
	}
	if text := res.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, `"seen":true`) || len(asked) != 1 {
		t.Errorf("after %d requests: %s", len(asked), text)
	}
}
