package view

import (
	"bytes"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/history/archive"
)

// request is one request that the guard has let in, with the project that it is about.
type request struct {
	*http.Request
	w       http.ResponseWriter
	site    *site
	archive archive.Archive
	project projectLink
	// projects holds this one and all others.
	projects []projectLink
}

// problem is an error that has a page of its own.
type problem struct {
	status        int
	Title, Advice string
}

func (p *problem) Error() string { return p.Title }

var errNoPage = &problem{http.StatusNotFound, "There is no such page", "Check the address, or search for what you wanted."}

func (s *site) serve(action func(*request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, httpRequest *http.Request) {
		r := &request{Request: httpRequest, w: w, site: s}
		defer r.archive.Close()
		err := r.chooseProject()
		if formErr := r.ParseForm(); formErr != nil {
			err = &problem{http.StatusBadRequest, "That request could not be read", formErr.Error() + ". Nothing was changed. Go back and try again."}
		}
		if err == nil {
			err = action(r)
		}
		if err == nil {
			return
		}
		p, known := errors.AsType[*problem](err)
		if !known {
			p = &problem{http.StatusInternalServerError, "That did not work", render.Line(err.Error(), 1000) + ". `brainspike doctor` looks for the cause."}
		}
		if err := r.show(page{template: "problem", status: p.status, Title: p.Title, Data: p}); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}
}

// page is what every template gets.
type page struct {
	template string
	// status is 200 if it is not set.
	status int
	// Section is the entry of the menu that the page belongs to.
	Title, Section string
	// HasOwnSearch is true for the page that has the search box in it, with the text Query.
	HasOwnSearch bool
	Query        string
	// Data is for the page's own template.
	Data any

	// The rest is set by show.
	Root, Notice string
	Project      projectLink
	Projects     []projectLink
}

// notices are what a page says after a change, by the "done" in its address.
var notices = map[string]string{
	"forgotten": "Forgotten. The agent's own transcript was not touched.",
	"saved":     "The lesson is saved.",
	"known":     "You had this lesson already, so the two are now one.",
	"near":      "The lesson is saved. Another says nearly the same, so you may want to retire one of them.",
	"retired":   "The lesson is retired. No agent will be given it again.",
	"restored":  "The lesson is in force again.",
	"rejected":  "The proposal is dismissed, and will not be made again.",
	"muted":     "The crumb is muted. No agent will be given it again.",
	"unmuted":   "It is no longer muted.",
}

// show writes nothing unless the whole page could be made.
func (r *request) show(p page) error {
	p.Root, p.Project, p.Projects = r.site.root(), r.project, r.projects
	p.Notice = notices[r.Form.Get("done")]
	var body bytes.Buffer
	if err := r.site.templates.ExecuteTemplate(&body, p.template+".html", p); err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if p.status != 0 {
		r.w.WriteHeader(p.status)
	}
	_, _ = body.WriteTo(r.w) // the browser may have gone
	return nil
}

// redirect leads to a path in the project.
func (r *request) redirect(path string) error {
	http.Redirect(r.w, r.Request, r.project.Base+path, http.StatusSeeOther)
	return nil
}

// pageNumber counts from 1.
func (r *request) pageNumber() (int, error) {
	const most = 1_000_000
	if !r.Form.Has("page") {
		return 1, nil
	}
	n, err := strconv.Atoi(r.Form.Get("page"))
	if err != nil || n < 1 || n > most {
		return 0, errNoPage
	}
	return n, nil
}

// pager has the links to the pages around one. Those that lead nowhere are empty.
type pager struct {
	// Count is 0 if it is not known.
	Number, Count               int
	First, Previous, Next, Last string
}

// newPager keeps the other parameters of the address.
func (r *request) newPager(path string, number, count int, hasNext bool) pager {
	link := func(n int) string {
		values := r.URL.Query()
		values.Del("done")
		values.Set("page", strconv.Itoa(n))
		return (&url.URL{Path: r.project.Base + path, RawQuery: values.Encode()}).String()
	}
	p := pager{Number: number, Count: count}
	if number > 1 {
		p.First, p.Previous = link(1), link(number-1)
	}
	if hasNext {
		p.Next = link(number + 1)
	}
	if number < count {
		p.Last = link(count)
	}
	return p
}

// pageOf cuts one page out of a whole list. An empty list has one page.
func pageOf[T any](r *request, path string, list []T, number, size int) ([]T, pager, error) {
	count := max(1, (len(list)+size-1)/size)
	if number > count {
		return nil, pager{}, errNoPage
	}
	return list[(number-1)*size : min(len(list), number*size)], r.newPager(path, number, count, number < count), nil
}
