package hook

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/safegit"
)

// recentWork is the branch's name and the subjects of the last commits. A briefing
// looks for their words.
func recentWork(ctx context.Context, p project.Project) string {
	if p.GitDir == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	log, err := safegit.Command(ctx, p.Root, "log", "--no-merges", "--no-renames", "--max-count=20", "--format=%x00%s", "--name-only").Output()
	debuglog.Dropped("read the last commits", err) // no git, or no commit yet
	branch := p.Branch()
	// With the reftable format, only git can read the branch.
	if branch == "" {
		name, err := safegit.Command(ctx, p.Root, "branch", "--show-current").Output()
		debuglog.Dropped("read the branch", err)
		branch = strings.TrimSpace(string(name))
	}
	if slices.Contains([]string{"main", "master", "trunk", "develop", "dev"}, branch) {
		branch = ""
	}
	return branch + " " + workSubjects(string(log))
}

// workSubjects gives the subjects of the log's first five commits. It passes over those
// that only update agents' notes, such as a handoff, which say nothing of the work.
func workSubjects(log string) string {
	const most = 5
	var subjects []string
	for _, commit := range strings.Split(log, "\x00")[1:] {
		subject, changed, _ := strings.Cut(commit, "\n")
		files := strings.FieldsFunc(changed, func(r rune) bool { return r == '\n' })
		if len(subjects) < most && (len(files) == 0 || slices.ContainsFunc(files, isWork)) {
			subjects = append(subjects, subject+"\n")
		}
	}
	return strings.Join(subjects, "")
}

// isWork is false of a Markdown file in a hidden folder, where tools keep such notes. Git
// puts an unusual path in quotes.
func isWork(path string) bool {
	path = strings.Trim(path, `"`)
	return !strings.HasPrefix(path, ".") || !strings.Contains(path, "/") || !strings.HasSuffix(path, ".md")
}
