package view

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/host/internal/journal"
	"github.com/brainspike/brainspike/host/internal/switches"
)

const turnsPerPage = 50

// activity is the page of what agents were given.
type activity struct {
	Days  []day[turn]
	Pager pager
	Muted switches.Muted
	// WhyOff says what silences the hook here, and Undo how to end that.
	WhyOff, Undo string
}

type turn struct {
	journal.Entry
	Given []givenCrumb
}

type givenCrumb struct {
	// ID is what is muted, and Use says whether the agent opened it, if that is known.
	ID, Layer, Name, URL, Use string
	IsMuted                   bool
}

// turns gives the events on which the hook spoke, or was silent at a prompt, the latest first.
func (r *request) turns() []journal.Entry {
	entries := slices.DeleteFunc(journal.Of(r.checkout().Main), func(e journal.Entry) bool { return e.Block == "" && e.Silence == "" })
	slices.Reverse(entries)
	return entries
}

func (r *request) listActivity() error {
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	entries, pager, err := pageOf(r, "/activity", r.turns(), number, turnsPerPage)
	if err != nil {
		return err
	}
	a := activity{Pager: pager}
	if a.Muted, err = switches.LoadMuted(); err != nil {
		return err
	}
	a.WhyOff, a.Undo = switches.WhyOff(r.checkout())
	journal.Trace(entries)
	for _, e := range entries {
		t := turn{Entry: e}
		for _, c := range e.Crumbs {
			t.Given = append(t.Given, r.givenCrumb(c, a.Muted))
		}
		a.Days = addToDay(a.Days, e.Time, t)
	}
	return r.show(page{template: "activity", Title: "Activity", Section: "activity", Data: a})
}

func idOf(c journal.Crumb) string { return c.Probe + ":" + c.Key }

func (r *request) givenCrumb(c journal.Crumb, muted switches.Muted) givenCrumb {
	given := givenCrumb{ID: idOf(c), Layer: c.Probe, Name: cmp.Or(c.Name, c.Shown, c.Key), IsMuted: muted.Has(c.Probe, c.Key, c.Location)}
	given.Name = strings.TrimSuffix(given.Name, " ("+c.Probe+")") // the layer stands beside it
	if c.ByKey || filepath.IsAbs(c.Key) {
		given.URL = r.project.Base + itemPath(given.ID)
	}
	if c.Opened != nil {
		given.Use = "not opened"
		if *c.Opened {
			given.Use = "opened"
		}
	}
	return given
}

func (r *request) mute() error {
	id := r.PostForm.Get("key")
	wasGiven := slices.ContainsFunc(r.turns(), func(e journal.Entry) bool {
		return slices.ContainsFunc(e.Crumbs, func(c journal.Crumb) bool { return idOf(c) == id })
	})
	if !wasGiven {
		return &problem{http.StatusNotFound, "No recent turn had that crumb", "Open Activity again, or use `brainspike mute`."}
	}
	return r.setMuted(id, true, "muted")
}

func (r *request) unmute() error { return r.setMuted(r.PostForm.Get("key"), false, "unmuted") }

func (r *request) setMuted(id string, muted bool, done string) error {
	if _, err := switches.SetMuted(id, muted); err != nil {
		return err
	}
	number, _ := r.pageNumber() // a bad one leads to the first page
	return r.redirect("/activity?page=" + strconv.Itoa(max(1, number)) + "&done=" + done)
}
