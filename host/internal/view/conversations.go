package view

import (
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/history/archive"
)

const conversationsPerPage = 25

// conversationList is the first page.
type conversationList struct {
	Filter filterForm
	Days   []day[summary]
	Pager  pager
	// Importing is true while new conversations are still being read.
	Importing bool
	ImportErr error
}

func (r *request) listConversations() error {
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	list := conversationList{Filter: r.filterForm()}
	p := page{template: "conversations", Title: "Conversations", Section: "conversations", Data: &list}
	if list.Filter.Err != nil {
		p.status = http.StatusBadRequest
		return r.show(p)
	}
	select {
	case <-r.site.caughtUp:
		list.ImportErr = r.site.importErr
	default:
		list.Importing = true
	}
	f := list.Filter.parsed
	heads, err := r.archive.Recent(r.project.Key, archive.Window{
		Agent: f.Agent, Since: f.Since, Until: f.Until, Offset: (number - 1) * conversationsPerPage, Limit: conversationsPerPage + 1,
	})
	if err != nil {
		return err
	}
	if len(heads) == 0 && number > 1 {
		return errNoPage
	}
	list.Pager = r.newPager("/", number, 0, len(heads) > conversationsPerPage)
	for _, h := range heads[:min(len(heads), conversationsPerPage)] {
		s, err := r.site.summaries.of(&r.archive, h)
		if errors.Is(err, archive.ErrNotFound) {
			continue // it was forgotten just now
		} else if err != nil {
			return err
		}
		list.Days = addToDay(list.Days, h.Ended, s)
	}
	return r.show(p)
}

// summary is a conversation's entry in the list.
type summary struct {
	archive.Head
	Subject, Outcome string
}

// summaries keeps what was worked out, since a subject and an outcome take reading the
// whole conversation.
type summaries struct{ known sync.Map }

func (s *summaries) of(a *archive.Archive, h archive.Head) (summary, error) {
	key := [2]string{h.Project, h.ID}
	if known, found := s.known.Load(key); found && known.(summary).Head == h {
		return known.(summary), nil
	}
	c, err := a.Load(h)
	if err != nil {
		return summary{}, err
	}
	made := summary{h, subjectOf(c), outcomeOf(c)}
	s.known.Store(key, made)
	return made, nil
}

func subjectOf(c archive.Conversation) string {
	if subject := render.Line(c.Subject(), 200); subject != "" {
		return subject
	}
	return "A conversation without words"
}

// outcomeOf is the start of the agent's last reply.
func outcomeOf(c archive.Conversation) string {
	for _, x := range slices.Backward(c.Exchanges) {
		if outcome := x.Outcome(); outcome != "" && !x.TakenBack {
			return render.Line(withoutMarkup(archive.Cut(outcome, 1000)), 240)
		}
	}
	return ""
}
