package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
)

const (
	// LessonBytes is the most that lessons take of a briefing or a block.
	LessonBytes = 1200
	// maxLesson is the longest sentence, in characters.
	maxLesson = 200
	// The heading says whose words these are, so that they are not taken for our commands.
	lessonsHeading = "The user said earlier:"
)

// Lessons are the rules and facts of one reply, which are shown whole.
type Lessons struct {
	Shown []crumb.Crumb
	// Counted are the standing ones that had no room.
	Counted []crumb.Crumb
}

func (l Lessons) lines() (lines []string) {
	for _, c := range l.Shown {
		facts := []string{escapePath(c.ID()), Date(c)}
		for _, label := range c.Labels[:min(1, len(c.Labels))] {
			facts = append(facts, escapeText(label, 60))
		}
		lines = append(lines, `  - "`+escapeText(c.Title, maxLesson)+`"`+parens(facts...))
	}
	if lines == nil {
		return nil
	}
	if len(l.Counted) > 0 {
		lines = append(lines, fmt.Sprintf("Not shown: %s, which will come with their subject.", Count(len(l.Counted), "more lesson", "more lessons")))
	}
	return append([]string{lessonsHeading}, lines...)
}

// WithLessons gives the block with the lessons among its notes, where they use up its room.
func (b Block) WithLessons(l Lessons) Block {
	b.Notes = slices.Concat(l.lines(), b.Notes)
	return b
}

// FitLessons takes the lessons that the block has room for, the first ones first. One with
// no score is a standing lesson. Of the crumbs only the recalled links go before them.
func (b Block) FitLessons(due, crumbs []crumb.Crumb) (l Lessons) {
	links := slices.DeleteFunc(slices.Clone(crumbs), func(c crumb.Crumb) bool { return c.Link == "" })
	standing := slices.DeleteFunc(slices.Clone(due), func(c crumb.Crumb) bool { return c.Score != nil })
	const maxMisses = 20 // by then the block is full
	misses := 0
	for _, c := range due {
		// Until the end, any of the standing lessons may have to be counted.
		trial := Lessons{Shown: append(slices.Clip(l.Shown), c), Counted: standing}
		if misses < maxMisses && len(Block{MidTurn: b.MidTurn}.RenderWith(trial, nil)) <= LessonBytes && Fits(b.WithLessons(trial).Render(links)) {
			l.Shown = trial.Shown
			continue
		}
		misses++
		if c.Score == nil {
			l.Counted = append(l.Counted, c)
		}
	}
	if len(l.Shown) == 0 {
		return Lessons{}
	}
	return l
}

// RenderWith is [Block.Render] with the lessons at the top.
func (b Block) RenderWith(l Lessons, crumbs []crumb.Crumb) string {
	open, rest, found := strings.Cut(b.Render(crumbs), "\n")
	if !found {
		return b.WithLessons(l).Render(nil)
	}
	return strings.Join(slices.Concat([]string{open}, l.lines(), []string{rest}), "\n")
}

// Notice tells the user which lessons the agent was given. It is empty if there are none.
func (l Lessons) Notice() string {
	if len(l.Shown) == 0 {
		return ""
	}
	line := `brainspike: reminded the agent: "` + Line(l.Shown[0].Title, 80) + `"`
	if len(l.Shown) > 1 {
		line += fmt.Sprintf(", +%d", len(l.Shown)-1)
	}
	return line
}

// HowToSave gives the layers' sentences on saving, for the briefing.
func HowToSave(answers []crumb.Answer) (lines []string) {
	const most, longest = 2, 500
	for _, a := range answers {
		if a.Store.Briefing != "" && a.State != crumb.Disabled && a.State != crumb.Failed && len(lines) < most {
			lines = append(lines, strings.ReplaceAll(Line(a.Store.Briefing, longest), "<", "‹"))
		}
	}
	return lines
}
