package markdown

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestAPagePastALimitIsSkipped(t *testing.T) {
	for _, c := range []struct {
		page  func(n int) string
		limit int
		want  error
	}{
		{func(n int) string { return "---\na: " + strings.Repeat("x ", n)[:n-len("a: \n")] + "\n---\n" }, MaxFront, errFront},
		{func(n int) string { return "---\na: " + strings.Repeat("[", n) + strings.Repeat("]", n) + "\n---\n" }, MaxNesting, errNesting},
		{func(n int) string { return "+++\n" + strings.Repeat("a.", n-1) + "a = 1\n+++\n" }, MaxNesting, errNesting},
		{func(n int) string {
			return "---\na: &a " + strings.Repeat("word ", 2000) + "\ntags: [" + strings.Repeat("*a,", n) + "]\n---\n"
		}, 5, errFront},
		{func(n int) string { return strings.Repeat("# a\n", n) }, MaxHeadings, errHeadings},
		{func(n int) string { return strings.Repeat("http://a.b\n", n) }, MaxLinks, errLinks},
	} {
		if n := Parse("a.md", []byte(c.page(c.limit))); n.Skipped != nil {
			t.Errorf("at the limit: %v", n.Skipped)
		}
		if n := Parse("a.md", []byte(c.page(c.limit+1))); !errors.Is(n.Skipped, c.want) || n.Title != "a" || n.Sections != nil {
			t.Errorf("got %v, want %v", n.Skipped, c.want)
		}
	}
	if err := Parse("a.md", []byte(numbered("%d ", 2*MaxTerms))).Skipped; !errors.Is(err, errTerms) {
		t.Errorf("many terms: %v", err)
	}
	if err := Parse("a.md", []byte("---\n"+strings.Repeat("Prose between two rules: fine.\n", 20_000)+"---\n")).Skipped; err != nil {
		t.Errorf("long prose: %v", err)
	}
}

// costlyPages repeat a piece between a start and an end.
var costlyPages = []struct{ name, start, piece, end string }{
	{"aliases.md", "---\nx: &a " + strings.Repeat("word ", 100) + "\ntags: [", "*a,", "]\n---\n"},
	{"children.md", "---\n" + strings.Repeat("k", 3000) + ":\n", " a: b: c\n", "---\n"},
	{"blocks.md", "", "---\na: b\n---\n", ""},
	{"toml.md", "+++\n", "[[a]]\n", "+++\n"},
	{"attributes.md", "# a ", "{a=", ""},
	{"brackets.md", "# a {a=", "[", ""},
	{"lines.md", "", "a\n", ""},
	{"headings.md", "", "# *a*" + strings.Repeat(" b", 120) + "\n", ""},
	{"marks.md", "", "# " + strings.Repeat("[a](*", 32) + strings.Repeat("(", 800) + "\n", ""},
	{"html.md", "", "<h1>\n", ""},
	{"empty-html.md", "", "<h1></h1>\n", ""},
	{"empty-headings.md", "", "# <a/>\n", ""},
	{"svg.md", "", "<svg\n", ""},
	{"comments.md", "", "%% a:b\n", ""},
	{"fences.md", "", "- ```\n", ""},
	{"uris.md", "", "(data:", ""},
	{"statuses.md", "Status: superseded\n", "status\n", ""},
	{"references.adoc", ":a: " + strings.Repeat("x ", 50) + "\n", "\n== " + strings.Repeat("{a}", 300) + "\n", ""},
	{"empty.adoc", "= a\n", "= [[a]]\n", ""},
	{"fields.rst", "", ":a: b\n", ""},
	{"roles.rst", "", strings.Repeat(":a:`", 200) + "\n====\n", ""},
}

func costlyPage(i, size int) []byte {
	p := costlyPages[i]
	return []byte(p.start + strings.Repeat(p.piece, size/len(p.piece)) + p.end)
}

// Allocated bytes do not depend on the machine's load, as time does.
func TestTenTimesTheSizeAllocatesAboutTenTimesAsMuch(t *testing.T) {
	allocated := func(name string, page []byte) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		Parse(name, page)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for i, p := range costlyPages {
		small := allocated(p.name, costlyPage(i, 6000))
		large := allocated(p.name, costlyPage(i, 60_000))
		if large > 20*small {
			t.Errorf("%s: %d bytes, then %d", p.name, small, large)
		}
	}
}

func BenchmarkCostlyPages(b *testing.B) {
	for i, p := range costlyPages {
		for _, size := range []int{MaxFile / 10, MaxFile} {
			b.Run(fmt.Sprint(p.name, "/", size>>10, "KiB"), func(b *testing.B) {
				page := costlyPage(i, size)
				b.ReportAllocs()
				for b.Loop() {
					Parse(p.name, page)
				}
			})
		}
	}
}

var extensions = []string{".md", ".excalidraw.md", ".adoc", ".rst", ".txt"}

// checkNote holds for any input: lines keep their numbers, and each section is at its line.
func checkNote(t interface{ Errorf(string, ...any) }, path string, data []byte) {
	n := Parse(path, data)
	if n.Skipped != nil {
		return
	}
	if n.Title == "" || !utf8.ValidString(n.Text) || strings.Count(n.Text, "\n") != strings.Count(Decode(data), "\n") {
		t.Errorf("%s: title %q, text %q", path, n.Title, n.Text)
	}
	for _, s := range n.Sections {
		first := s.Line
		if s.Heading != "" {
			first++
		}
		lines := strings.SplitAfterN(n.Text+"\n", "\n", first)
		sharesItsLine := s.Heading != "" && strings.Contains(lines[max(0, first-2)], "<")
		if !strings.HasPrefix(lines[len(lines)-1], s.Text) && !sharesItsLine {
			t.Errorf("%s: %+v is not at its line", path, s)
		}
	}
	for _, h := range n.Headings {
		if part, ok := n.PartAt(h.Line); !ok || part == "" {
			t.Errorf("%s: no part at %+v", path, h)
		}
	}
}

func TestAnyMixOfMarkupKeepsItsLines(t *testing.T) {
	pieces := strings.Split("\n|\n|\n\n| |\t|a|é|# |= |- |---|+++|====|~~~|```|<h1>|</h1>|<!--|-->|<svg|</svg>|%%|a: |:a: |a:: |{|}|[|]|Status|superseded by |data:a/b,|\xff", "|")
	testkit.Property(t, func(t *rapid.T) {
		page := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
		for _, ext := range extensions {
			checkNote(t, "a"+ext, []byte(page))
		}
	})
}

func FuzzReaders(f *testing.F) {
	for _, p := range pages {
		f.Add([]byte(p.content))
	}
	for _, seed := range []string{sample, "a\n=\nb\n-\n", "---\na: &x [*x]\n---\n#\n# c\n", "\xff\xfe#\x00", "Status: superseded by [a](b.md)"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, ext := range extensions {
			checkNote(t, "a"+ext, data)
		}
	})
}
