package learn

import (
	"cmp"
	_ "embed" // the task
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/history/lessons"
)

//go:embed task.tmpl
var taskTemplate string

const (
	// maxLessonList is in bytes, and holds the 40 lessons that a project should have.
	maxLessonList = 13_000
	// maxNames bounds each list of files.
	maxNames = 12
)

// task is all that a model reads before the user's messages.
type task struct {
	// AsJSON is true for a model without tools, which cannot run `brainspike remember`.
	AsJSON                        bool
	LessonCount, AlwaysCount      int
	Lessons                       []string
	InstructionFiles, EditedFiles string
}

func (s *session) task(asJSON bool) string {
	list, _ := s.store.List() // `brainspike lessons` names the broken files
	t := task{AsJSON: asJSON, LessonCount: len(list), InstructionFiles: names(instructionFiles(s.project.Root))}
	t.EditedFiles = names(slices.SortedFunc(maps.Keys(s.edited), func(a, b string) int {
		return cmp.Or(s.edited[b]-s.edited[a], strings.Compare(a, b))
	}))
	for _, l := range list {
		if slices.Contains(l.When, string(lessons.Always)) {
			t.AlwaysCount++
		}
		t.Lessons = append(t.Lessons, fmt.Sprintf("%s %s when: %s", l.Key(), quoted(l.Text), strings.Join(l.When, ", ")))
	}
	pending, _ := s.store.Proposals() // the review names the broken files
	for _, p := range pending {
		t.Lessons = append(t.Lessons, "proposed already: "+quoted(p.Text))
	}
	t.Lessons = newestWithin(t.Lessons, maxLessonList)
	var text strings.Builder
	if err := template.Must(template.New("task").Parse(taskTemplate)).Execute(&text, t); err != nil {
		panic(err) // only a mistake in the template can cause this
	}
	return text.String()
}

func newestWithin(lines []string, budget int) []string {
	for i, line := range slices.Backward(lines) {
		if budget -= len(line) + 1; budget < 0 {
			return append([]string{fmt.Sprintf("(%d older ones are left out.)", i+1)}, lines[i+1:]...)
		}
	}
	return lines
}

func instructionFiles(root string) (found []string) {
	for _, pattern := range []string{
		"AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md", ".claude/CLAUDE.md", ".cursorrules",
		".github/copilot-instructions.md", "*/AGENTS.md", "[^.]*/CLAUDE.md", ".claude/rules/*.md", ".cursor/rules/*.mdc",
	} {
		matches, _ := fs.Glob(os.DirFS(root), pattern) // it fails only for a bad pattern
		found = append(found, matches...)
	}
	return found
}

func names(list []string) string {
	var shown []string
	for _, name := range list[:min(len(list), maxNames)] {
		shown = append(shown, quoted(render.Line(name, 60)))
	}
	return strings.Join(shown, ", ")
}

// quoted keeps a text of one line from passing for a part of the task.
func quoted(text string) string { return strconv.Quote(text) }
