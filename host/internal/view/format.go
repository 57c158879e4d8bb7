package view

import (
	"html/template"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/paths"
)

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"agent":            transcripts.NameOf,
		"count":            render.Count,
		"visible":          visible,
		"message":          func(s string) template.HTML { return markdown(s, true) },
		"document":         func(s string) template.HTML { return markdown(s, false) },
		"isWebAddress":     isWebAddress,
		"conversationPath": conversationPath,
		"fromHome":         fromHome,
		"withCode":         withCode,
		"date":             func(t time.Time) string { return t.Local().Format("2 Jan 2006") },
		"hour":             func(t time.Time) string { return t.Local().Format("15:04") },
	}
}

func fromHome(path string) string {
	if home := paths.Home(); home != "" && home != "/" && paths.Within(home, path) {
		return "~" + strings.TrimPrefix(path, home)
	}
	return path
}

// withCode marks the commands that our messages put between backticks.
func withCode(message string) (spans []span) {
	for i, piece := range strings.Split(visible(message), "`") {
		spans = append(spans, span{piece, i%2 == 1})
	}
	return spans
}

// day is the entries of a list under one date.
type day[T any] struct {
	Name    string
	Entries []T
}

// addToDay takes entries in the order of their times.
func addToDay[T any](days []day[T], when time.Time, entry T) []day[T] {
	name := dayName(when.Local(), clock.Now())
	if len(days) == 0 || days[len(days)-1].Name != name {
		days = append(days, day[T]{Name: name})
	}
	last := &days[len(days)-1]
	last.Entries = append(last.Entries, entry)
	return days
}

func dayName(t, now time.Time) string {
	const layout = "Monday, 2 January 2006"
	switch name := t.Format(layout); name {
	case now.Format(layout):
		return "Today, " + t.Format("2 January")
	case now.AddDate(0, 0, -1).Format(layout):
		return "Yesterday, " + t.Format("2 January")
	default:
		return name
	}
}
