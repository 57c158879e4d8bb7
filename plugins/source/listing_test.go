package source

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brainspike/brainspike/sdk/index"
)

func parse(output string) ([]index.Entry, error) {
	var l listing
	if err := l.read(strings.NewReader(output)); err != nil {
		return nil, err
	}
	return l.result()
}

func TestSpellingsOfOneListing(t *testing.T) {
	want := []index.Entry{{Key: "9", Title: "Cap retries", Line: 3, Labels: []string{"bug"}}, {Key: "b", Title: "B", Summary: "Why"}}
	const first, second = `{"key": "9", "title": "Cap retries", "line": 3, "labels": ["bug"]}`, `{"key": "b", "title": "B", "summary": "Why"}`
	for _, output := range []string{
		first + "\n" + second,
		"\uFEFF" + first + "\r\n \r\n\r\n\uFEFF" + second + "\r\n",
		first + "\r" + second + "\r",
		`{"key": "9", "title": "Cap retries", "line": 3, "labels": ["\u001b[31mbug\u001b[0m"], "author": "\u001b[m"}` + "\n" + second,
		`{"Key": 9, "TITLE": " Cap\r\n retries", "line": "3", "labels": "bug", "later": {}}` + "\n" + second,
		`{"key": 9, "title": "Cap retries", "line": 3.0, "labels": ["bug", null], "time": null, "body": null}` + "\n" + second,
	} {
		got, err := parse(output)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", output, err, diff)
		}
	}
}

func TestABadLineIsNamedAndCostsOnlyItself(t *testing.T) {
	for line, want := range map[string]struct {
		fault string
		kept  int
	}{
		`Fetching...`:                           {"not a JSON object", 1},
		`[{"key": "x", "title": "X"}]`:          {"not a JSON object", 1},
		`{`:                                     {"whole on one line", 1},
		`{"key": "x", "title": "X"`:             {"not valid JSON", 1},
		`{"title": "X"}`:                        {`"key" is missing`, 1},
		`{"key": "x", "title": " "}`:            {`"title" is missing`, 1},
		`{"key": "x", "title": ["X"]}`:          {`"title" must be a string`, 1},
		`{"key": "x\ny", "title": "X"}`:         {"must be one line", 1},
		`{"key": "a", "title": "X"}`:            {"is that of line 1", 1},
		`{"key": 1, "title": "X", "line": -1}`:  {"whole number", 2},
		`{"key": 1, "title": "X", "time": "?"}`: {"write it as", 2},
		`{"key": 1, "title": "X", "body": "` + strings.Repeat("x", maxBody) + `"}`: {"over 4 MiB", 1},
	} {
		got, err := parse(`{"key": "a", "title": "A"}` + "\r\n\r\n" + line)
		if message := fmt.Sprint(err); len(got) != want.kept || !strings.HasPrefix(message, "line 3 ") || !strings.Contains(message, want.fault) {
			t.Errorf("%.60s: %d entries and %v; want %v", line, len(got), err, want)
		}
	}
}

func TestManyBadLinesAreCounted(t *testing.T) {
	_, err := parse(`{"key": "a", "title": "A"}` + strings.Repeat("\n?", 100))
	if !strings.HasSuffix(fmt.Sprint(err), "95 more lines of `list` are bad") {
		t.Errorf("got %v", err)
	}
	if _, err := parse(strings.Repeat("?\n", maxItems+1)); !strings.Contains(fmt.Sprint(err), "printed over 200000 items") {
		t.Errorf("got %v", err)
	}
}

func TestTimes(t *testing.T) {
	utc := time.Date(2026, 3, 14, 10, 0, 0, 0, time.UTC)
	for want, spellings := range map[time.Time][]string{
		utc: {
			"2026-03-14T10:00:00Z", "2026-03-14t10:00:00z", "2026-03-14T12:00:00.000+02:00", "2026-03-14T12:00:00.000+0200", "2026-03-14 10:00:00+00",
			"2026-03-14 05:00:00 -0500", "2026-03-14 10:00:00 UTC", "2026-03-14 10:00:00 +0000 UTC", "2026-03-14T10:00Z", "20260314T100000Z",
			"Sat, 14 Mar 2026 10:00:00 GMT", "Sat, 14 Mar 2026 11:00:00 +0100", "Sat Mar 14 11:00:00 2026 +0100", "Sat Mar 14 10:00:00 UTC 2026",
			"2026-03-14 02:00 PST", "Sat Mar 14 06:00:00 EDT 2026", "2026-03-14 12:00 GMT+2", "2026-03-14 15:30:00 +0530 IST", "2026-03-14 10:00:00 +0000 WET",
			"2026-03-14 02:00:00 -0800 PST", "2026-03-14 13:00 +03", "Sat Mar 14 13:00:00 +03 2026",
			"1773482400", "1773482400.25", "1773482400000", "1.7734824e9", "1773482400000000000",
		},
		time.Date(2026, 3, 14, 10, 0, 0, 0, time.Local): {"2026-03-14T10:00:00", "2026-03-14 10:00", "3/14/2026 10:00 am", "20260314100000"},
		utc.Truncate(24 * time.Hour): {
			"2026-03-14", "2026/3/14", "20260314", "March 14, 2026", "14 Mar 2026", "14-Mar-2026", "14.03.2026", "14/03/2026", "03/14/2026", "2026年3月14日",
		},
		{}: {"", "0"},
	} {
		for _, spelling := range spellings {
			if got, err := parseTime(spelling); err != nil || !got.Equal(want) {
				t.Errorf("%q: got %v, %v; want %v", spelling, got, err, want)
			}
		}
	}
	for spelling, want := range map[string]string{"03/04/2026": "two readings", "2026-02-30": "write it as", "2026": "write it as", "NaN": "write it as", "2026-03-04 23:30 XYZT": "give its offset"} {
		if _, err := parseTime(spelling); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v; want %q", spelling, err, want)
		}
	}
}

// Whatever a line holds, the item on the next one is read whole.
func FuzzListing(f *testing.F) {
	f.Add(`{"key": 1, "title": "A", "time": "3/14/2026 10:00", "labels": []}`, "naïve \u2028 text\r\n")
	f.Add(`{"key": null, "labels": {}}`, `"\`)
	f.Fuzz(func(t *testing.T, line, body string) {
		body = strings.ToValidUTF8(body, "")
		last, _ := json.Marshal(map[string]string{"key": "after " + fmt.Sprintf("%x", len(line)) + " bytes", "title": "Last", "body": body})
		entries, _ := parse(line + "\n" + string(last))
		if len(entries) == 0 || entries[len(entries)-1].Body != body {
			t.Errorf("got %+v", entries)
		}
	})
}
