package fanout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/query"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

func TestHowLongADetectionHolds(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "layer")
	asked := time.Now()
	for name, c := range map[string]struct {
		layer *pb.Layer
		holds time.Duration
	}{
		"with nothing to go by": {&pb.Layer{}, 0},
		"with a time to live":   {&pb.Layer{TtlSeconds: 60}, time.Minute},
		"with a very long one":  {&pb.Layer{TtlSeconds: 1 << 30}, maxAge},
		"with a watched path":   {&pb.Layer{Watch: []string{missing}}, maxAge},
		"with too many paths":   {&pb.Layer{Watch: slices.Repeat([]string{missing}, maxWatch+1)}, 0},
	} {
		d := detection{Fingerprint: "same", Layer: c.layer}
		d.setExpiry(asked)
		if c.holds > 0 && !d.fresh("same", asked.Add(c.holds-time.Second)) || d.fresh("same", asked.Add(c.holds)) || d.fresh("other", asked) {
			t.Errorf("%s it expires at %v, want after %v", name, d.Expires.Sub(asked), c.holds)
		}
	}
	d := detection{Layer: &pb.Layer{Watch: []string{missing}}}
	d.setExpiry(asked)
	if err := os.Mkdir(missing, 0o700); err != nil || d.fresh("", asked) {
		t.Errorf("it holds after a watched path appeared (%v)", err)
	}
}

func TestAProbeOfTheFirstReleaseGetsItsOwnStems(t *testing.T) {
	request := Request{Query: query.New("quokka ADR-0007 in C++")}
	for rules, want := range map[uint32]string{0: "quokka adr0007 adr 0007", 1: "quokka adr7 adr 7 c++"} {
		var stems []string
		for _, term := range (&Session{Config: config.Parse(nil)}).toWire(request, "", &pb.Scope{}, &pb.About{StemRules: rules}).GetTerms() {
			stems = append(stems, term.GetStem())
		}
		if got := strings.Join(stems, " "); got != want {
			t.Errorf("rules %d: got %q, want %q", rules, got, want)
		}
	}
}
