package archive

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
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

func TestOnePageOfBookkeepingCostsNoConversation(t *testing.T) {
	a := newArchive(t)
	for i := range 5 {
		put(t, a, chat(fmt.Sprint(i), fmt.Sprint("prompt ", i)))
	}
	must(t, a.Write(func(tx *Tx) error { return tx.Forget(Selection{Head: chat("0").Head, Whole: true}) }))
	var name string
	var page int
	roots := map[string]int{}
	must(t, queries{a.db}.each("SELECT name, rootpage FROM sqlite_schema WHERE name != 'contents'", nil, []any{&name, &page}, func() { roots[name] = page }))
	a.Close()
	good, err := os.ReadFile(Path())
	must(t, err)
	for name, page := range roots {
		t.Run(name, func(t *testing.T) {
			data := slices.Clone(good)
			clear(data[(page-1)*4096 : page*4096])
			a.Close()
			must(t, os.WriteFile(Path(), data, 0o600))
			put(t, a, chat("0", "forgotten"))
			if s, err := a.Summary(shop); err != nil || s.Count != 4 || load(t, a, "3").Exchanges[0].Steps[0].Text != "prompt 3" {
				t.Errorf("got %+v, %v", s, err)
			}
		})
	}
}

// damaged holds ten conversations and flips a byte of one. It gives their packed forms.
func damaged(t *testing.T, a *Archive, victim int) (packed [][]byte) {
	for i := range 10 {
		c := chat(fmt.Sprint("session-", i), noise(i, 16000))
		c.Folder, c.Title = strings.Repeat("/deep", 20), fmt.Sprint("Title ", i)
		c.Exchanges[0].Began = noon.Add(time.Duration(i) * time.Second)
		put(t, a, c)
		form, err := pack(c.Exchanges)
		must(t, err)
		packed = append(packed, form)
	}
	a.Close()
	data, err := os.ReadFile(Path())
	must(t, err)
	data[bytes.Index(data, packed[victim][200:216])]++
	must(t, os.WriteFile(Path(), data, 0o600))
	return packed
}

func TestARepairThatFailsIsTriedAgain(t *testing.T) {
	a := newArchive(t)
	damaged(t, a, 3)
	h, err := a.Find(shop, "session-3")
	must(t, err)
	// With this in the way no copy can be written, as on a full disk.
	must(t, os.MkdirAll(salvagePath()+"/x", 0o700))
	if _, err := a.Load(h); err == nil || SetAside() != nil {
		t.Fatalf("got %v and %q", err, SetAside())
	}
	load(t, a, "session-4")
	// A kill leaves half a copy.
	must(t, os.RemoveAll(salvagePath()))
	must(t, os.WriteFile(salvagePath(), []byte("SQLite format 3"), 0o600))
	_, err = a.Load(h)
	if s, _ := a.Summary(shop); !errors.Is(err, ErrNotFound) || s.Count != 9 || len(SetAside()) != 1 {
		t.Errorf("got %v, %+v and %q", err, s, SetAside())
	}
}

func TestBlankingADamagedFileSparesTheOtherConversations(t *testing.T) {
	for name, headerIsLost := range map[string]bool{"read from it": false, "known from the archive": true} {
		t.Run(name, func(t *testing.T) {
			a := newArchive(t)
			packed := damaged(t, a, 3)
			victim, err := a.Find(shop, "session-3")
			must(t, err)
			_, _ = a.Load(victim) // this meets the damage
			heads := []Head{load(t, a, "session-5").Head}
			file := SetAside()[0]
			before, err := os.ReadFile(file)
			must(t, err)
			if headerIsLost {
				clear(before[:100])
				must(t, os.WriteFile(file, before, 0o600))
			} else {
				// Its transcript has brought it back, and has grown.
				put(t, a, chat("session-3", "other words"))
				heads = append(heads, load(t, a, "session-3").Head)
			}
			must(t, a.BlankSetAside(heads))
			must(t, a.BlankSetAside(heads))
			after, err := os.ReadFile(file)
			must(t, err)
			for i, form := range packed {
				goes := i == 5 || i == 3 && !headerIsLost
				parts := append(slices.Collect(slices.Chunk(form[piece:len(form)-len(form)%piece], piece)), form[:200], fmt.Appendf(nil, "%sTitle %d", victim.Folder, i))
				for _, part := range parts {
					if bytes.Count(before, part) == 1 && bytes.Contains(after, part) == goes {
						t.Fatalf("conversation %d should go: %t; wrong at %q", i, goes, part)
					}
				}
			}
		})
	}
}

func TestAnExchangeWithNoRecordStaysForgottenWhenItMovesGrowsOrIsForked(t *testing.T) {
	plain := func(session, parent string, prompts ...string) Conversation {
		c := chat(session, prompts...)
		c.Parent = parent
		for i, prompt := range prompts {
			c.Exchanges[i].Record = ""
			c.Exchanges[i].Began = noon.Add(time.Duration(len(prompt)) * time.Second)
		}
		return c
	}
	a := newArchive(t)
	c := plain("s", "", "a", "heron", "ccc")
	put(t, a, c)
	must(t, a.Write(func(tx *Tx) error { return tx.Forget(Selection{Head: c.Head, Exchanges: c.Exchanges[1:2]}) }))
	grown := plain("s", "", "a", "heron")
	grown.Exchanges[1].Steps[1].Text = "Done, and more."
	for _, c := range []struct {
		offered Conversation
		want    string
	}{
		{plain("s", "", "heron", "ccc"), "ccc"}, {plain("s", "", "a", "ccc"), "a ccc"}, {grown, "a"},
		{plain("fork", "s", "heron", "dd"), "dd"}, {plain("stranger", "", "a", "heron"), "a heron"},
	} {
		put(t, a, c.offered)
		var got []string
		for _, x := range load(t, a, c.offered.Session).Exchanges {
			got = append(got, x.Steps[0].Text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestABackupBringsBackTheStartThatKeepRemoved(t *testing.T) {
	a := newArchive(t)
	c := chat("s", "a", "b", "c")
	c.Exchanges[2].Ended = noon.Add(time.Hour)
	trimmed, backup := c, c
	trimmed.Exchanges, backup.Exchanges = c.Exchanges[1:], c.Exchanges[:2]
	put(t, a, trimmed)
	packed, err := backup.Pack()
	must(t, err)
	for _, want := range []bool{true, false} {
		must(t, a.Write(func(tx *Tx) error {
			added, err := tx.Restore(packed, shop)
			if added != want {
				t.Errorf("added is %t", added)
			}
			return err
		}))
	}
	if diff := cmp.Diff(c.Exchanges, load(t, a, "s").Exchanges); diff != "" {
		t.Error(diff)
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
