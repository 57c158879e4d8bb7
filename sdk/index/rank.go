package index

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/sdk"
)

const (
	// minCandidates is how many items are scored in full, unless more are asked for.
	minCandidates = 32
	// maxCandidates bounds the search for other families behind a large one.
	maxCandidates = 4000
)

func (f finder) wanted() int { return min(max(minCandidates, f.query.Limit), 1000) }

// ranked scores the most promising items for the query's terms. It also returns
// the margin of the best, if the ranking model gave the scores.
func (f finder) ranked() ([]candidate, *float64, error) {
	sums, err := f.totals()
	if err != nil || sums.items <= 0 || len(f.query.Terms) == 0 {
		return nil, nil, err
	}
	query := score.Query{Outright: f.query.Event == ""}
	var hashes []uint32
	for _, t := range f.query.Terms {
		query.Terms = append(query.Terms, score.Term(t))
		hashes = append(hashes, words.Hash(t.Stem))
	}
	lists, err := f.lookUp(hashes)
	if err != nil {
		return nil, nil, err
	}
	corpus := score.Corpus{Items: sums.items, Length: float64(sums.bytes) / float64(sums.items)}
	for _, hash := range hashes {
		corpus.DocFreq = append(corpus.DocFreq, lists.Count(holdsKey(hash)))
	}
	scorer := score.Fitted.NewScorer(query, corpus)
	var terms []queryTerm
	for i, hash := range hashes {
		if corpus.DocFreq[i] > 0 {
			terms = append(terms, queryTerm{hash, scorer.Weight(i)})
		}
	}
	f.shortlist(terms, lists)
	list := candidateList{scorer: scorer, byFamily: map[int64]int{}}
	if err := f.fill(&list, corpus.Length); err != nil || len(list.candidates) == 0 {
		return nil, nil, err
	}
	margin := f.score(&list)
	return list.candidates, margin, nil
}

// candidateList holds the best item of each family, and how each holds the terms.
type candidateList struct {
	scorer     *score.Scorer
	candidates []candidate
	findings   []score.Finding
	byFamily   map[int64]int
}

func (l *candidateList) add(c candidate, found score.Finding, family int64) {
	i, known := l.byFamily[family]
	if family == 0 || !known {
		l.byFamily[family] = len(l.candidates)
		l.candidates = append(l.candidates, c)
		l.findings = append(l.findings, found)
		return
	}
	// Of equal copies the project's own comes first, then the newest.
	old := l.candidates[i]
	byRank := cmp.Compare(l.scorer.Rank(&l.findings[i]), l.scorer.Rank(&found))
	if cmp.Or(cmp.Compare(c.visibility, old.visibility), byRank, newestFirst(c, old)) < 0 {
		l.candidates[i] = c
		l.findings[i] = found
	}
}

// fill reads the items with the best rough scores. While a few large families take
// up most of those, it reads further down the list.
func (f finder) fill(list *candidateList, meanSize float64) error {
	var headings string
	var family int64
	var stream sql.RawBytes
	add := func(_ int64, c candidate) {
		if f.view.Skip != nil && f.view.Skip(c.hit) {
			return
		}
		found := list.scorer.Find(score.Stream(stream))
		if found.Empty() {
			return
		}
		c.crumb.Line = found.Line
		if section := nthLine(headings, found.Section); section != c.hit.Title {
			c.crumb.Section = section
		}
		if f.view.WholeFamilies {
			family = 0
		}
		list.add(c, found, family)
	}
	read := 0
	for n := f.wanted(); ; n *= 4 {
		ids := f.best(f.roughScores, meanSize, n)
		err := f.items("SELECT items.id, items.key, title, meta, time, family, headings, stream FROM json_each(?) CROSS JOIN items ON items.id = value",
			[]any{jsonList(ids[read:])}, []any{&family, &headings, &stream}, add)
		if err != nil || len(ids) < n || n >= maxCandidates/4 && f.query.Within.IsZero() || len(list.candidates) >= min(f.query.Limit, f.wanted()) {
			return err
		}
		read = len(ids)
	}
}

// score sets the crumbs' scores, and returns the margin of the best. Nobody asked
// for a briefing, so there each item has to stand by itself and there is no margin.
func (f finder) score(list *candidateList) *float64 {
	matches, verdict := list.scorer.Score(list.findings)
	for i, match := range matches {
		c := &list.candidates[i]
		if f.query.Mode == sdk.Brief {
			match.Score = list.scorer.ScoreAlone(&list.findings[i])
		}
		if c.visibility == Other {
			match.Score = score.OtherProject(match.Score)
		}
		c.crumb.Score = &match.Score
		if f.query.Explain {
			features := append(slices.Clone(verdict.Contributions), score.Contribution{Feature: "behind the best", LogOdds: -match.Behind})
			if c.visibility == Other {
				features = append(features, score.Contribution{Feature: "not the project's own", LogOdds: -score.OtherPenalty})
			}
			c.crumb.Explanation = fmt.Sprintf("evidence: %s; log odds: %s", list.scorer.ExplainTerms(&list.findings[i]), features)
		}
	}
	if f.query.Mode == sdk.Brief {
		return nil
	}
	return &verdict.Margin
}

// nthLine counts from 1.
func nthLine(s string, n int) string {
	for line := range strings.SplitSeq(s, "\n") {
		n--
		if n == 0 {
			return line
		}
	}
	return ""
}
