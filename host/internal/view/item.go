package view

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/redact"
)

// itemPath leads to what a crumb's PROBE:KEY names.
func itemPath(id string) string { return "/show?key=" + url.QueryEscape(id) }

// item is the page for a commit, a page, or whatever else a probe can show.
type item struct {
	Layer, Key, Text string
	IsMarkdown       bool
}

// showItem leads a conversation and a lesson on to their own pages.
func (r *request) showItem() error {
	name, key, hasProbe := strings.Cut(r.Form.Get("key"), ":")
	if !hasProbe {
		name, key = keeper.Probe, name
	}
	switch name {
	case lessons.Probe:
		return r.redirect(lessonPath(key, ""))
	case keeper.Probe:
		project, _, _, err := r.locate(key)
		if err != nil {
			return err
		}
		r.project = project
		return r.redirect(conversationPath(key))
	}
	session, _ := r.session() // the built-in probes are there even so
	probe, err := registry.Find(session.Probes, name)
	if err != nil {
		return &problem{http.StatusNotFound, "There is no such layer", render.Line(err.Error(), 600)}
	}
	session.Probes = []registry.Probe{probe}
	text, answer := session.Show(r.Context(), key)
	if answer.State != crumb.Answered {
		return &problem{http.StatusNotFound, "This cannot be shown", name + ": " + render.Line(redact.Mask(answer.Status()), 600) + ". Search for a few of its words."}
	}
	shown := item{Layer: name, Key: render.Location(crumb.Crumb{Location: key}, session.Project), Text: redact.Mask(text)}
	shown.IsMarkdown = strings.HasSuffix(strings.ToLower(key), ".md")
	return r.show(page{template: "item", Title: render.Line(shown.Key, 200), Section: "search", Data: shown})
}
