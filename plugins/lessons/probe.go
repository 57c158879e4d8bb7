// Package lessons is the probe that brings back what the user should not have to repeat, at
// the moment that each lesson's triggers name.
package lessons

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/sdk"
)

// New returns the probe.
func New() sdk.Probe {
	return sdk.Probe{
		Name:        lessons.Probe,
		Description: "rules and facts that the user has given",
		Version:     sdk.Version(),
		Modes:       []sdk.Mode{sdk.Search, sdk.Literal, sdk.Lessons},
		Detect:      detect,
		TestQuery:   health,
		Query:       query,
		Show:        show,
	}
}

func detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	remember := cmp.Or(s.HostCommand, "brainspike") + " remember"
	layer := sdk.Layer{
		Reason: "no lesson yet; `brainspike remember` saves one",
		Watch:  slices.DeleteFunc(lessons.Open(s.Project).Folders(), func(folder string) bool { return folder == "" }),
		Store: sdk.Store{
			Tools: []string{"*brainspike*remember"}, Commands: []string{"brainspike remember"},
			How: "`" + remember + " TEXT`, for a rule or a fact that the user gave",
			Briefing: "When the user gives a rule or a fact that they should not have to repeat, `" + remember + ` "ONE SENTENCE"` +
				"` keeps it for later conversations (with --when edit:GLOB, command:REGEX, finish or topic if it is needed only then).",
		},
	}
	for _, folder := range layer.Watch {
		if files, err := lessons.Files(folder); !layer.Present && (len(files) > 0 || err != nil) {
			layer.Present, layer.Reason = true, folder
		}
	}
	return layer, nil
}

func health(_ context.Context, c sdk.Check) (sdk.Health, error) {
	set := current(c.Project)
	h := sdk.Health{Items: len(set.lessons), Noun: "lesson"}
	for _, err := range set.broken {
		h.Problems = append(h.Problems, sdk.Problem{Warning: true, Summary: err.Error(), Fix: "mend or delete that file"})
	}
	return h, nil
}

func query(_ context.Context, q sdk.Query) (res sdk.Result, err error) {
	switch {
	case q.Mode == sdk.Lessons:
		set := current(q.Project)
		res = set.due(q)
		if q.Event != "tool" {
			res.Notices = set.notices
		}
	case q.Mode == sdk.Literal:
		for _, l := range current(q.Project).lessons {
			if words.ContainsLiteral(l.Text, q.Text) {
				res.Add(l.crumb(), 1)
			}
		}
	// The hook gets lessons whole, in their own mode, and needs no pointers to them.
	case q.Client == "":
		for _, l := range current(q.Project).lessons {
			res.Add(l.crumb(), q.Score(l.Text))
		}
	}
	return res, nil
}

func (l lesson) crumb(labels ...string) sdk.Crumb {
	return sdk.Crumb{Key: l.ID, Title: l.Text, Location: l.File, ByKey: true, Time: l.Date, Labels: labels, Excerpt: l.Text}
}

func show(_ context.Context, s sdk.Scope, key string) (string, error) {
	l, err := lessons.Open(s.Project).Get(key)
	if err != nil {
		return "", sdk.ErrNoItem
	}
	text := fmt.Sprintf("%s\n\nWhen: %s\nDate: %s\n", l.Text, strings.Join(l.When, ", "), l.Date.Local().Format(time.DateOnly))
	if len(l.Sources) > 0 {
		text += "From: " + strings.Join(l.Sources, ", ") + "\n"
	}
	if l.Retired {
		text += "This lesson is retired, and no longer holds.\n"
	}
	if l.ReplacedBy != "" {
		text += "Replaced by: " + lessons.Probe + ":" + l.ReplacedBy + "\n"
	}
	return text, nil
}
