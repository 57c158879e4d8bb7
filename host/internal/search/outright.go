package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/history/past"
	"github.com/brainspike/brainspike/internal/query"
)

const (
	// MaxHits is the most that one layer gives, which keeps its reply well under the limit.
	MaxHits = 500
	// spareHits are asked for beyond the limit, since some will be dropped.
	spareHits = 20
)

// Filter narrows a search. A crumb with no date, or no agent, does not pass a filter on that.
type Filter struct {
	// Until itself is left out.
	Since, Until time.Time
	Agent        string
}

// ParseFilter reads the filters as a person gives them. Each may be empty, and both dates
// include the day that they name.
func ParseFilter(since, until, agent string) (f Filter, err error) {
	read := func(name, value string) (p past.Period, err error) {
		if strings.TrimSpace(value) == "" {
			return p, nil
		}
		if p, err = past.ReadDate(value, clock.Now()); err != nil {
			return p, fmt.Errorf("%s: %w", name, err)
		}
		return p, nil
	}
	first, sinceErr := read("since", since)
	last, untilErr := read("until", until)
	f.Since, f.Until = first.Since, last.Until
	if err := errors.Join(sinceErr, untilErr); err != nil {
		return f, err
	}
	if !f.Until.IsZero() && !f.Since.Before(f.Until) {
		return f, fmt.Errorf("since %.40q is later than until %.40q; swap the two dates", since, until)
	}
	f.Agent = strings.ToLower(agent)
	if known := append(client.Names(), client.VSCode); agent != "" && !slices.Contains(known, f.Agent) {
		return f, fmt.Errorf("unknown agent %.40q: use one of %s", agent, strings.Join(known, ", "))
	}
	return f, nil
}

// Outright is a search that a person or an agent asks for, in the terminal or on the page.
type Outright struct {
	Query  query.Query
	Filter Filter
	Limit  int
	// OnlyPointers spares the layers finding each matching line, for which they must read the item.
	OnlyPointers bool
}

// Run gives what the layers answered, and each crumb as kept or dropped.
func (o Outright) Run(ctx context.Context, s *fanout.Session) (Result, pick.List) {
	result := Run(ctx, s, fanout.Request{
		Mode: fanout.Search, Query: o.Query, Explain: !o.OnlyPointers, Limit: min(o.Limit, MaxHits-spareHits) + spareHits,
		Since: o.Filter.Since, Until: o.Filter.Until, Agent: o.Filter.Agent,
	})
	crumbs := result.Choose(s, pick.Search, o.Query.Text)
	listed := 0
	for i := range crumbs {
		if crumbs[i].Dropped != "" {
			continue
		}
		listed++
		if listed > o.Limit {
			crumbs[i].Dropped = "over --limit"
		}
	}
	return result, crumbs
}
