//go:build fit

package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/internal/testkit/dataset"
	"github.com/brainspike/brainspike/sdk/index"
)

// kind is the family of sets that a project belongs to.
type kind string

const (
	recorded kind = "real"
	asked    kind = "asked"
	clean    kind = "eval"
	written  kind = "written"
)

const (
	// root is where the projects pretend to lie.
	root = "/project"
	// candidates is how many items of each query are kept, as in the index.
	candidates = 32
	// notesSet stands for a user's unrelated notes.
	notesSet = "aws-docs"
)

// project is a set with its pages encoded, and each query's candidates found. The
// parameters can then be tried without reading any text again.
type project struct {
	*dataset.Set
	kind kind
	fold int
	*corpus
	// notes is the corpus of notesSet.
	notes *corpus
	// model has the frequencies of words in the other projects' prompts.
	model *score.Model
	// lookups is a cache, by the corpus and the query's terms.
	lookups map[string]*lookup
	// queries is a cache, by the text.
	queries map[string]query.Query
}

// corpus does in memory what a probe's index does.
type corpus struct {
	name     string
	items    []index.Item
	streams  []score.Stream
	holders  map[uint32][]int // the items that hold each stem
	meanSize float64
}

// lookup is one query's candidates in one corpus.
type lookup struct {
	scorer   *score.Scorer
	items    []*index.Item
	findings []score.Finding
}

func loadProjects(dir string) ([]*project, []score.PromptWord, error) {
	var all []*project
	for _, k := range []kind{recorded, asked, clean, written} {
		sets := dataset.Written()
		if k != written {
			var err error
			if sets, err = dataset.LoadAll(filepath.Join(dir, string(k))); err != nil {
				return nil, nil, err
			}
		}
		if k == clean {
			dataset.AddHardNegatives(sets, nil)
		}
		for i, s := range sets {
			all = append(all, &project{Set: s, kind: k, fold: i % folds, corpus: newCorpus(s), lookups: map[string]*lookup{}, queries: map[string]query.Query{}})
		}
	}
	notes := slices.IndexFunc(all, func(p *project) bool { return p.Name == notesSet })
	if notes < 0 {
		return nil, nil, fmt.Errorf("no set %s in %s/eval", notesSet, dir)
	}
	shares := countPromptWords(ofKind(all, recorded))
	for _, p := range all {
		p.notes = all[notes].corpus
		p.model = &score.Model{Params: start, PromptWords: promptWords(shares, p.Name)}
	}
	return all, promptWords(shares, ""), nil
}

func ofKind(all []*project, k kind) []*project {
	return slices.DeleteFunc(slices.Clone(all), func(p *project) bool { return p.kind != k })
}

func newCorpus(s *dataset.Set) *corpus {
	c := &corpus{name: s.Name, holders: map[uint32][]int{}}
	var encoder score.Encoder
	for i, name := range slices.Sorted(maps.Keys(s.Pages)) {
		note := markdown.Parse(name, []byte(s.Pages[name]))
		item := index.Item{Key: root + "/" + name, Family: note.Title + s.Pages[name]}
		stream := encoder.Encode(note.Title, note.Names(name), note.Description, note.Sections)
		for hash := range stream.Stems() {
			if list := c.holders[hash]; len(list) == 0 || list[len(list)-1] != i {
				c.holders[hash] = append(list, i)
			}
		}
		c.items = append(c.items, item)
		c.streams = append(c.streams, stream)
		c.meanSize += float64(len(stream)) / float64(len(s.Pages))
	}
	return c
}

// lookUp finds the candidates for some terms, by the starting parameters.
func (p *project) lookUp(c *corpus, terms []text.Term) *lookup {
	key := fmt.Sprint(c.name, terms)
	if known := p.lookups[key]; known != nil {
		return known
	}
	var query score.Query
	stats := score.Corpus{Items: len(c.items), Length: c.meanSize}
	var holders []int
	for _, t := range terms {
		list := c.holders[words.Hash(t.Stem)]
		query.Terms = append(query.Terms, score.Term(t))
		stats.DocFreq = append(stats.DocFreq, len(list))
		holders = append(holders, list...)
	}
	slices.Sort(holders)
	holders = slices.Compact(holders)
	l := &lookup{scorer: p.model.NewScorer(query, stats)}
	findings := map[int]score.Finding{}
	ranks := map[int]float64{}
	for _, i := range holders {
		found := l.scorer.Find(c.streams[i])
		findings[i] = found
		ranks[i] = l.scorer.Rank(&found)
	}
	slices.SortStableFunc(holders, func(a, b int) int { return cmp.Compare(ranks[b], ranks[a]) })
	for _, i := range holders[:min(len(holders), candidates)] {
		if !slices.ContainsFunc(l.items, func(better *index.Item) bool { return better.Family == c.items[i].Family }) {
			l.items = append(l.items, &c.items[i])
			l.findings = append(l.findings, findings[i])
		}
	}
	p.lookups[key] = l
	return l
}

// countPromptWords gives, for each stem and project, the share of prompts that hold it.
func countPromptWords(projects []*project) map[string]map[string]float64 {
	shares := map[string]map[string]float64{}
	var scanner words.Scanner
	for _, p := range projects {
		turns := slices.Concat(p.Conversations...)
		for _, t := range turns {
			stems := map[string]bool{}
			scanner.Scan(query.New(t.Prompt).Text, func(t words.Token) {
				// Only single words may leave the data: no paths, identifiers or pairs.
				if t.Kind == words.Word || t.Kind == words.Part && !strings.ContainsAny(t.Text, "._-") {
					stems[t.Stem] = true
				}
			})
			for stem := range stems {
				if shares[stem] == nil {
					shares[stem] = map[string]float64{}
				}
				shares[stem][p.Name] += 1 / float64(len(turns))
			}
		}
	}
	return shares
}

// promptWords averages the shares over the projects but one. A word must occur in
// six projects, and the two that use it most do not count, since there it is
// probably the subject.
func promptWords(shares map[string]map[string]float64, leftOut string) []score.PromptWord {
	const leastProjects, dropped, leastFreq = 6, 2, 5
	projects := map[string]bool{}
	for _, byProject := range shares {
		for name := range byProject {
			projects[name] = true
		}
	}
	delete(projects, leftOut)
	var table []score.PromptWord
	for _, stem := range slices.Sorted(maps.Keys(shares)) {
		byProject := maps.Clone(shares[stem])
		delete(byProject, leftOut)
		if len(byProject) < leastProjects {
			continue
		}
		sum := 0.0
		for _, share := range slices.Sorted(maps.Values(byProject))[:len(byProject)-dropped] {
			sum += share
		}
		if freq := math.Round(10_000 * sum / float64(len(projects)-dropped)); freq >= leastFreq {
			table = append(table, score.PromptWord{Stem: stem, Freq: uint16(freq)})
		}
	}
	return table
}
