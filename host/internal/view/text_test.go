package view

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/testkit"
)

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"a <b>bold</b> Vec<T>":                                 "a &lt;b&gt;bold&lt;/b&gt; Vec&lt;T&gt;",
		"<script>alert(1)</script>":                            "&lt;script&gt;alert(1)&lt;/script&gt;",
		"<!-- hidden -->":                                      "&lt;!-- hidden --&gt;",
		"[note]: https://example.com/a":                        "[note]: <a ",
		"[docs](https://example.com/a?b=1&c=2)":                `href="https://example.com/a?b=1&amp;c=2">docs</a>`,
		"[run](javascript:alert(1))":                           ">run</span>",
		"![chart](https://example.com/chart.png)":              ">Image: chart</span>",
		"```go\nif a < b {}\n```":                              "<pre><code class=\"language-go\">if a &lt; b {}\n</code></pre>",
		"| a |\n|--:|\n| b |":                                  `<td align="right">b</td>`,
		"one\r\ntwo":                                           "one<br>\ntwo",
		"safe\u202egnp.exe":                                    "safegnp.exe",
		strings.Repeat("> ", maxParagraphMarks) + "<":          `<pre class="wrapped">&gt; &gt; `,
		strings.Repeat("|-", 500) + strings.Repeat("\na", 500): `<pre class="wrapped">`,
	} {
		if got := string(markdown(source, true)); !strings.Contains(got, want) {
			t.Errorf("%.60q gives %.200q, want %q in it", source, got, want)
		}
	}
}

func TestNoTextBecomesActiveMarkup(t *testing.T) {
	pieces := []string{
		"[", "]", "(", ")", "![", "](", "<", ">", `"`, "'", "`", "```", "\n", "\n\n", " ", "*", "|", "|-|", "\\", "&#x6a;", "# ", "- ", "x", ": ",
		"javascript:alert(1)", "JaVaScRiPt:x", "data:text/html,x", "//example.com", "/lessons", "https://example.com/", "me@example.com",
		"www.example.com", "<img src=x onerror=y>", "<script>", "<a href=x>", " onclick=", "[a](", "![a](", "<javascript:x>",
	}
	tags := strings.Fields("p br em strong code pre ul ol li blockquote hr h1 h2 h3 h4 h5 h6 table thead tbody tr th td a span")
	attributes := strings.Fields("href rel class title align start")
	testkit.Property(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 30).Draw(t, "pieces"), "")
		out := string(markdown(source, true))
		for tokens := html.NewTokenizer(strings.NewReader(out)); tokens.Next() != html.ErrorToken; {
			token := tokens.Token()
			if token.Type != html.TextToken && !slices.Contains(tags, token.Data) {
				t.Fatalf("%q gives the tag %q", source, token.Data)
			}
			for _, a := range token.Attr {
				link := strings.ToLower(a.Val)
				if !slices.Contains(attributes, a.Key) || a.Key == "href" && !strings.HasPrefix(link, "http://") && !strings.HasPrefix(link, "https://") {
					t.Fatalf("%q gives %s", source, out)
				}
			}
		}
	})
}

func TestMatchingWordsAreMarked(t *testing.T) {
	for _, c := range []struct{ query, text, want string }{
		{"retry payment", "Payments are retried, not paid.", "[Payments] are [retried], not paid."},
		{"backoff", "see payment_backoff() and retryBackoff", "see payment_[backoff]() and retry[Backoff]"},
		{"cat", "concatenate-cat", "concatenate-[cat]"},
		{"重试", "支付重试策略", "支付[重试]策略"},
		{"cafe", "the Café opens", "the [Café] opens"},
	} {
		var got strings.Builder
		for _, s := range mark(c.text, text.SearchTerms(c.query)) {
			if s.Marked {
				s.Text = "[" + s.Text + "]"
			}
			got.WriteString(s.Text)
		}
		if got.String() != c.want {
			t.Errorf("%q marks %q, want %q", c.query, &got, c.want)
		}
	}
}

func TestMarkingKeepsTheText(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		s := rapid.String().Draw(t, "text")
		var joined string
		for _, piece := range mark(s, text.SearchTerms(s)) {
			if !utf8.ValidString(piece.Text) {
				t.Fatalf("%q is cut inside a character", s)
			}
			joined += piece.Text
		}
		if joined != s {
			t.Fatalf("%q became %q", s, joined)
		}
	})
}
