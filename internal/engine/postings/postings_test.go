package postings

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

var someKeys = []uint32{0, 1, 255, 256, 70_000, 1 << 24, 1 << 31, math.MaxUint32}

func TestAnyHistoryOfCommitsAndPartialMergesKeepsTheLists(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		items := map[int64][]uint32{}
		var segments [][]Block
		var id int64
		for range rapid.IntRange(1, 8).Draw(t, "commits") {
			var b Builder
			for range rapid.IntRange(0, 4).Draw(t, "runs") {
				keys := rapid.SliceOfDistinct(rapid.SampledFrom(someKeys), rapid.ID).Draw(t, "keys")
				for range rapid.SampledFrom([]int{1, 2, 300}).Draw(t, "items") {
					id += 1 << 25
					items[id] = keys
					b.Add(id, keys)
				}
				if rapid.Bool().Draw(t, "remove") {
					gone := rapid.SampledFrom(slices.Sorted(maps.Keys(items))).Draw(t, "id")
					b.Remove(gone, items[gone])
					delete(items, gone)
				}
			}
			segments = append(segments, b.Blocks())
			if rapid.Bool().Draw(t, "merge") {
				segments = rapid.Permutation(segments).Draw(t, "order")
				n := rapid.IntRange(1, len(segments)).Draw(t, "segments")
				merged, rest, err := Merge(segments[:n], rapid.SampledFrom(someKeys).Draw(t, "last"))
				if err != nil {
					t.Fatal(err)
				}
				segments = append(append(rest, merged), segments[n:]...)
			}
		}
		for _, key := range someKeys {
			lookup := NewLookup([]uint32{key})
			for _, b := range slices.Concat(segments...) {
				if b.First <= key && key <= b.Last && lookup.Read(b.Data) != nil {
					t.Fatal("a block is damaged")
				}
			}
			want := slices.DeleteFunc(slices.Sorted(maps.Keys(items)), func(id int64) bool { return !slices.Contains(items[id], key) })
			if got := lookup.IDs(key); !slices.Equal(got, want) || lookup.Count(key) != len(want) {
				t.Fatalf("key %d has the count %d and the ids %v, want %v", key, lookup.Count(key), got, want)
			}
		}
	})
}

func TestARemovedItemLeavesNothingAfterAMerge(t *testing.T) {
	var first, second Builder
	first.Add(7, someKeys)
	second.Remove(7, someKeys)
	merged, rest, err := Merge([][]Block{second.Blocks(), first.Blocks()}, math.MaxUint32)
	if left := slices.Concat(append(rest, merged)...); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	var b Builder
	b.Add(7, someKeys)
	whole := b.Blocks()[0].Data
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, data := range [][]byte{flipped, whole[:i], make([]byte, i)} {
			if err := NewLookup(someKeys).Read(data); !errors.Is(err, ErrDamaged) {
				t.Errorf("%x: got %v", data, err)
			}
		}
	}
}

// BenchmarkSortByKey sorts as many pairs as a full batch has.
func BenchmarkSortByKey(b *testing.B) {
	pairs := make([]pair, 100_000)
	for i := range pairs {
		pairs[i] = pair{rand.Uint32(), uint32(i)}
	}
	b.Run("radix", func(b *testing.B) {
		for b.Loop() {
			sortByKey(slices.Clone(pairs))
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			slices.SortFunc(slices.Clone(pairs), func(p, q pair) int { return cmp.Compare(p.key, q.key) })
		}
	})
}
