package sdk

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestByHand(t *testing.T) {
	pending := 2
	probe := Probe{
		Name: "tickets", Description: "open tickets",
		Detect: func(_ context.Context, s Scope) (Layer, error) {
			var settings struct{ Gone bool }
			err := s.Decode(&settings)
			return Layer{Present: !settings.Gone, Reason: "no tracker"}, err
		},
		TestQuery: func(context.Context, Check) (Health, error) {
			pending = max(0, pending-1)
			return Health{Pending: pending}, nil
		},
		Query: func(_ context.Context, q Query) (res Result, err error) {
			if q.Text == "fail" || pending > 0 {
				return res, errors.New("tracker is down")
			}
			res.Add(Crumb{Title: "Webhook retries\x1b", Location: "T-1", Line: 4}, q.Score("Webhook retries"))
			return res, nil
		},
	}
	for _, tc := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"webhook retries", 0, `"Webhook retries\x1b"` + "\n     key: \"T-1\"\n     at: \"T-1:4\"", ""},
		{"", 0, "tickets is a brainspike probe: open tickets", ""},
		{"--help", 0, "-settings", ""},
		{"quokka", 0, "0 found", ""},
		{"fail", 1, "", "tickets: tracker is down"},
		{`--settings {"gone":true} x`, 1, "", "absent here: no tracker"},
		{`--settings {"gone":1} x`, 1, "", "must be of type bool"},
		{"--settings gone x", 1, "", "must be a JSON object"},
		{"--mode literal x", 1, "", "does not answer that --mode"},
		{"--nope", 2, "", "see --help"},
	} {
		var stdout, stderr strings.Builder
		status := byHand(probe, strings.Fields(tc.args), &stdout, &stderr)
		if status != tc.status || !strings.Contains(stdout.String(), tc.stdout) || !strings.Contains(stderr.String(), tc.stderr) {
			t.Errorf("%q: status %d\nstdout: %s\nstderr: %s", tc.args, status, &stdout, &stderr)
		}
	}
}
