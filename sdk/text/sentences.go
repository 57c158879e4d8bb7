package text

import "strings"

type sentence struct {
	text   string
	pasted bool
}

func sentences(s string) []sentence {
	var out []sentence
	for line := range strings.Lines(s) {
		out = append(out, sentence{text: line})
	}
	return out
}

type emphasizer struct{ opened bool }

func (e *emphasizer) next(s sentence, telling bool) float64 {
	if e.opened || s.pasted {
		return 0.5
	}
	e.opened = telling
	return 1
}
