package view

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/search"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/internal/redact"
)

const hitsPerPage = 20

// results is the search page.
type results struct {
	Filter filterForm
	// Layer is the chosen one of Layers, if any.
	Layer  string
	Layers []string
	Hits   []hit
	Pager  pager
	// Warnings say which layers could not be searched.
	Warnings []string
	// NoSubject is true if no word names a subject, and NoLayer if no layer answered.
	NoSubject, NoLayer bool
	// Suggestion is a close spelling that has matches, at SuggestionURL.
	Suggestion, SuggestionURL string
	// Unfiltered is the same search with no filter, if it has one.
	Unfiltered string
}

type hit struct {
	Layer, URL     string
	Title, Excerpt []span
	// Facts are its place, its labels and its date.
	Facts []string
}

// session has the project's probes, for a person who waits for them.
func (r *request) session() (*fanout.Session, error) {
	session, err := fanout.NewSession(r.checkout())
	why, _ := switches.WhyOff(session.Project)
	session.Off = why != ""
	session.Interactive = true
	return session, err
}

func (r *request) search() error {
	text := strings.TrimSpace(r.Form.Get("q"))
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	found := results{Filter: r.filterForm(), Layer: r.Form.Get("layer")}
	p := page{template: "search", Title: cmp.Or(render.Line(text, 80), "Search"), Section: "search", HasOwnSearch: true, Query: text, Data: &found}
	session, err := r.session()
	if err != nil {
		found.Warnings = append(found.Warnings, err.Error())
	}
	if r.isKey(session, text) {
		return r.redirect(itemPath(text))
	}
	// Which layers are present is cached, so this starts no probe again.
	for _, a := range session.Detect(r.Context()) {
		if a.State == crumb.Present || a.Probe == found.Layer {
			found.Layers = append(found.Layers, a.Probe)
		}
	}
	if found.Layer != "" {
		probe, err := registry.Find(session.Probes, found.Layer)
		session.Probes = []registry.Probe{probe}
		found.Filter.Err = cmp.Or(found.Filter.Err, err)
	}
	if found.Filter.Err != nil {
		p.status = http.StatusBadRequest
	} else if text != "" {
		r.find(session, query.Outright(text), number, &found)
	}
	return r.show(p)
}

// isKey reports whether a text is a crumb's key, which is opened and not searched for.
func (r *request) isKey(session *fanout.Session, text string) bool {
	probe, key, _ := strings.Cut(text, ":")
	if _, err := registry.Find(session.Probes, probe); err == nil && key != "" && !strings.ContainsAny(key, " \t") {
		return true
	}
	id, _ := archive.ParseKey(text)
	_, err := r.archive.Find(r.project.Key, id)
	return err == nil
}

func (r *request) find(session *fanout.Session, q query.Query, number int, found *results) {
	ask := search.Outright{Query: q, Filter: found.Filter.parsed, Limit: number*hitsPerPage + 1}
	result, list := ask.Run(r.Context(), session)
	for _, a := range result.Answers {
		if a.State == crumb.Failed {
			found.Warnings = append(found.Warnings, a.Probe+" could not be searched: "+render.Line(redact.Mask(a.Status()), 600))
		}
	}
	if result.MuteErr != nil {
		found.Warnings = append(found.Warnings, result.MuteErr.Error())
	}
	kept := list.Kept()
	found.Pager = r.newPager("/search", number, 0, len(kept) == ask.Limit)
	for _, c := range kept[min(len(kept), (number-1)*hitsPerPage):min(len(kept), number*hitsPerPage)] {
		found.Hits = append(found.Hits, r.hitOf(c, session, q))
	}
	if len(kept) > 0 {
		return
	}
	found.NoSubject, found.NoLayer = search.IsSmallTalk(q), !result.Any(crumb.Answered)
	if found.Suggestion = ask.Suggest(r.Context(), session, result); found.Suggestion != "" {
		values := r.URL.Query()
		values.Set("q", found.Suggestion)
		found.SuggestionURL = r.project.Base + "/search?" + values.Encode()
	}
	if found.Filter.IsSet() || found.Layer != "" {
		found.Unfiltered = r.project.Base + "/search?q=" + url.QueryEscape(q.Text)
	}
}

func (r *request) hitOf(c crumb.Crumb, session *fanout.Session, q query.Query) hit {
	title, line := cmp.Or(render.Line(c.Title, 200), "(untitled)"), search.MatchingLine(c, q.Terms, 300)
	withoutMarks := strings.NewReplacer("**", "", "`", "")
	if line = withoutMarks.Replace(line); line == withoutMarks.Replace(title) {
		line = ""
	}
	h := hit{Layer: c.Probe, Title: mark(title, q.Terms), Excerpt: mark(line, q.Terms)}
	switch {
	case isWebAddress(c.Location):
		h.URL = c.Location
	case c.CanShow:
		h.URL = r.project.Base + itemPath(c.ID())
	}
	place := c.Key
	if !c.ByKey {
		place = render.Place(c, session.Project)
	}
	for _, fact := range slices.Concat([]string{place, c.Section}, c.Labels, []string{c.Author, render.Date(c)}) {
		if fact = render.Line(fact, 200); fact != "" {
			h.Facts = append(h.Facts, fact)
		}
	}
	return h
}
