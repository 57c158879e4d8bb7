package text

// Score says how well an item with this title and body answers the terms, from
// 0 to 1. From 0.5 an item is worth showing by itself.
func Score(terms []Term, title string, body ...string) float64 {
	has := map[string]bool{}
	for _, s := range append([]string{title}, body...) {
		for _, t := range Terms(s) {
			has[t.Stem] = true
		}
	}
	var found, all float64
	for _, t := range terms {
		all += t.Weight
		if has[t.Stem] {
			found += t.Weight
		}
	}
	if found == 0 {
		return 0
	}
	return found / all
}
