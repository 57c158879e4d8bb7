package archive

import (
	"math"
	"time"
)

// Window chooses some of a project's conversations, for a list that is read a page at a time.
type Window struct {
	// Agent is the value of --agent, or empty for all.
	Agent string
	// A conversation must overlap the time from Since to just before Until. Either may be zero.
	Since, Until  time.Time
	Offset, Limit int
}

// Recent lists the conversations in a window that are not empty, the latest first.
func (a *Archive) Recent(project string, w Window) (heads []Head, err error) {
	until := int64(math.MaxInt64)
	if !w.Until.IsZero() {
		until = w.Until.UnixMilli()
	}
	err = a.read(func(q queries) (err error) {
		// Sorting only the row numbers spares copying every head.
		heads, err = q.heads(`rowid IN (SELECT rowid FROM conversations
			WHERE project = ?1 AND count > 0 AND ?2 IN ('', agent) AND ended >= ?3 AND began < ?4
			ORDER BY ended DESC, id LIMIT ?5 OFFSET ?6) ORDER BY ended DESC, id`,
			project, w.Agent, millis{&w.Since}, until, w.Limit, w.Offset)
		return err
	})
	return heads, err
}

// KeptProjects gives the keys of [Archive.Projects], without the cost of counting.
func (a *Archive) KeptProjects() (keys []string, err error) {
	err = a.read(func(q queries) error {
		keys = nil
		var key string
		return q.each(`SELECT name FROM (SELECT DISTINCT project AS name FROM conversations)
			WHERE EXISTS (SELECT 1 FROM conversations WHERE project = name AND count > 0)`, nil, []any{&key}, func() { keys = append(keys, key) })
	})
	return keys, err
}
