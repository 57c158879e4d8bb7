package store

import (
	"context"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/text"
)

const (
	// MaxTerms bounds the size of a filter, which grows with the terms' subsets.
	MaxTerms = 8
	// Pool is the most pointers that the server ranks for one filter.
	Pool = 200
)

// usual and loose are how much of a query's weight a pointer must hold: a share
// of it or, however long the query is, that of two telling words or of one.
func usual(total float64) float64 { return min(0.4*total, 1.6) }
func loose(total float64) float64 { return min(0.3*total, 1) }

// Search returns pointers that hold enough of the terms, which come heaviest
// first. One round trip is usual. Only if the filter lets through more than the
// server will rank does it ask again, more strictly, so that the best are not
// lost among the many.
func Search(ctx context.Context, db Querier, terms []text.Term, limit int) ([]Hit, error) {
	total := weight(terms)
	least := usual(total)
	filters := []string{
		holding(terms, least, ""), holding(terms, (least+total)/2, ""), holding(terms, total, ""), holding(terms, total, ":A"),
	}
	var found []Hit
	for _, filter := range slices.Compact(filters) {
		hits, err := matching(ctx, db, filter, terms, Pool, limit)
		if err != nil {
			return nil, err
		}
		for _, hit := range found {
			if len(hits) < limit && !slices.ContainsFunc(hits, hit.same) {
				hit.Among = 0
				hits = append(hits, hit)
			}
		}
		found = hits
		if len(hits) == 0 || hits[0].Among < Pool {
			break
		}
	}
	return found, nil
}

// SearchLoosely is for when Search finds nothing good. One rare word may then be
// enough, but not one that too many pointers share.
func SearchLoosely(ctx context.Context, db Querier, terms []text.Term, limit int) ([]Hit, error) {
	filter := holding(terms, loose(weight(terms)), "")
	if filter == holding(terms, usual(weight(terms)), "") {
		return nil, nil
	}
	hits, err := matching(ctx, db, filter, terms, Pool, limit)
	if len(hits) > 0 && hits[0].Among >= Pool {
		return nil, err
	}
	return hits, err
}

// WithAll returns pointers that hold every one of the terms.
func WithAll(ctx context.Context, db Querier, terms []text.Term, limit int) ([]Hit, error) {
	return matching(ctx, db, holding(terms, weight(terms), ""), terms, max(Pool, limit), limit)
}

func matching(ctx context.Context, db Querier, filter string, terms []text.Term, pool, limit int) ([]Hit, error) {
	lexemes := make([]string, len(terms))
	for i, t := range terms {
		lexemes[i] = lexeme(t.Stem)
	}
	return collect[Hit](ctx, db, `select `+hitColumns+` from brainspike.matching($1::text::tsquery, $2::text::tsquery, $3, $4) hit`,
		filter, strings.Join(lexemes, " | "), pool, limit)
}

// holding is the tsquery for any of the terms whose weights add up to need. The
// suffix :A keeps it to titles.
//
// GIN reads a word's list once for each mention, so terms of equal weight share
// one mention of the lighter ones, which have the longest lists.
func holding(terms []text.Term, need float64, suffix string) string {
	const rounding = 1e-9
	if need < rounding || len(terms) == 0 {
		return ""
	}
	n := 1
	for n < len(terms) && terms[n].Weight == terms[0].Weight {
		n++
	}
	var ways []string
	for k := range n + 1 {
		left := need - float64(k)*terms[0].Weight
		if weight(terms[n:]) >= left-rounding {
			ways = append(ways, both(atLeast(k, terms[:n], suffix), holding(terms[n:], left, suffix)))
		}
		if left < rounding {
			break
		}
	}
	return strings.Join(ways, " | ")
}

// atLeast is the tsquery for any k of the terms.
func atLeast(k int, terms []text.Term, suffix string) string {
	var ways []string
	for i := 0; k > 0 && i+k <= len(terms); i++ {
		ways = append(ways, both(lexeme(terms[i].Stem)+suffix, atLeast(k-1, terms[i+1:], suffix)))
	}
	return strings.Join(ways, " | ")
}

// both joins two conditions, of which an empty one always holds.
func both(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return "(" + a + ") & (" + b + ")"
}

func weight(terms []text.Term) (sum float64) {
	for _, t := range terms {
		sum += t.Weight
	}
	return sum
}

func (h Hit) same(other Hit) bool {
	return h.Owner == other.Owner && h.Source == other.Source && h.Path == other.Path
}
