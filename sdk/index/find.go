package index

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/text"
)

// candidate is a hit and its unfinished crumb.
type candidate struct {
	hit        Hit
	crumb      sdk.Crumb
	visibility Visibility
}

// findings is the answer to one query.
type findings struct {
	candidates []candidate
	// margin is sdk.Result.Margin.
	margin *float64
}

// likelyShown gives the keys of the few candidates that a host may show.
func (f findings) likelyShown() (keys []string) {
	const most, minScore = 5, 0.1
	for _, c := range f.candidates[:min(len(f.candidates), most)] {
		if c.crumb.Score == nil || *c.crumb.Score >= minScore {
			keys = append(keys, c.hit.Key)
		}
	}
	return keys
}

// stampsOf gives the stamp of each source that holds one of the items.
func (s *store) stampsOf(keys []string) (map[string]string, error) {
	stamps := map[string]string{}
	var source, stamp string
	for _, key := range keys {
		err := s.each("SELECT name, stamp FROM items JOIN sources ON name = source WHERE key = ?", []any{key}, []any{&source, &stamp}, func() {
			stamps[source] = stamp
		})
		if err != nil {
			return nil, err
		}
	}
	return stamps, nil
}

// finder answers one query inside a read transaction.
type finder struct {
	*store
	query      sdk.Query
	view       View
	visibility []Visibility // by group
}

func (s *store) find(q sdk.Query, v View) (findings, error) {
	if err := s.loadGroups(); err != nil {
		return findings{}, err
	}
	f := finder{store: s, query: q, view: v, visibility: make([]Visibility, len(s.groups))}
	for id, name := range s.groups {
		if v.Group != nil {
			f.visibility[id] = v.Group(name)
		}
		if q.Mode == sdk.Brief && f.visibility[id] == Other {
			f.visibility[id] = Excluded
		}
	}
	if q.Mode == sdk.File {
		return f.postmortems()
	}
	linked, err := f.linked(q.Links)
	if err != nil || q.Mode == sdk.Literal {
		return findings{candidates: linked}, err
	}
	scored, margin, err := f.ranked()
	if err == nil && q.Mode == sdk.Brief && v.Recent {
		scored, err = f.withRecent(scored)
	}
	slices.SortFunc(scored, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(*b.crumb.Score, *a.crumb.Score), newestFirst(a, b))
	})
	return findings{append(linked, scored...), margin}, err
}

func newestFirst(a, b candidate) int {
	return cmp.Or(b.hit.Time.Compare(a.hit.Time), cmp.Compare(a.hit.Key, b.hit.Key))
}

// visibilityOf excludes an unknown group, which only a damaged file can hold.
func (f finder) visibilityOf(id int64) Visibility {
	if g := groupOf(id); g < len(f.visibility) {
		return f.visibility[g]
	}
	return Excluded
}

// ownGroups lists the groups whose visibility is Own.
func (f finder) ownGroups() (ids []uint32) {
	for id, s := range f.visibility {
		if s == Own {
			ids = append(ids, uint32(id))
		}
	}
	return ids
}

// items runs a query that selects id, key, title, meta and time, and then the
// columns for more. It calls fn for each item that is not excluded.
func (f finder) items(query string, args, more []any, fn func(id int64, c candidate)) error {
	var id, millis int64
	var h Hit
	return f.each(query, args, append([]any{&id, &h.Key, &h.Title, &h.Meta, &millis}, more...), func() {
		h.Time = time.UnixMilli(millis)
		if f.visibilityOf(id) != Excluded && f.has(h.Key) && f.query.Within.Holds(h.Time) {
			h.Group = f.groups[groupOf(id)]
			fn(id, candidate{h, sdk.Crumb{Key: h.Key, Title: h.Title}, f.visibilityOf(id)})
		}
	})
}

func (f finder) linked(links []text.Link) ([]candidate, error) {
	var found []candidate
	done := map[string]bool{}
	for _, l := range links {
		if done[l.Canonical] {
			continue
		}
		done[l.Canonical] = true
		var line int
		err := f.items("SELECT id, key, title, meta, time, line FROM links JOIN items ON id = item WHERE canonical = ?",
			[]any{l.Canonical}, []any{&line}, func(_ int64, c candidate) {
				c.crumb.Link = l.Canonical
				c.crumb.Line = line
				found = append(found, c)
			})
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(found, newestFirst)
	return found, nil
}

// withRecent adds the newest Own items. One that also matched gets both scores' credit.
func (f finder) withRecent(found []candidate) ([]candidate, error) {
	const month = 30 * 24 * time.Hour
	now := cmp.Or(f.query.Intent.Now, time.Now())
	err := f.items(`SELECT id, key, title, meta, time FROM items WHERE id IN
		(SELECT id FROM items WHERE grp IN (SELECT value FROM json_each(?)) ORDER BY time DESC LIMIT ?)`,
		[]any{jsonList(f.ownGroups()), f.wanted()}, nil, func(_ int64, c candidate) {
			fresh := 0.1 + 0.5*math.Pow(0.8, max(0, float64(now.Sub(c.hit.Time))/float64(month)))
			if i := slices.IndexFunc(found, func(old candidate) bool { return old.hit.Key == c.hit.Key }); i >= 0 {
				*found[i].crumb.Score = 1 - (1-fresh)*(1-*found[i].crumb.Score)
				return
			}
			c.crumb.Score = &fresh
			c.crumb.Explanation = "recent"
			found = append(found, c)
		})
	return found, err
}
