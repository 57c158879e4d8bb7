package hook

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/event"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/config"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const perLayer = 5

// findings is what the probes returned, before the conversation has its say.
type findings struct {
	config *config.Config
	block  render.Block
	crumbs pick.List
}

func (f *findings) gather(pool *fanout.Pool, req *pb.QueryRequest, answers []fanout.Answer, floor float64) {
	muted, _ := switches.LoadMuted() // doctor reports a damaged list
	f.crumbs = pick.Gather(req, answers, muted)
	f.crumbs.Abstain(floor)
	f.crumbs.Merge()
	f.config, f.block.Answers, f.block.Links, f.block.Unmatched = pool.Config, answers, req.GetLinks(), f.crumbs.Unmatched(answers)
}

// fit renders at most total crumbs that are new to the conversation, and marks them.
func (f findings) fit(block render.Block, s *conversation.State, total int) (event.Reply, pick.List) {
	crumbs := f.crumbs.Clone()
	crumbs.DropShown(s.Shown)
	crumbs.Fit(f.limit, func(l pick.List) bool { return l.Count() <= total && render.Fits(block.With(l)) })
	crumbs = crumbs.Kept()
	for _, c := range crumbs {
		s.Show(c.Marks()...)
	}
	return event.Reply{Context: block.With(crumbs)}, crumbs
}

func (f findings) limit(probe string) int {
	limit := perLayer
	if own := f.config.Probes[probe].Limit; own > 0 {
		limit = min(limit, own)
	}
	if all, err := strconv.Atoi(strings.TrimSpace(os.Getenv("MENTIS_MAX"))); err == nil && all >= 0 {
		limit = min(limit, all)
	}
	return limit
}

// standIn is what a prompt gets, once, when nothing matched or nothing worked.
func (f findings) standIn(block render.Block, s *conversation.State) []string {
	has := func(state fanout.State) bool {
		return slices.ContainsFunc(block.Answers, func(a fanout.Answer) bool { return a.State == state })
	}
	switch {
	case slices.ContainsFunc(f.crumbs, func(c *pick.Crumb) bool { return c.Matched }):
	case len(block.Unmatched) > 0 && !s.Told.Reminder:
		s.Told.Reminder = true
		return []string{block.Reminder()}
	case has(fanout.Failed) && !has(fanout.Answered) && !s.Told.Fallback:
		s.Told.Fallback = true
		return []string{render.Fallback()}
	}
	return nil
}
