package score

import "math"

// reading is one idea of what a query asks: all of it, or one of its sentences.
// The second finds a subject that is buried in chat or in a pasted log.
type reading struct {
	terms          []int
	emphasis, mass float64
	// need is the evidence that chance seldom gives in this corpus, and plain
	// that of an item with each term once.
	need, plain float64
}

// minEmphasis leaves out the ordinary lines of a log.
const minEmphasis = 0.35

func (s *Scorer) read() {
	var all []int
	var sentences [][]int
	for i, t := range s.terms {
		if i == 0 || t.position/SentenceSpan != s.terms[i-1].position/SentenceSpan {
			sentences = append(sentences, nil)
		}
		all, sentences[len(sentences)-1] = append(all, i), append(sentences[len(sentences)-1], i)
	}
	whole := s.reading(all)
	s.readings = []reading{whole}
	for _, sentence := range sentences {
		if r := s.reading(sentence); len(sentences) > 1 && r.emphasis >= minEmphasis*whole.emphasis {
			// Each further reading is a further chance of a false match.
			doubt := P.Part
			if r.emphasis < 0.45*whole.emphasis {
				doubt = P.PartE
			}
			r.need, r.plain = r.need*doubt, r.plain*doubt
			s.readings = append(s.readings, r)
		}
	}
}

func (s *Scorer) reading(terms []int) reading {
	r := reading{terms: terms}
	var weight, meaning, count, unknown float64
	for _, i := range terms {
		t := s.terms[i]
		r.emphasis, r.mass = max(r.emphasis, t.emphasis), r.mass+t.mass
		weight, meaning, count = weight+t.weight, meaning+t.emphasis*t.prior, count+t.emphasis
		if t.unknown {
			unknown += t.mass * math.Pow(t.prior, P.UE)
		}
	}
	// A sentence is judged as if it were the whole prompt.
	scale := math.Pow(r.emphasis, 1.5)
	r.plain = P.Plain * weight
	r.need = scale * math.Exp(P.Base+
		P.Query*math.Log(weight/scale)+
		s.corpus.chance()+
		P.Unknown*unknown/meaning-
		P.Everyday*math.Log(meaning/count))
	return r
}

// chance grows with the text in which a query can match by accident. It levels
// off at a few thousand items, or a large layer would fall silent.
func (c Corpus) chance() float64 {
	if c.Items == 0 {
		return P.NoCorpus
	}
	n := float64(c.Items)
	return P.Size * math.Log((n+1)/(1+n/3000)*(c.Length/400+0.2))
}
