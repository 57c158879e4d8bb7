package lessons

import (
	"slices"

	"github.com/brainspike/brainspike/sdk"
)

// The scores order the lessons of one moment, should not all fit. A topic scores below these.
const (
	byPattern = 1
	byFinish  = 0.9
)

// due gives the lessons that a moment calls for, and that the agent does not have.
func (s *set) due(q sdk.Query) (res sdk.Result) {
	m := q.Moment
	asked := newRequest(q.Text)
	written := projectFiles(q.Scope, m.Written)
	files := slices.Concat(written, projectFiles(q.Scope, m.Read), asked.files(q.Scope))
	ran := parseLine(m.Command)
	// Context arrives only with a command's result, which is too late for a commit.
	foreseen := slices.Concat(ran.foreseen(), asked.foreseen())
	finishing := slices.ContainsFunc(written, file.isWork) || len(foreseen) > 0 || ran.finishes()
	shown, counted := setOf(m.Shown), setOf(m.Counted)
	onTopic := s.topics.about(q.Terms, func(i int) bool { return shown[s.lessons[i].ID] })

	for i, l := range s.lessons {
		if shown[l.ID] {
			continue
		}
		glob := slices.IndexFunc(l.globs, func(glob string) bool {
			return slices.ContainsFunc(files, func(f file) bool { return f.matches(glob) })
		})
		switch {
		case glob >= 0:
			res.Add(l.crumb("for "+l.globs[glob]), byPattern)
		case slices.ContainsFunc(l.commands, func(c command) bool {
			return ran.matches(c.Regexp) || slices.ContainsFunc(foreseen, c.MatchString) || asked.asksFor(c)
		}):
			res.Add(l.crumb(), byPattern)
		case asked.startsWithCommandOf(l.Text):
			res.Add(l.crumb(), byPattern)
		case l.finish && finishing:
			res.Add(l.crumb("for the end of the work"), byFinish)
		case onTopic[i] > 0:
			res.Add(l.crumb(), onTopic[i])
		case l.always && m.Standing && !counted[l.ID]:
			res.Crumbs = append(res.Crumbs, l.crumb())
		}
	}
	return res
}

func setOf(list []string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, s := range list {
		set[s] = true
	}
	return set
}
