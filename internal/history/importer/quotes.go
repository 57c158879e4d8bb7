package importer

import (
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
)

// dropQuotes takes the words of conversations that have lost text out of the proposals for lessons.
func (im *Importer) dropQuotes(removed []string) {
	if len(removed) == 0 {
		return
	}
	store := lessons.Open(im.Project)
	proposals, _ := store.AllProposals() // a broken one cannot be edited
	for _, p := range proposals {
		kept := slices.DeleteFunc(slices.Clone(p.Quotes), func(q lessons.Quote) bool {
			id, _ := archive.ParseKey(strings.TrimPrefix(q.Key, "conversations:"))
			return slices.Contains(removed, id)
		})
		switch len(kept) {
		case len(p.Quotes):
		case 0: // a proposal must rest on the user's words
			debuglog.Dropped("remove a proposal", store.DeleteProposal(p))
		default:
			debuglog.Dropped("remove a proposal's quotes", store.EditProposal(p.ID, func(p *lessons.Proposal) { p.Quotes, p.Sources = kept, nil }))
		}
	}
}
