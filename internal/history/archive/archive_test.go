package archive

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/testkit"
)

const shop = "/src/shop"

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func newArchive(t *testing.T) *Archive {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	a := new(Archive)
	t.Cleanup(a.Close)
	return a
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// chat has an exchange for each prompt.
func chat(session string, prompts ...string) Conversation {
	c := Conversation{Head: Head{Project: shop, ID: NewID(session), Origin: Origin{"claude", session, session}, Folder: shop}}
	for i, prompt := range prompts {
		c.Exchanges = append(c.Exchanges, Exchange{
			Line: 2*i + 1, Record: fmt.Sprint("r", i), Began: noon, Ended: noon,
			Steps: []Step{{Prompt, prompt, 2*i + 1}, {Reply, "Done.", 2*i + 2}},
		})
	}
	return c
}

func put(t *testing.T, a *Archive, all ...Conversation) {
	t.Helper()
	must(t, a.Write(func(tx *Tx) error {
		var errs []error
		for _, c := range all {
			errs = append(errs, tx.Put(c))
		}
		return errors.Join(errs...)
	}))
}

func load(t *testing.T, a *Archive, session string) Conversation {
	t.Helper()
	h, err := a.Find(shop, session)
	must(t, err)
	c, err := a.Load(h)
	must(t, err)
	return c
}

// noise does not compress, so that it fills pages.
func noise(seed, size int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	var b strings.Builder
	for b.Len() < size {
		fmt.Fprintf(&b, "%x ", random.Uint64())
	}
	return b.String()
}

func TestReadingCreatesNothing(t *testing.T) {
	a := newArchive(t)
	if _, err := a.Find(shop, "x"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Dir(Path())); err == nil {
		t.Error("the data folder was made")
	}
}

func TestWhatIsPutComesBackAndIsFoundByAnyPartOfIt(t *testing.T) {
	a := newArchive(t)
	testkit.Property(t, func(rt *rapid.T) {
		said := rapid.StringN(1, 200, -1).Draw(rt, "said")
		want := chat("s", said+`{"line":3,`, "next")
		put(t, a, want)
		if diff := cmp.Diff(want.Exchanges, load(t, a, "s").Exchanges); diff != "" {
			rt.Fatal(diff)
		}
		if one, err := a.LoadAt(want.Head, 3); err != nil || !cmp.Equal(one.Exchanges, want.Exchanges[1:]) {
			rt.Fatalf("got %+v, %v", one, err)
		}
		runes := []rune(said)
		from := rapid.IntRange(0, len(runes)-1).Draw(rt, "from")
		part := strings.ToUpper(string(runes[from:rapid.IntRange(from+1, len(runes)).Draw(rt, "to")]))
		if ids, err := a.MayHold(shop, part); err != nil || words.ContainsLiteral(said, part) && !ids[want.ID] {
			rt.Fatalf("%q is not found: %v", part, err)
		}
	})
	if ids, _ := a.MayHold(shop, "zzqx pangolin burrows"); len(ids) > 0 {
		t.Error("the filter lets everything through")
	}
	if info, _ := os.Stat(Path()); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAnIDStaysWithItsOrigin(t *testing.T) {
	a := newArchive(t)
	first, clash, moved := chat("one", "a"), chat("two", "b"), chat("one", "a", "c")
	clash.ID, moved.ID = first.ID, NewID("elsewhere")
	put(t, a, first, clash, moved)
	if one, two := load(t, a, "one"), load(t, a, "two"); one.ID != first.ID || one.Count != 2 || two.ID == one.ID {
		t.Errorf("got %+v and %+v", one.Head, two.Head)
	}
}

func TestWhatIsForgottenLeavesTheFileAndStaysOut(t *testing.T) {
	a := newArchive(t)
	c := chat("s", noise(1, 40000), "second")
	c.Title = "Project Heron"
	put(t, a, c, chat("other", noise(2, 40000)))
	packed, err := pack(c.Exchanges)
	must(t, err)
	holds := func(part []byte) bool {
		data, err := os.ReadFile(Path())
		must(t, err)
		return bytes.Contains(data, part)
	}
	if !holds(packed[8000:8016]) || !holds([]byte(c.Title)) {
		t.Fatal("the test does not see the text")
	}
	must(t, a.Write(func(tx *Tx) error { return tx.Forget(Selection{Head: c.Head, Exchanges: c.Exchanges[:1]}) }))
	fork := chat("fork", noise(1, 40000), "its own")
	put(t, a, c, fork)
	if holds(packed[8000:8016]) || holds([]byte(c.Title)) {
		t.Error("the text is still in the file")
	}
	for session, want := range map[string]string{"s": "second", "fork": "its own", "other": noise(2, 40000)} {
		if got := load(t, a, session).Exchanges; len(got) != 1 || got[0].Steps[0].Text != want {
			t.Errorf("%s has %d exchanges", session, len(got))
		}
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	a := newArchive(t)
	put(t, a, chat("kept", "a"))
	// SQLite gives the error of a full disk at this limit.
	_, err := a.db.Exec("PRAGMA max_page_count = 20")
	must(t, err)
	err = a.Write(func(tx *Tx) error {
		return errors.Join(tx.Put(chat("small", "b")), tx.Put(chat("kept", noise(1, 1<<20))))
	})
	if heads, _ := a.Heads(shop); err == nil || len(heads) != 1 || load(t, a, "kept").Exchanges[0].Steps[0].Text != "a" || SetAside() != nil {
		t.Errorf("got %v and %+v", err, heads)
	}
}

func TestSeveralWritersLoseNothing(t *testing.T) {
	a := newArchive(t)
	var writers sync.WaitGroup
	for w := range 6 {
		writers.Go(func() {
			var own Archive
			defer own.Close()
			for i := range 5 {
				if err := own.Write(func(tx *Tx) error { return tx.Put(chat(fmt.Sprint(w, "-", i), "a")) }); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if s, err := a.Summary(shop); err != nil || s.Count != 30 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestADamagedFileIsSetAsideAndSalvaged(t *testing.T) {
	for name, c := range map[string]struct {
		damage func([]byte) []byte
		least  int
	}{
		"not a database": {func([]byte) []byte { return bytes.Repeat([]byte("junk"), 500) }, 0},
		"cut short":      {func(b []byte) []byte { return b[:len(b)*3/4/4096*4096] }, 10},
		"a zeroed page":  {func(b []byte) []byte { clear(b[len(b)-8192 : len(b)-4096]); return b }, 15},
		"a flipped byte": {func(b []byte) []byte { b[len(b)-100]++; return b }, 19},
	} {
		t.Run(name, func(t *testing.T) {
			a := newArchive(t)
			for i := range 20 {
				put(t, a, chat(fmt.Sprint(i), noise(i, 30000)))
			}
			a.Close()
			data, err := os.ReadFile(Path())
			must(t, err)
			data = c.damage(data)
			must(t, os.WriteFile(Path(), data, 0o600))
			readable := 0
			for i := range 20 {
				h, err := a.Find(shop, fmt.Sprint(i))
				if err == nil {
					_, err = a.Load(h)
				}
				if err == nil {
					readable++
				} else if !errors.Is(err, ErrNotFound) {
					t.Fatal(err)
				}
			}
			put(t, a, chat("new", "a"))
			if len(SetAside()) != 1 || readable < c.least {
				t.Fatalf("%d are readable, and %q were set aside", readable, SetAside())
			}
			if aside, _ := os.ReadFile(SetAside()[0]); !bytes.Equal(aside, data) {
				t.Error("the damaged file was changed")
			}
		})
	}
}

func TestANewerFileIsRefusedAndLeftAlone(t *testing.T) {
	a := newArchive(t)
	put(t, a, chat("s", "a"))
	_, err := a.db.Exec("PRAGMA user_version = 2")
	must(t, err)
	a.Close()
	before, _ := os.ReadFile(Path())
	_, readErr := a.Heads(shop)
	writeErr := a.Write(func(tx *Tx) error { return tx.Put(chat("t", "b")) })
	if after, _ := os.ReadFile(Path()); !errors.Is(readErr, ErrNewer) || !errors.Is(writeErr, ErrNewer) || !bytes.Equal(before, after) {
		t.Errorf("got %v and %v", readErr, writeErr)
	}
}

func TestATitleIsTheLatestSubjectThatStands(t *testing.T) {
	c := chat("s", "hi", "Fix the quokka import", "yes, go on", "Move the ledger to MongoDB", "ok", "[redacted]")
	c.Exchanges[3].TakenBack = true
	const quokka = "Fix the quokka import"
	if diff := cmp.Diff([]string{"hi", quokka, quokka, "Move the ledger to MongoDB", quokka, quokka}, c.Titles()); diff != "" || c.Subject() != quokka {
		t.Error(diff, c.Subject())
	}
}
