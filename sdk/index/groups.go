package index

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/sdk"
)

// itemShare is the part of a group's rank that comes from its best item. The rest comes
// from all of its text.
const itemShare = 0.3

// groupsOfEvent is how many groups are read for a hook event, which cannot wait as a command can.
const groupsOfEvent = 12

// laterShare is the least share of the best item's evidence with which a later one returns to its subject.
const laterShare = 0.6

// GroupRanking is the answer of [Layer.RankGroups].
type GroupRanking struct {
	// Matches has the best first.
	Matches []GroupMatch
	// LogOdds says how likely the best is to answer the search. At 0 it is worth showing.
	LogOdds float64
	// Margin is the logarithm of the best's evidence over what chance would give.
	Margin float64
	// Groups counts all groups, and Holders those that hold each of the query's terms.
	Groups  int
	Holders []int
	// Partial says that the index is still being built.
	Partial bool
}

// GroupMatch is a group that holds some of the terms, and the best of its items.
type GroupMatch struct {
	Hit
	// Line is the item's best line, or 0.
	Line int
	// Later is the group's last item that comes after Hit, has another title and matches nearly as well, if any.
	Later Hit
	// Share is the group's evidence over the best group's, from 0 to 1.
	Share float64
	// Explanation says what each term adds, if the query asks for that.
	Explanation string
}

// RankGroups answers a search with whole groups, such as conversations, in
// which the words of one subject are spread over many items. It reads every item of the
// likeliest groups, so it is slower than [Layer.Answer]. Of the view it uses Group and Skip.
// favour gives the log odds that count for an item of a certain time.
func (l Layer) RankGroups(ctx context.Context, q sdk.Query, v View, favour func(time.Time) float64) (GroupRanking, error) {
	var ranking GroupRanking
	pending, err := l.serve(ctx, newRequest(q.Event == ""), func(s *store) (err error) {
		if err := s.loadGroups(); err != nil {
			return err
		}
		r := groupRanker{finder: finder{store: s, query: q, view: v, visibility: make([]Visibility, len(s.groups))}, favour: favour}
		for id, name := range s.groups {
			if v.Group != nil {
				r.visibility[id] = v.Group(name)
			}
		}
		ranking, err = r.rank()
		return err
	})
	ranking.Partial = pending > 0
	return ranking, err
}

// groupRanker scores in two corpora: that of items, and that of groups.
type groupRanker struct {
	finder
	favour                  func(time.Time) float64
	itemScorer, groupScorer *score.Scorer
	// whole is the text of the group that is being read. Its room serves each in turn.
	whole score.Stream
}

// groupSummary is what the index can tell of a group without reading its items.
type groupSummary struct {
	id, items   int
	first, last int64
	// holding counts, for each term, the items that hold it. It is nil if none holds any.
	holding []int
	rough   float64
}

// groupCandidate is a group that was read.
type groupCandidate struct {
	GroupMatch
	family  int64
	finding score.Finding
	rank    float64
}

func (r *groupRanker) rank() (GroupRanking, error) {
	sums, err := r.totals()
	if err != nil {
		return GroupRanking{}, err
	}
	groups, err := r.summaries(sums)
	if err != nil || len(groups) == 0 || len(r.query.Terms) == 0 {
		return GroupRanking{}, err
	}
	corpus, err := r.prepareScorers(groups, sums)
	if err != nil {
		return GroupRanking{}, err
	}
	var candidates []groupCandidate
	for _, g := range r.likeliest(groups) {
		c, err := r.read(g.id)
		if err != nil {
			return GroupRanking{}, err
		}
		if !c.finding.Empty() {
			candidates = append(candidates, c)
		}
	}
	slices.SortFunc(candidates, func(a, b groupCandidate) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), b.Time.Compare(a.Time), cmp.Compare(a.Key, b.Key))
	})
	ranking := r.judge(candidates)
	ranking.Groups = corpus.Items
	ranking.Holders = corpus.DocFreq
	return ranking, nil
}

// summaries goes through all items only if one has come or gone, which the totals show.
func (r *groupRanker) summaries(sums totals) (map[int]*groupSummary, error) {
	if r.summarised.at != sums {
		var fresh []groupSummary
		var g groupSummary
		const query = "SELECT grp, count(*), min(time), max(time) FROM items GROUP BY grp"
		if err := r.each(query, nil, []any{&g.id, &g.items, &g.first, &g.last}, func() { fresh = append(fresh, g) }); err != nil {
			return nil, err
		}
		r.summarised.at, r.summarised.groups = sums, fresh
	}
	all := slices.Clone(r.summarised.groups)
	groups := make(map[int]*groupSummary, len(all))
	for i := range all {
		groups[all[i].id] = &all[i]
	}
	return groups, nil
}

// prepareScorers also counts which groups hold each term. It gives the corpus of groups.
func (r *groupRanker) prepareScorers(groups map[int]*groupSummary, sums totals) (score.Corpus, error) {
	query := score.Query{Outright: true}
	ofItems := score.Corpus{Items: sums.items, Length: float64(sums.bytes) / float64(sums.items)}
	ofGroups := score.Corpus{Items: len(groups), Length: float64(sums.bytes) / float64(len(groups))}
	var hashes []uint32
	for _, t := range r.query.Terms {
		hashes = append(hashes, words.Hash(t.Stem))
	}
	lists, err := r.lookUp(hashes)
	if err != nil {
		return score.Corpus{}, err
	}
	for i, t := range r.query.Terms {
		ids := lists.IDs(holdsKey(hashes[i]))
		holders := map[int]bool{}
		for _, id := range ids {
			if g := groups[groupOf(id)]; g != nil {
				if g.holding == nil {
					g.holding = make([]int, len(hashes))
				}
				g.holding[i]++
				holders[g.id] = true
			}
		}
		query.Terms = append(query.Terms, score.Term(t))
		ofItems.DocFreq = append(ofItems.DocFreq, len(ids))
		ofGroups.DocFreq = append(ofGroups.DocFreq, len(holders))
	}
	r.itemScorer = score.Fitted.NewScorer(query, ofItems)
	r.groupScorer = score.Fitted.NewScorer(query, ofGroups)
	return ofGroups, nil
}

// likeliest chooses the groups to read by BM25, with items in the place of words.
func (r *groupRanker) likeliest(groups map[int]*groupSummary) (chosen []*groupSummary) {
	items := 0
	for _, g := range groups {
		items += g.items
	}
	for _, g := range groups {
		half := 0.5 + 0.5*float64(g.items*len(groups))/float64(items)
		var evidence float64
		for i, n := range g.holding {
			evidence += r.groupScorer.Weight(i) * float64(n) / (float64(n) + half)
		}
		within := r.query.Within
		overlaps := !time.UnixMilli(g.last).Before(within.Since) && (within.Until.IsZero() || time.UnixMilli(g.first).Before(within.Until))
		if evidence > 0 && overlaps && g.id < len(r.visibility) && r.visibility[g.id] != Excluded {
			g.rough = score.Fitted.Rank.Evidence*math.Log(evidence) + max(r.favour(time.UnixMilli(g.first)), r.favour(time.UnixMilli(g.last)))
			chosen = append(chosen, g)
		}
	}
	slices.SortFunc(chosen, func(a, b *groupSummary) int {
		return cmp.Or(cmp.Compare(b.rough, a.rough), cmp.Compare(b.last, a.last), a.id-b.id)
	})
	wanted := r.wanted()
	if r.query.Event != "" {
		wanted = groupsOfEvent
	}
	return chosen[:min(len(chosen), wanted)]
}

// read scores a group's items one by one, and then their text as a whole.
func (r *groupRanker) read(group int) (best groupCandidate, err error) {
	r.whole = r.whole[:0]
	var family int64
	var stream sql.RawBytes
	best.rank = math.Inf(-1)
	err = r.items("SELECT id, key, title, meta, time, family, stream FROM items WHERE grp = ? ORDER BY time, id",
		[]any{group}, []any{&family, &stream}, func(_ int64, c candidate) {
			if r.view.Skip != nil && r.view.Skip(c.hit) {
				return
			}
			r.whole = r.whole.AppendUntitled(score.Stream(stream))
			found := r.itemScorer.Find(score.Stream(stream))
			if found.Empty() {
				return
			}
			rank := itemShare*r.itemScorer.Rank(&found) + r.favour(c.hit.Time)
			if c.hit.Title != best.Title && rank >= best.rank+itemShare*score.Fitted.Rank.Evidence*math.Log(laterShare) {
				best.Later = c.hit
			}
			if rank > best.rank {
				best = groupCandidate{GroupMatch: GroupMatch{Hit: c.hit, Line: found.Line}, family: family, rank: rank}
			}
		})
	best.finding = r.groupScorer.Find(r.whole)
	best.rank += (1 - itemShare) * r.groupScorer.Rank(&best.finding)
	return best, err
}

// judge keeps the first candidate of each family.
func (r *groupRanker) judge(candidates []groupCandidate) (ranking GroupRanking) {
	var findings []score.Finding
	taken := map[int64]bool{}
	for _, c := range candidates {
		if taken[c.family] {
			continue
		}
		taken[c.family] = c.family != 0
		c.Share = math.Exp((c.rank - candidates[0].rank) / score.Fitted.Rank.Evidence)
		if r.query.Explain {
			c.Explanation = r.groupScorer.ExplainTerms(&c.finding)
		}
		ranking.Matches = append(ranking.Matches, c.GroupMatch)
		findings = append(findings, c.finding)
	}
	if len(findings) > 0 {
		_, verdict := r.groupScorer.Score(findings)
		ranking.Margin = verdict.Margin
		// A search stands by itself and asks, so it counts as an opening and as a question.
		ranking.LogOdds = verdict.Contributions.Sum() + score.Fitted.Conversation.Contributions(true, true, verdict.Margin).Sum()
	}
	return ranking
}
