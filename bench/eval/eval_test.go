package main

import (
	"io"
	"slices"
	"testing"
)

func TestMeasures(t *testing.T) {
	var m measures
	related := prompt{Relevant: []string{"a", "b"}}
	m.add(related, []string{"x", "b", "a"})
	m.add(related, nil)
	m.add(prompt{}, []string{"x"})
	m.add(prompt{hard: true}, nil)
	got := []float64{m.hit.value(), m.mrr.value(), m.noise.value(), m.hardNoise.value()}
	if want := []float64{0.5, 0.25, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneNoisySetMissesTheTarget(t *testing.T) {
	good := result{hook: measures{hit: mean{1, 1}, mrr: mean{1, 1}, noise: mean{1, 10}}}
	noisy, hard := good, good
	noisy.hook.noise, hard.hook.hardNoise = mean{11, 100}, mean{11, 100}
	met := func(other result) bool { return printTargets(io.Discard, []result{good, other}) }
	if !met(good) || met(noisy) || met(hard) {
		t.Error("the verdicts are wrong")
	}
}
