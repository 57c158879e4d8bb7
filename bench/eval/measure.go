package main

import (
	"slices"
	"unicode/utf8"
)

// mean is a running average.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64) { m.sum, m.count = m.sum+x, m.count+1 }

func (m *mean) addIf(yes bool) {
	if m.count++; yes {
		m.sum++
	}
}

func (m mean) value() float64 { return m.sum / max(1, m.count) }

// measures are one method's figures on one set.
type measures struct{ hit, mrr, noise, hardNoise, tokens mean }

func (m *measures) add(p prompt, found []string) {
	rank := 1 + slices.IndexFunc(found, func(name string) bool { return slices.Contains(p.Relevant, name) })
	switch {
	case p.hard:
		m.hardNoise.addIf(len(found) > 0)
	case len(p.Relevant) == 0:
		m.noise.addIf(len(found) > 0)
	case rank == 0:
		m.hit.add(0)
		m.mrr.add(0)
	default:
		m.hit.add(1)
		m.mrr.add(1 / float64(rank))
	}
}

type result struct {
	set              string
	grep, bm25, hook measures
}

// add asks every prompt of s in all three ways.
func (r *result) add(u *user, s *set) error {
	if err := u.load(s.docs); err != nil {
		return err
	}
	plain, err := newBM25(s.docs)
	if err != nil {
		return err
	}
	defer plain.Close()
	keywords := grep(s.docs)
	for _, p := range s.prompts {
		r.grep.add(p, keywords(p.Prompt))
		found, err := plain.ask(p.Prompt)
		if err != nil {
			return err
		}
		r.bm25.add(p, found)
		found, block, err := u.ask(p.Prompt)
		if err != nil {
			return err
		}
		if r.hook.add(p, found); !p.hard {
			r.hook.tokens.add(tokens(block))
		}
	}
	return nil
}

// tokens is an estimate: one for three ASCII characters, and one for any other
// character.
func tokens(s string) (n float64) {
	for _, r := range s {
		if r < utf8.RuneSelf {
			n += 1.0 / 3
		} else {
			n++
		}
	}
	return n
}
