package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/engine/text"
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
func (b Block) recall(crumbs []crumb.Crumb) []string {
	var seen []text.Link
	notes := map[string][]crumb.Crumb{}
	for _, c := range crumbs {
		if c.Link != "" {
			notes[c.Link] = append(notes[c.Link], c)
		}
	}
	for _, link := range b.Links {
		same := func(l text.Link) bool { return l.Canonical == link.Canonical }
		if notes[link.Canonical] != nil && !slices.ContainsFunc(seen, same) {
			seen = append(seen, link)
		}
	}
	for count, most := min(len(seen), 8), recallNotes; count > 0; {
		var lines []string
		for _, link := range seen[:count] {
			lines = append(lines, b.recallLine(link, notes[link.Canonical], most))
		}
		switch {
		case len(strings.Join(lines, "\n")) <= recallBytes:
			return lines
		case most > 1:
			most--
		case count > 1:
			count--
		default:
			return []string{fmt.Sprintf("%s`%s seen URL`", recallOpening, b.Host)}
		}
	}
	return nil
}

func (b Block) recallLine(link text.Link, notes []crumb.Crumb, most int) string {
	// Each person gets a place before anyone gets a second.
	var firsts, others []string
	authors := map[string]bool{}
	for _, c := range notes {
		by := escapeText(c.Author, 40)
		if by != "" {
			by = "seen by " + by
		}
		place := Place(c, b.Project)
		if place == "" {
			place = `"` + escapeText(c.Title, maxTitle) + `"`
		}
		place += parens(by, Date(c))
		if authors[by] {
			others = append(others, place)
		} else {
			firsts = append(firsts, place)
			authors[by] = true
		}
	}
	line := recallOpening + strings.Join(slices.Concat(firsts, others)[:min(most, len(notes))], ", ")
	if len(notes) > most {
		line += fmt.Sprintf(" and %d more", len(notes)-most)
	}
	if len(b.Links) > 1 {
		line += " [" + escapeText(link.Canonical, 70) + "]"
	}
	return line
}
