//go:build fit

package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/toolwords"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
	repo "github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/internal/testkit/dataset"
)

// probeLimit is how many crumbs the hook asks of a probe.
const probeLimit = 8

// simulation is a dataset.System that runs the hook's own query, score and pick code
// in memory, with any parameters.
type simulation struct {
	*project
	params *score.Params
	// cut is pick.Turn.Cut.
	cut float64
	// Each of these adds a part that most replays do not need.
	withNotes, withSearches, withMap bool
	// observe, if set, is told of each prompt before its crumbs are chosen.
	observe func(t dataset.Turn, l *lookup, turn pick.Turn, m pick.Memory)

	memory   pick.Memory
	previous []text.Term
	mapped   map[string]bool
}

func (s *simulation) replay() dataset.Figures {
	if s.withMap {
		s.mapped = s.drawMap()
	}
	figures, _ := dataset.Replay(s.Set, s) // a simulation never fails
	return figures
}

func (s *simulation) Start() (map[string]bool, error) {
	s.memory = pick.Memory{}
	s.previous = nil
	return s.mapped, nil
}

func (s *simulation) Prompt(t dataset.Turn) ([]string, string, error) {
	q := s.read(t.Prompt).Following(s.previous)
	if len(q.Terms) == 0 {
		return nil, "", nil
	}
	s.previous = q.Borrowable()
	turn := s.turn(pick.Prompt, q.Text)
	if s.observe != nil {
		s.observe(t, s.lookUp(s.corpus, q.Terms), turn, s.memory)
	}
	return s.answer(q.Terms, turn), "", nil
}

func (s *simulation) Search(tool string, input json.RawMessage) ([]string, error) {
	if !s.withSearches {
		return nil, nil
	}
	e := client.Event{Client: client.Claude, Kind: client.Tool, ToolName: tool, ToolInput: input}
	return s.answer(s.read(toolwords.Of(e.Search())).Terms, s.turn(pick.Grep, e.InputText())), nil
}

func (s *simulation) read(text string) query.Query {
	q, known := s.queries[text]
	if !known {
		q = query.New(text)
		s.queries[text] = q
	}
	return q
}

func (s *simulation) turn(kind pick.Kind, text string) pick.Turn {
	return pick.Turn{Kind: kind, Text: text, Root: root, InProject: true, Cut: s.cut, Params: s.params}
}

func (s *simulation) answer(terms []text.Term, turn pick.Turn) (paths []string) {
	answers := []crumb.Answer{s.probe("docs", s.corpus, terms)}
	if s.withNotes {
		answers = append(answers, s.probe(dataset.FromNotes, s.notes, terms))
		answers[1].Personal = true
	}
	chosen := pick.Choose(pick.Gather(answers, nil, nil), turn, s.memory)
	shown := chosen.Kept()
	s.memory = s.memory.After(turn, chosen, shown)
	for _, c := range shown {
		if c.Probe == dataset.FromNotes {
			paths = append(paths, dataset.FromNotes)
		} else {
			paths = append(paths, pagePath(c.Location))
		}
	}
	return paths
}

func pagePath(location string) string { return strings.TrimPrefix(location, root+"/") }

// probe answers as a probe with an index would.
func (s *simulation) probe(name string, c *corpus, terms []text.Term) crumb.Answer {
	a := crumb.Answer{Probe: name, State: crumb.Answered}
	l := s.lookUp(c, terms)
	if len(l.items) == 0 {
		return a
	}
	l.scorer.Use(s.params)
	matches, verdict := l.scorer.Score(l.findings)
	a.Margin = &verdict.Margin
	for i, item := range l.items {
		a.Crumbs = append(a.Crumbs, crumb.Crumb{
			Probe: name, Key: item.Key, Location: item.Key, Section: strconv.Itoa(max(1, l.findings[i].Section)), Score: &matches[i].Score,
		})
	}
	slices.SortStableFunc(a.Crumbs, func(a, b crumb.Crumb) int { return cmp.Compare(*b.Score, *a.Score) })
	a.Crumbs = a.Crumbs[:min(len(a.Crumbs), probeLimit)]
	return a
}

// pages describes each page as the briefing would, after the last commits.
func (p *project) pages(params *score.Params) map[string]score.Page {
	var subjects string
	for _, c := range slices.Backward(p.Commits[max(0, len(p.Commits)-4):]) {
		subjects += c.Subject + "\n"
	}
	l := p.lookUp(p.corpus, query.New(subjects).Terms)
	l.scorer.Use(params)
	matches := map[string]float64{}
	for i, item := range l.items {
		matches[item.Key] = l.scorer.ScoreAlone(&l.findings[i])
	}
	sizes := map[string]int{}
	for i, item := range p.items {
		sizes[item.Key] = len(p.streams[i])
	}
	return score.DescribePages(root, sizes, matches)
}

func (s *simulation) drawMap() map[string]bool {
	described := s.pages(s.params)
	var pages []crumb.Page
	for _, path := range slices.Sorted(maps.Keys(described)) {
		pages = append(pages, crumb.Page{Location: path, Chance: s.params.PageChance(described[path])})
	}
	block, _ := render.Map(pages, repo.Project{Cwd: root, Root: root}, config.Parse(nil).MapBytes)
	return dataset.MappedPages(block)
}

// replayEach replays some projects, each in a goroutine.
func replayEach(projects []*project, setUp func(*project) simulation) []dataset.Figures {
	each := make([]dataset.Figures, len(projects))
	var wg sync.WaitGroup
	for i, p := range projects {
		wg.Go(func() {
			s := setUp(p)
			s.project = p
			each[i] = s.replay()
		})
	}
	wg.Wait()
	return each
}

// replayAll sums up the figures of some projects as `make eval` does: conversations
// are pooled, and sets of single questions are averaged.
func replayAll(projects []*project, setUp func(*project) simulation) dataset.Figures {
	all := dataset.Figures{}
	for i, figures := range replayEach(projects, setUp) {
		if projects[i].kind == clean {
			all.Average(figures)
		} else {
			all.Pool(figures)
		}
	}
	return all
}
