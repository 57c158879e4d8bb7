package view

import (
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/project"
)

//go:embed templates static
var files embed.FS

// site is one run of the page.
type site struct {
	token string
	port  int
	// here is the project in which the command was run.
	here      project.Project
	templates *template.Template
	summaries summaries

	// caughtUp is closed when the first import has ended. importErr is set before that.
	caughtUp  chan struct{}
	importErr error
	// forgetting lets one forget be planned and applied at a time.
	forgetting sync.Mutex
}

func newSite(here project.Project, port int) *site {
	return &site{
		token: strings.ToLower(rand.Text()), port: port, here: here, caughtUp: make(chan struct{}),
		templates: template.Must(template.New("").Funcs(templateFuncs()).ParseFS(files, "templates/*.html")),
	}
}

// root is the path that every page and file begins with.
func (s *site) root() string { return "/" + s.token }

func (s *site) address() string { return fmt.Sprintf("http://%s:%d%s/", loopback, s.port, s.root()) }

// catchUp imports what is new. It runs once, at the start, since a GET changes nothing.
func (s *site) catchUp() {
	defer close(s.caughtUp)
	var a archive.Archive
	defer a.Close()
	s.importErr = keeper.CatchUp(&a, s.here.Key())
	// This only makes the first page quick, and that page reports an error itself.
	heads, _ := a.Recent(s.here.Key(), archive.Window{Limit: conversationsPerPage})
	for _, h := range heads {
		_, _ = s.summaries.of(&a, h)
	}
}

func (s *site) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("GET "+s.root()+"/static/{file}", http.StripPrefix(s.root(), http.FileServerFS(files)))
	for route, action := range map[string]func(*request) error{
		"GET /{$}":                         (*request).listConversations,
		"GET /conversations/{key}":         (*request).showConversation,
		"GET /conversations/{key}/forget":  (*request).askToForget,
		"POST /conversations/{key}/forget": (*request).forget,
		"GET /search":                      (*request).search,
		"GET /show":                        (*request).showItem,
		"GET /lessons":                     (*request).listLessons,
		"POST /lessons":                    (*request).addLesson,
		"POST /lessons/{id}/edit":          (*request).editLesson,
		"POST /lessons/{id}/retire":        (*request).retireLesson,
		"POST /lessons/{id}/restore":       (*request).restoreLesson,
		"POST /proposals/{id}/accept":      (*request).acceptProposal,
		"POST /proposals/{id}/reject":      (*request).rejectProposal,
		"GET /activity":                    (*request).listActivity,
		"POST /activity/mute":              (*request).mute,
		"POST /activity/unmute":            (*request).unmute,
		"GET /projects":                    (*request).listProjects,
		"GET /":                            func(*request) error { return errNoPage },
	} {
		method, path, _ := strings.Cut(route, " ")
		for _, prefix := range []string{"", otherProjects + "{project}"} {
			mux.Handle(method+" "+s.root()+prefix+path, s.serve(action))
		}
	}
	return mux
}
