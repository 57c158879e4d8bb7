package view

import (
	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/internal/history/archive"
)

// forgetting is the page that asks first.
type forgetting struct {
	keeper.Forgetting
	Key     string
	IsWhole bool
	// SetAside are damaged archives, which may still hold the text.
	SetAside []string
}

func (r *request) planForgetting() (f forgetting, err error) {
	c, place, err := r.load(r.project.Key, r.PathValue("key"))
	if err != nil {
		return f, err
	}
	f = forgetting{Key: c.ID, IsWhole: place < 0, SetAside: archive.SetAside()}
	if !f.IsWhole {
		f.Key = c.Key(c.Exchanges[place])
	}
	f.Forgetting, err = keeper.Plan(&r.archive, []string{r.project.Key}, keeper.Request{Keys: []string{f.Key}})
	return f, err
}

func (r *request) askToForget() error {
	f, err := r.planForgetting()
	if err != nil {
		return err
	}
	title := "Forget this exchange?"
	if f.IsWhole {
		title = "Forget this conversation?"
	}
	return r.show(page{template: "forget", Title: title, Section: "conversations", Data: f})
}

func (r *request) forget() error {
	r.site.forgetting.Lock()
	defer r.site.forgetting.Unlock()
	f, err := r.planForgetting()
	if err != nil {
		return err
	}
	if err := f.Apply(&r.archive); err != nil {
		return err
	}
	r.site.summaries.known.Clear()
	id, _ := archive.ParseKey(f.Key)
	if _, err := r.archive.Find(r.project.Key, id); err == nil {
		return r.redirect(conversationPath(id) + "?done=forgotten")
	}
	if kept, _ := r.archive.Has(r.project.Key); !kept {
		r.project = r.projects[0] // a project of which nothing is kept has no pages
	}
	return r.redirect("/?done=forgotten")
}
