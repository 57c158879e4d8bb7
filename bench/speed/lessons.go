package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
)

const lessonCount = 200

// addLessons adds tool calls that match none of a user's many lessons. The user has every
// layer, as for the Read with no crumb.
func (b *bench) addLessons(c *corpus) {
	u := b.withEveryLayer(c, "bin")
	u.env = append(u.env, "XDG_DATA_HOME="+filepath.Join(u.dir, "data"))
	call := func(tool, field, value string) (sample, error) {
		return u.hook(u.event("PreToolUse", object{"tool_name": tool, "tool_input": object{field: value}}))
	}
	silent := func(s sample, err error) (sample, error) {
		if err == nil && s.output != "" {
			err = fmt.Errorf("the hook printed %q", s.output)
		}
		return s, err
	}
	prepare := sync.OnceValue(func() error {
		for n := range lessonCount {
			when := []string{"always", "topic", "finish", fmt.Sprintf("edit:service%d/**/*.sql", n), fmt.Sprintf(`command:(make|just) deploy-%d\b`, n)}[n%5]
			if _, err := u.brainspike("remember", fmt.Sprintf("Ask team %d before changing its service.", n), "--when", when); err != nil {
				return err
			}
		}
		if _, err := u.index(); err != nil {
			return err
		}
		// Silence proves nothing unless a call that matches is answered.
		s, err := call("Bash", "command", "make deploy-4")
		if err == nil && !strings.Contains(s.output, "team 4 ") {
			err = fmt.Errorf("a command that matches a lesson got %q", s.output)
		}
		return err
	})
	b.add(lessonsCommand, c.size, b.runs, func(n int) (sample, error) {
		return silent(call("Bash", "command", fmt.Sprintf("cd src && go test ./pkg%d/... 2>&1 | tail -20", n)))
	}).prepare = prepare
	b.add(lessonsRead, c.size, b.runs, func(n int) (sample, error) {
		return silent(call("Read", "file_path", filepath.Join(u.project, sourceFile(n%filesOnDisk))))
	}).prepare = prepare
}
