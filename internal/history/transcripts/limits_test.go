package transcripts_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/history/transcripts/transcriptstest"

	"github.com/brainspike/brainspike/internal/testkit"
)

// withLines gives each sample that is a file of lines, in a fixed order.
func withLines(t *testing.T) []transcripts.Conversation {
	home := newHome(t)
	for _, a := range transcriptstest.Agents {
		a.Write(t, home, project, nil)
	}
	all := slices.DeleteFunc(listIn(&transcripts.Finder{}, project).Conversations, func(c transcripts.Conversation) bool { return c.InDatabase })
	slices.SortFunc(all, func(a, b transcripts.Conversation) int { return strings.Compare(a.Path, b.Path) })
	return all
}

func linesOf(t rapid.TB, c transcripts.Conversation) []string {
	data, err := os.ReadFile(c.Path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(data), "\n")
}

func prompts(t rapid.TB, c transcripts.Conversation) (texts []string) {
	for _, e := range entries(t, c) {
		if e.Kind == transcripts.Prompt {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

// damage cuts a line, puts bytes into it, or gives one of its fields a value of another type.
func damage(t *rapid.T, line string) string {
	at := rapid.IntRange(0, len(line)).Draw(t, "place")
	before, after, hasField := strings.Cut(line[at:], `":`)
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case kind == 0:
		return line[:at]
	case kind == 1 || !hasField:
		return line[:at] + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + line[at:]
	}
	value := rapid.SampledFrom([]string{"null", "true", "-1", "1e99", `""`, `"\ud800"`, `"{"`, "[]", "[null]", "[[1]]", "{}", `[{"text":7}]`})
	return line[:at] + before + `":` + value.Draw(t, "value") + `,"displaced":` + after
}

func TestADamagedLineCostsNoOtherPrompt(t *testing.T) {
	all := withLines(t)
	path := filepath.Join(t.TempDir(), "damaged.jsonl")
	testkit.Property(t, func(t *rapid.T) {
		c := all[rapid.IntRange(0, len(all)-1).Draw(t, "conversation")]
		lines := linesOf(t, c)
		n := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
		others := slices.DeleteFunc(prompts(t, c), func(prompt string) bool { return strings.Contains(lines[n], prompt) })
		lines[n] = damage(t, lines[n])
		c.Path = path
		write(t, path, lines...)
		// A prompt whose parent became null is a rewind to the start, which keeps the others.
		var got []string
		whole, err := c.Read()
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range whole.Entries {
			got = append(got, e.Text)
		}
		for _, prompt := range others {
			if !slices.Contains(got, prompt) {
				t.Fatalf("%q is lost: got %q", prompt, got)
			}
		}
		for _, e := range entries(t, c) {
			if !utf8.ValidString(e.Text) || e.Kind == transcripts.Edit && !filepath.IsAbs(e.Text) {
				t.Fatalf("got %+v", e)
			}
		}
	})
}

func TestALineIsReadUpToFourMiB(t *testing.T) {
	const limit = 4 << 20
	prompt := func(word string, size int) string {
		line := `{"cwd":"/src/shop","type":"user","message":{"content":"` + word + `"}}`
		return line + strings.Repeat(" ", size-len(line)-len("\n"))
	}
	write(t, filepath.Join(newHome(t), ".claude/projects/-src-shop/s.jsonl"),
		prompt("fits", limit), prompt("too long", limit+1), strings.Repeat("[", limit/2)+`"user"`, prompt("after", 100))
	if diff := cmp.Diff([][]string{{"user: fits", "user: after"}}, story(t)); diff != "" {
		t.Error(diff)
	}
}

func TestADocumentOverTheLimitIsNamed(t *testing.T) {
	path := filepath.Join(newHome(t), fmt.Sprintf(".gemini/tmp/%x/chats/session-s.json", sha256.Sum256([]byte(project))))
	write(t, path, `{"sessionId":"s"}`, "")
	if err := os.Truncate(path, 64<<20+1); err != nil {
		t.Fatal(err)
	}
	found := listIn(&transcripts.Finder{}, project)
	if len(found.Conversations) > 0 || fmt.Sprint(found.Errors) != "["+path+" is over 64 MiB]" {
		t.Errorf("got %+v", found)
	}
}
