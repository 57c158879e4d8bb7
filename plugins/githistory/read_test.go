package githistory

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestAnyCommitsAreReadBack(t *testing.T) {
	field := rapid.StringMatching(`([a-zé"%\\][a-z é\n"%\\]{0,20}[a-z])?`)
	path := rapid.StringMatching(`[a-z"][a-z/ é\n"]{0,12}`)
	testkit.Property(t, func(t *rapid.T) {
		var output strings.Builder
		want := make([]commit, rapid.IntRange(0, 5).Draw(t, "count"))
		for i := range want {
			c := commit{
				hash: fmt.Sprintf("%040x", i), author: field.Draw(t, "author"), subject: field.Draw(t, "subject"), body: field.Draw(t, "body"),
				files: rapid.SliceOfN(path, 0, 3).Draw(t, "files"),
			}
			fmt.Fprintf(&output, "\x00%s\x001700000000\x00%s\x00%s\x00%s\x00", c.hash, c.author, c.subject, c.body)
			if len(c.files) > 0 {
				output.WriteString("\n" + strings.Join(c.files, "\x00") + "\x00")
			}
			want[i] = c
		}
		got, err := parseCommits(strings.NewReader(output.String()))
		same := func(a, b commit) bool {
			return a.hash == b.hash && a.author == b.author && a.subject == b.subject && a.body == b.body && slices.Equal(a.files, b.files)
		}
		if err != nil || !slices.EqualFunc(got, want, same) {
			t.Fatalf("got %+v and %v, want %+v", got, err, want)
		}
	})
}
