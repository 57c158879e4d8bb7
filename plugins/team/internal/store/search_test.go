package store

import (
	"testing"

	"github.com/brainspike/brainspike/sdk/text"
)

func TestHolding(t *testing.T) {
	terms := []text.Term{{Stem: "a", Weight: 1}, {Stem: `b'\`, Weight: 0.6}, {Stem: "c", Weight: 0.4}}
	for need, want := range map[float64]string{
		0.4: `'a' | 'b''\\' | 'c'`,
		1:   `'a' | 'b''\\' & ('c')`,
		1.3: `'a' & ('b''\\' | 'c')`,
		2:   `'a' & ('b''\\' & ('c'))`,
	} {
		if got := holding(terms, need, ""); got != want {
			t.Errorf("need %v: got %s, want %s", need, got, want)
		}
	}
}
