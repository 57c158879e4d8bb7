package agenttest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/brainspike/brainspike/internal/testkit"
)

// OnPath is for tests in which brainspike starts the agent. It gives the user with the agent on
// PATH, and a function that lists the whole body of each request so far. Call it before
// editing the agent's settings.
func (a *Agent) OnPath() (u *testkit.User, bodies func() []string) {
	t := a.user.T
	t.Helper()
	var mu sync.Mutex
	var recorded []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the model refuses half a request
		if len(body) > 0 {
			mu.Lock()
			recorded = append(recorded, string(body))
			mu.Unlock()
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		a.model.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	a.ScriptAsides()
	a.env = append(a.env, configure(a.user, a.name, server.URL)...)
	if err := os.Symlink(a.program, filepath.Join(a.user.Bin, a.name)); err != nil {
		t.Fatal(err)
	}
	return a.sealed(), func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(recorded)
	}
}
