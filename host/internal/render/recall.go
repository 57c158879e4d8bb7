package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const (
	recallOpening = "recall: you have prior notes on this link, see "
	// recallBytes is the recall lines' share of a block. With a held question
	// they still fit its budget in any script.
	recallBytes = 560
	recallNotes = 3
)

// recall gives one line for each link that was seen before. If they are too
// long, each names fewer notes, and then the last links go.
func (b Block) recall(crumbs pick.List) []string {
	var seen []*pb.Link
	notes := map[string]pick.List{}
	for _, c := range crumbs {
		if c.GetLink() != "" {
			notes[c.GetLink()] = append(notes[c.GetLink()], c)
		}
	}
	for _, link := range b.Links {
		same := func(l *pb.Link) bool { return l.GetCanonical() == link.GetCanonical() }
		if notes[link.GetCanonical()] != nil && !slices.ContainsFunc(seen, same) {
			seen = append(seen, link)
		}
	}
	for count, most := min(len(seen), 8), recallNotes; count > 0; {
		var lines []string
		for _, link := range seen[:count] {
			lines = append(lines, b.recallLine(link, notes[link.GetCanonical()], most))
		}
		switch {
		case len(strings.Join(lines, "\n")) <= recallBytes:
			return lines
		case most > 1:
			most--
		case count > 1:
			count--
		default:
			return []string{fmt.Sprintf("%s`%s seen URL`", recallOpening, fanout.HostCommand())}
		}
	}
	return nil
}

func (b Block) recallLine(link *pb.Link, notes pick.List, most int) string {
	// Each person gets a place before anyone gets a second.
	var firsts, others []string
	authors := map[string]bool{}
	for _, c := range notes {
		by := plain(c.GetAuthor(), 40)
		if by != "" {
			by = "seen by " + by
		}
		place := Place(c, b.Project)
		if place == "" {
			place = `"` + plain(c.GetTitle(), maxTitle) + `"`
		}
		if place += aside(by, Date(c)); authors[by] {
			others = append(others, place)
		} else {
			firsts, authors[by] = append(firsts, place), true
		}
	}
	line := recallOpening + strings.Join(slices.Concat(firsts, others)[:min(most, len(notes))], ", ")
	if len(notes) > most {
		line += fmt.Sprintf(" and %d more", len(notes)-most)
	}
	if len(b.Links) > 1 {
		line += " [" + plain(link.GetCanonical(), 70) + "]"
	}
	return line
}
