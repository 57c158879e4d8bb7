package view

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/history/lessons"
)

// maxQuote is the most characters that are shown of what a lesson came from.
const maxQuote = 400

// lessonList is the page of lessons.
type lessonList struct {
	New                        lessonForm
	Proposed, InForce, Retired []lessonCard
	// Broken has an error for each file that cannot be used.
	Broken []error
}

type lessonCard struct {
	lessons.Lesson
	Quotes []quote
	// Replaces is the text of the lesson that a proposal would retire.
	Replaces string
	Form     lessonForm
}

// quote is the words that a lesson came from. Text is empty if they are no longer kept.
type quote struct{ Key, Text, URL string }

// lessonForm is what a person can change of a lesson.
type lessonForm struct {
	// Action is the address that it is posted to, and Button the word on its button.
	Action, Button string
	// When has a trigger on each line.
	Text, When string
	Global     bool
	// Err says why it was not saved.
	Err error
}

func lessonPath(id, done string) string {
	path := "/lessons"
	if done != "" {
		path += "?done=" + done
	}
	return path + "#lesson-" + url.PathEscape(id)
}

func (r *request) store() lessons.Store { return lessons.Open(r.project.Key) }

func (r *request) listLessons() error { return r.showLessons(nil) }

// showLessons keeps what was typed into a form that was refused, and says why it was.
func (r *request) showLessons(refused error) error {
	p := page{template: "lessons", Title: "Lessons", Section: "lessons"}
	form := func(path, button string, l lessons.Lesson) lessonForm {
		f := lessonForm{Action: r.project.Base + path, Button: button}
		if refused != nil && f.Action == r.URL.EscapedPath() {
			r.readLesson(&l)
			f.Err, p.status = refused, http.StatusUnprocessableEntity
		}
		f.Text, f.When, f.Global = l.Text, strings.Join(l.When, "\n"), l.Global
		return f
	}
	store := r.store()
	all, broken := store.All()
	proposals, brokenProposals := store.Proposals()
	list := lessonList{New: form("/lessons", "Add the lesson", lessons.Lesson{}), Broken: append(broken, brokenProposals...)}
	for _, l := range slices.Backward(all) {
		card := lessonCard{Lesson: l, Form: form("/lessons/"+url.PathEscape(l.ID)+"/edit", "Save", l)}
		for _, key := range l.Sources {
			card.Quotes = append(card.Quotes, r.quoteOf(key, l))
		}
		if l.Retired {
			list.Retired = append(list.Retired, card)
		} else {
			list.InForce = append(list.InForce, card)
		}
	}
	for _, proposal := range proposals {
		card := lessonCard{Lesson: proposal.Lesson, Form: form("/proposals/"+url.PathEscape(proposal.ID)+"/accept", "Accept with these changes", proposal.Lesson)}
		for _, q := range proposal.Quotes {
			card.Quotes = append(card.Quotes, quote{q.Key, render.Line(q.Text, maxQuote), r.project.Base + itemPath(q.Key)})
		}
		if i := slices.IndexFunc(all, func(l lessons.Lesson) bool { return l.Key() == proposal.Replaces }); i >= 0 {
			card.Replaces = all[i].Text
		}
		list.Proposed = append(list.Proposed, card)
	}
	if refused != nil && p.status == 0 {
		return refused
	}
	p.Data = list
	return r.show(p)
}

// quoteOf gives the words that a lesson came from, in the exchange or conversation with that key.
func (r *request) quoteOf(key string, l lessons.Lesson) quote {
	if !strings.HasPrefix(key, keeper.Probe+":") {
		return quote{Key: key, URL: r.project.Base + itemPath(key)}
	}
	project, c, place, err := r.locate(key)
	if err != nil {
		return quote{Key: key}
	}
	if place >= 0 {
		c.Exchanges = c.Exchanges[place : place+1]
	}
	// A long message is quoted from the line that is most like the lesson.
	scorer := text.NewScorer(text.SearchTerms(l.Text))
	best, bestScore := quote{Key: key, URL: project.Base + conversationPath(key)}, -1.0
	for _, x := range c.Exchanges {
		for _, s := range x.Steps {
			if !s.ByUser() {
				continue
			}
			rest := s.Text
			for line := range strings.Lines(s.Text) {
				if score := scorer.Score(line); score > bestScore {
					bestScore = score
					best = quote{key, render.Line(rest, maxQuote), project.Base + conversationPath(c.Key(x))}
				}
				if len(s.Text) > maxQuote {
					rest = rest[len(line):]
				}
			}
		}
	}
	return best
}

// readLesson copies the posted form into a lesson.
func (r *request) readLesson(l *lessons.Lesson) {
	l.Text, l.Global, l.When = r.PostForm.Get("text"), r.PostForm.Get("global") != "", nil
	for line := range strings.Lines(r.PostForm.Get("when")) {
		if trigger := strings.TrimSpace(line); trigger != "" {
			l.When = append(l.When, trigger)
		}
	}
}

// afterChange leads back to the list, or shows the error of a change.
func (r *request) afterChange(id, done string, err error) error {
	switch {
	case errors.Is(err, lessons.ErrNotFound):
		return &problem{http.StatusNotFound, "That lesson or proposal is gone", "It was changed somewhere else. Open Lessons to see what is there now."}
	case err != nil:
		return r.showLessons(err)
	}
	return r.redirect(lessonPath(id, done))
}

func (r *request) afterSaving(saved lessons.Saved, err error) error {
	var done string
	if saved.WasKnown {
		done = "known"
	} else if saved.Near != nil {
		done = "near"
	}
	return r.afterChange(saved.ID, cmp.Or(done, "saved"), err)
}

func (r *request) addLesson() error {
	l := lessons.Lesson{Via: lessons.ByView}
	r.readLesson(&l)
	return r.afterSaving(r.store().Add(l))
}

func (r *request) editLesson() error {
	l, err := r.store().Edit(r.PathValue("id"), r.readLesson)
	return r.afterChange(l.ID, "saved", err)
}

func (r *request) retireLesson() error {
	return r.afterChange("", "retired", r.store().Retire(r.PathValue("id")))
}

func (r *request) restoreLesson() error {
	l, err := r.store().Edit(r.PathValue("id"), func(l *lessons.Lesson) { l.Retired, l.ReplacedBy = false, "" })
	return r.afterChange(l.ID, "restored", err)
}

// acceptProposal takes the proposal as it is, unless the form has a new text for it.
func (r *request) acceptProposal() error {
	store := r.store()
	proposals, _ := store.Proposals() // the page lists the broken ones
	i := slices.IndexFunc(proposals, func(p lessons.Proposal) bool { return p.ID == r.PathValue("id") })
	if i < 0 {
		return r.afterChange("", "", lessons.ErrNotFound)
	}
	if r.PostForm.Has("text") {
		r.readLesson(&proposals[i].Lesson)
	}
	return r.afterSaving(store.Accept(proposals[i]))
}

func (r *request) rejectProposal() error {
	return r.afterChange("", "rejected", r.store().Reject(r.PathValue("id")))
}
