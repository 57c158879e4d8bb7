package index

import (
	"context"
	"encoding/json"
	"math"
	"time"
)

// Selection picks items without ranking them. An item must meet every field that is set.
type Selection struct {
	// Links are canonical links, of which the item holds at least one.
	Links []string
	// Since and Until bound the item's Time. Until itself is left out.
	Since, Until time.Time
	// Group says whether a group's items count.
	Group func(name string) bool
	// Limit is the most items to give.
	Limit int
	// Interactive waits for the update as a command does, and not as a hook event.
	Interactive bool
}

// Lookup brings the index up to date as [Layer.Answer] does, and gives the selected
// items, the newest first. It reports whether the index is still being built.
func (l Layer) Lookup(ctx context.Context, sel Selection) (hits []Hit, partial bool, err error) {
	pending, err := l.serve(ctx, newRequest(sel.Interactive), func(s *store) (err error) {
		hits, err = s.lookup(sel)
		return err
	})
	return hits, pending > 0, err
}

func (s *store) lookup(sel Selection) ([]Hit, error) {
	const (
		columns = "SELECT grp, key, title, meta, time FROM items WHERE id IN "
		order   = " ORDER BY time DESC, id DESC"
		byTime  = columns + `(SELECT id FROM items
			WHERE grp IN (SELECT value FROM json_each(?1)) AND time >= ?2 AND time < ?3` + order + " LIMIT ?4)" + order
		// The plus signs keep SQLite from walking the index of times.
		byLink = columns + `(SELECT item FROM json_each(?5) CROSS JOIN links ON canonical = value)
			AND +grp IN (SELECT value FROM json_each(?1)) AND +time >= ?2 AND +time < ?3` + order + " LIMIT ?4"
	)
	if err := s.loadGroups(); err != nil {
		return nil, err
	}
	var groups []uint32
	for id, name := range s.groups {
		if sel.Group == nil || sel.Group(name) {
			groups = append(groups, uint32(id))
		}
	}
	limit := int64(math.MaxInt64)
	if sel.Limit > 0 {
		limit = int64(sel.Limit)
	}
	query := byTime
	args := []any{jsonList(groups), millisOr(sel.Since, math.MinInt64), millisOr(sel.Until, math.MaxInt64), limit}
	if len(sel.Links) > 0 {
		links, _ := json.Marshal(sel.Links) // strings cannot fail
		query = byLink
		args = append(args, string(links))
	}
	var h Hit
	var group int
	var millis int64
	// Items that Layer.Only leaves out take up rows, so more may have to be read.
	for most := limit; ; most *= 4 {
		var hits []Hit
		var rows int64
		args[3] = most
		err := s.each(query, args, []any{&group, &h.Key, &h.Title, &h.Meta, &millis}, func() {
			rows++
			if s.has(h.Key) && int64(len(hits)) < limit {
				h.Group = s.groups[group]
				h.Time = time.UnixMilli(millis)
				hits = append(hits, h)
			}
		})
		if err != nil || rows < most || int64(len(hits)) == limit {
			return hits, err
		}
	}
}

func millisOr(t time.Time, unset int64) int64 {
	if t.IsZero() {
		return unset
	}
	return t.UnixMilli()
}
