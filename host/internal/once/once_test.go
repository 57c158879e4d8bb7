package once

import (
	"testing"
	"time"
)

func TestOnce(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	if first, again, other := Claim("a"), Claim("a"), Claim("b"); !first || again || !other {
		t.Errorf("got %t, %t, %t", first, again, other)
	}
	start := time.Now()
	for _, step := range []struct {
		hours int
		want  bool
	}{{0, false}, {23, false}, {25, true}, {26, false}, {50, true}} {
		if got := Every("sweep", 24*time.Hour, start.Add(time.Duration(step.hours)*time.Hour)); got != step.want {
			t.Errorf("after %d hours: got %t", step.hours, got)
		}
	}
}
