package publish

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/teamdb/store"

	"github.com/brainspike/brainspike/internal/testkit"
)

var saved = time.Date(2026, 5, 6, 12, 0, 0, 0, time.Local)

func TestPointer(t *testing.T) {
	const note = "---\ntags: [airships]\n---\n# Zeppelin mooring\n\nThe mast sways. Gusts bend the mast at https://example.com/a?utm_source=x\n" +
		"so we add ballast, cables, anchors, winches and pulleys, says hunter2.\n"
	got, err := new(reader).pointer("log/2026-03-14 trip.md", []byte(note), saved)
	want := store.Pointer{
		Path: "log/2026-03-14 trip.md", Title: "Zeppelin mooring", Date: time.Date(2026, 3, 14, 0, 0, 0, 0, time.UTC),
		Words: []string{"airships", "bend", "gusts", "mast", "sways"}, Links: []string{"https://example.com/a"}, Lines: []int32{6},
	}
	got.TitleStems, got.WordStems = nil, nil
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if got, _ := (&reader{vault: true}).pointer("Trip.md", []byte(note), saved); got.Title != "Trip" || got.Date.Day() != 6 {
		t.Errorf("in a vault: %+v", got)
	}
}

func TestAClippingGivesOnlyItsPage(t *testing.T) {
	p, _ := new(reader).pointer("Clippings/a.md", []byte("---\nsource: https://example.com/a\n---\nSee https://example.com/b\n"), saved)
	if !slices.Equal(p.Links, []string{"https://example.com/a"}) {
		t.Errorf("got %q", p.Links)
	}
}

func TestPrivate(t *testing.T) {
	for note, want := range map[string]bool{
		"---\nprivate: true\n---\n":                       true,
		"---\n'Private': \"Yes\" # mine\n---\n":           true,
		"---\ntitle: a: b: [\nprivate: true\n---\n":       true,
		"---\n{\"private\": true}\n---\n":                 true,
		"+++\nprivate = true\n+++\n":                      true,
		"---\nprivate: true\nnever closed":                true,
		"# Diary\n\n---\nprivate: true\n---\n":            true,
		"private:: true\n\nLogseq's way":                  true,
		"---\nprivate: false\n---\n":                      false,
		"# Manual\n\nSet private: true to hide a note.\n": false,
	} {
		if _, err := new(reader).pointer("a.md", []byte(note), saved); errors.Is(err, errPrivate) != want {
			t.Errorf("%q: got %v, want private to be %v", note, err, want)
		}
	}
}

func TestDigestCoversStems(t *testing.T) {
	if slices.Equal(store.Pointer{WordStems: []string{"moor"}}.Digest(), store.Pointer{WordStems: []string{"mooring"}}.Digest()) {
		t.Error("a push would not mend the stems of an older release")
	}
}

func TestTermsCannotRebuildANote(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		body := rapid.SliceOfN(rapid.StringMatching(`z[bcd]{3}`), 0, 80).Draw(t, "body")
		p, err := new(reader).pointer("a.md", []byte(strings.Join(body, " ")), saved)
		distinct := len(slices.Compact(slices.Sorted(slices.Values(body))))
		if err != nil || len(p.Words) > min(maxWords, distinct/2) || !slices.IsSorted(p.Words) || !slices.IsSorted(p.WordStems) {
			t.Fatalf("%v: %q", err, p.Words)
		}
	})
}

// One pointer that the server refused would fail its whole folder.
func FuzzPointerFitsTheSchema(f *testing.F) {
	f.Add("---\ntitle: \"a\\0b\"\ndate: 0000-01-01\n---\n")
	f.Add("# " + strings.Repeat("fooBar-baz_qux ", 60))
	f.Add("# " + strings.Repeat("東京地震", 80) + "\nhttps://example.com/" + strings.Repeat("東", 900))
	f.Fuzz(func(t *testing.T, note string) {
		p, err := new(reader).pointer("a.md", []byte(strings.ToValidUTF8(note, "?")), saved)
		all := strings.Join(slices.Concat([]string{p.Title}, p.Words, p.Links), " ")
		if err == nil && (utf8.RuneCountInString(p.Title) > store.MaxTitle || len(p.TitleStems)+len(p.WordStems) > 400 ||
			len(p.Links) != len(p.Lines) || p.Date.Year() < 1 || !utf8.ValidString(all) || strings.Contains(all, "\x00")) {
			t.Fatalf("%+v", p)
		}
	})
}

func TestLinksAreMaskedAsInAPrompt(t *testing.T) {
	p, _ := new(reader).pointer("a.md", []byte("# Plans\n\nhttps://example.com/a?id=7&passphrase=Zebrahorse42\n"), saved)
	if !slices.Equal(p.Links, []string{redact.Link("https://example.com/a?id=7")}) || !slices.Equal(p.Lines, []int32{3}) {
		t.Errorf("got %q at %d", p.Links, p.Lines)
	}
}
