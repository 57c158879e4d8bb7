package index

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

// Scores depend on every count that the index keeps, so equal answers show that
// no change left anything behind.
func TestAnyHistoryGivesTheAnswersOfAFreshBuild(t *testing.T) {
	vocabulary := strings.Fields("quokka wombat numbat bilby dingo")
	testkit.Property(t, func(rt *rapid.T) {
		var writes []func(*Writer) error
		l := newLayer(t, func(w *Writer) (err error) {
			for _, write := range writes {
				err = write(w)
			}
			writes = nil
			return err
		})
		model := map[string]Item{}
		for range rapid.IntRange(1, 12).Draw(rt, "steps") {
			source := rapid.SampledFrom([]string{"a", "b"}).Draw(rt, "source")
			item := note(source+rapid.SampledFrom([]string{"1", "2", "3"}).Draw(rt, "key"),
				strings.Join(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 6).Draw(rt, "body"), " "))
			forget := func() { maps.DeleteFunc(model, func(key string, _ Item) bool { return key[:1] == source }) }
			switch rapid.IntRange(0, 4).Draw(rt, "change") {
			case 0:
				forget()
				writes = append(writes, func(w *Writer) error { return w.Remove(source) })
			case 1:
				delete(model, item.Key)
				writes = append(writes, func(w *Writer) error { return w.Delete(source, item.Key) })
			case 2:
				forget()
				model[item.Key] = item
				writes = append(writes, func(w *Writer) error { return w.Replace(source, "stamp", item) })
			default:
				model[item.Key] = item
				writes = append(writes, func(w *Writer) error { return w.Add(source, "stamp", item) })
			}
			if rapid.Bool().Draw(rt, "commit") {
				settle(t, l)
			}
		}
		fresh := fixed(t, slices.Collect(maps.Values(model))...)
		for _, prompt := range append(vocabulary, "quokka wombat dingo") {
			if diff := cmp.Diff(ask(t, fresh, search(prompt), View{}), ask(t, l, search(prompt), View{})); diff != "" {
				rt.Fatalf("%s: %s", prompt, diff)
			}
		}
	})
}

func TestStampsAreSeenAtOnceAndKept(t *testing.T) {
	var seen []string
	l := newLayer(t, func(w *Writer) error {
		stamp, _ := w.Stamp("log")
		_ = w.Add("log", stamp+"x")
		_ = w.Add("gone", "1")
		_ = w.Remove("gone")
		stamps, err := w.Stamps()
		seen = slices.Collect(maps.Values(stamps))
		return err
	})
	settle(t, l)
	before := seen[0]
	closeAll()
	if settle(t, l); len(seen) != 1 || len(seen[0]) <= len(before) {
		t.Errorf("stamps went from %q to %q", before, seen)
	}
}
