package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestWordsAreDistinct(t *testing.T) {
	words, _ := vocabulary()
	sorted := slices.Sorted(slices.Values(words))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			t.Errorf("%q stands twice", sorted[i])
		}
	}
}

func TestFrequencyFallsWithRank(t *testing.T) {
	s := New(1)
	text := " " + s.Text(s.Topic(), 200_000)
	first, tenth := strings.Count(text, " the "), strings.Count(text, " it ")
	if ratio := float64(first) / float64(tenth); ratio < 9 || ratio > 11 {
		t.Errorf("the commonest word is %.1f times as frequent as the tenth, want 10", ratio)
	}
}
