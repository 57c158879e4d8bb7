package text_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/engine/text"

	"github.com/brainspike/brainspike/internal/testkit"
)

func canonicals(s string) []string {
	var all []string
	for _, l := range text.Links(s) {
		all = append(all, l.Canonical)
	}
	return all
}

// pages maps each page to its spellings. No two keys are the same page.
var pages = map[string][]string{
	"https://example.com/post": {
		"http://example.com/post", "HTTPS://WWW.Example.COM/post/", "www.example.com/post", "example.com/post",
		"https://example.com:443/%70ost#part-2", "https://example.com./post?", "https://example.com/post#:~:text=word",
		"https://example.com/post?utm_source=x&amp;UTM_medium=y&fbclid=1&ref=newsletter",
	},
	"https://example.com":                           {"https://example.com/", "www.example.com"},
	"https://example.com/Post":                      nil,
	"https://example.com:8443/post":                 nil,
	"https://blog.example.com/post":                 nil,
	"https://example.com/post?id=1":                 {"https://example.com/post/?id=1&gclid=9"},
	"https://example.com/post?id=12":                nil,
	"https://example.com/s?a=1&q=x+y":               {"https://example.com/s?q=x%20y&a=1"},
	"https://example.com/a%2Fb":                     {"https://example.com/a%2fb"},
	"https://example.com/a/b":                       nil,
	"https://example.com/100%25":                    {"https://example.com/100%"},
	"https://example.com#/inbox":                    {"https://example.com/#!/inbox/"},
	"https://xn--bcher-kva.example/caf%C3%A9":       {"https://Bücher.example/café", "https://bücher.example/cafe\u0301"},
	"https://[2001:db8::1]:8080/x":                  {"http://[2001:DB8::1]:8080/x"},
	"https://github.com/o/r":                        {"https://github.com/O/R.git"},
	"https://github.com/o/r/issues/1":               {"github.com/o/r/issues/1#issuecomment-5"},
	"https://github.com/o/r/issues/12":              nil,
	"https://api.github.com/f?ref=main":             nil,
	"https://en.wikipedia.org/wiki/Go":              nil,
	"https://en.wikipedia.org/wiki/Go_%28game%29":   {"https://en.wikipedia.org/wiki/Go_(game)", `https://en.m.wikipedia.org/wiki/Go_\(game\)`},
	"https://en.wikipedia.org/wiki/C++":             {"https://en.wikipedia.org/wiki/C%2B%2B"},
	"https://en.wikipedia.org/wiki/A%E2%80%93B":     {"https://en.wikipedia.org/wiki/A–B"},
	"https://ja.wikipedia.org/wiki/Go%E8%AA%9E":     {"https://ja.wikipedia.org/wiki/Go語"},
	"https://example.com/%E6%9D%B1%E4%BA%AC":        {"https://example.com/東京"},
	"https://arxiv.org/abs/1706.03762":              {"https://arxiv.org/pdf/1706.03762v7.pdf", "arxiv.org/html/1706.03762v2", "arXiv:1706.03762v1", "arXiv: 1706.03762", "https://doi.org/10.48550/arXiv.1706.03762"},
	"https://arxiv.org/abs/1706.03763":              nil,
	"https://arxiv.org/abs/solv-int/9901001":        {"http://export.arxiv.org/pdf/solv-int/9901001v2"},
	"https://youtube.com/watch?v=dQw4w9WgXcQ":       {"https://youtu.be/dQw4w9WgXcQ?si=a&t=42", "youtu.be/dQw4w9WgXcQ", "https://m.youtube.com/watch?feature=share&v=dQw4w9WgXcQ&list=PL1", "https://www.youtube.com/shorts/dQw4w9WgXcQ"},
	"https://youtube.com/watch?v=dqw4w9wgxcq":       nil,
	"https://doi.org/10.1145/3292500.abc":           {"http://dx.doi.org/10.1145%2F3292500.ABC", "10.1145/3292500.abc", "https://dl.acm.org/doi/pdf/10.1145/3292500.abc"},
	"https://x.com/i/status/20":                     {"https://twitter.com/Jack/status/20?s=46&t=abc", "https://mobile.twitter.com/i/web/status/20", "x.com/jack/status/20/photo/1"},
	"https://x.com/i/status/201":                    nil,
	"https://x.com/jack":                            {"https://twitter.com/Jack?s=1"},
	"https://web.archive.org/web/2020/http:/a.io/x": {"https://web.archive.org/web/2020/http://a.io/x"},
}

var surroundings = []string{
	"%s", "see %s.", "%s, and", "%s?!", "(%s)", "(see %s).", "[a](%s)", `[a](%s "title")`, "[%s]", "<%s>", "<%s|label>", `"%s"`, "'%s'", "`%s`",
	"**%s**", "_%s_", "_read %s_.", "~~%s~~", "==%s==", "|%s|", "%s[^1]", "%s(see this)", `<a href="%s">`, `"%s\nnext"`, "source: %s\r\n", "doi:%s",
	"これ%s。次は", "「%s」を見て", "看%s，然后", "（%s）", "%s（参考）", "«%s»", "“%s”", "‘%s’", "%s…", "%s—and", "%s؟", "%s।", "%s\u00a0x", "%s🎉",
}

func TestOnePageUnderEverySpellingAndSurrounding(t *testing.T) {
	for want, spellings := range pages {
		for _, spelling := range append(spellings, want) {
			for _, format := range surroundings {
				if s := fmt.Sprintf(format, spelling); !slices.Equal(canonicals(s), []string{want}) {
					t.Errorf("%q gives %q, want %q", s, canonicals(s), want)
				}
			}
		}
	}
}

func TestWhereLinksEnd(t *testing.T) {
	for s, want := range map[string][]string{
		"https://a.io/zを見て":                         {"https://a.io/z"},
		"https://a.io/z/を見て":                        {"https://a.io/z"},
		"请看https://a.io/z这个链接":                      {"https://a.io/z"},
		"https://a.io/z를 보세요":                       {"https://a.io/z"},
		"https://a.io/1,https://a.io/2":             {"https://a.io/1", "https://a.io/2"},
		"[https://a.io/1](https://a.io/2)":          {"https://a.io/1", "https://a.io/2"},
		"a_b == https://youtu.be/abcdefghij_":       {"https://youtube.com/watch?v=abcdefghij_"},
		"https://a.io/" + strings.Repeat("x", 9000): nil,
		"":                                     nil,
		"https:// and www. and arxiv: a site":  nil,
		"docs/a.md src/www.go 10.2500/4 a.com": nil,
		"github.com/spf13/cobra golang.org/x/text":              nil,
		"postgres://u:pw@db.example.com/app me@www.example.com": nil,
	} {
		if got := canonicals(s); !slices.Equal(got, want) {
			t.Errorf("%.80q gives %q, want %q", s, got, want)
		}
	}
}

func TestCredentialsNeverSurvive(t *testing.T) {
	const secret = "s3cr3tS3cr3ts3cr3t"
	for _, format := range []string{
		"https://me:%s@a.io/x", "https://%s@a.io", "https://me:p@%s@a.io/x", "https://a.io/x?access_token=%s", "https://a.io/x?id=1&API-Key=%s",
		"https://a.io/x?key=%s", "https://a.io/x?X-Amz-Signature=%s", "https://a.io/#access_token=%s", "https://a.io/#/cb?token=%s",
		"https://a.io/x;jsessionid=%s", "https://a.io/?to=https%%3A%%2F%%2Fb.io%%2F%%3Ftoken%%3D%s", "https://a.io/?db=postgres://u:%s@b.io/x",
		"https://a.io/web/https://u:%s@b.io/", "https://hooks.slack.com/services/T1/B2/%s", "https://discord.com/api/webhooks/1/%s",
	} {
		link := fmt.Sprintf(format, secret)
		if got := canonicals(link); len(got) != 1 || strings.Contains(strings.ToLower(got[0]), "s3cr3t") {
			t.Errorf("%s gives %q", link, got)
		}
	}
}

// checkLinks holds for any text: each link is a stretch of it, in order.
func checkLinks(t interface{ Fatalf(string, ...any) }, s string) {
	rest := s
	for _, l := range text.Links(s) {
		var found bool
		if _, rest, found = strings.Cut(rest, l.Text); !found || !strings.HasPrefix(l.Canonical, "https://") {
			t.Fatalf("%q gives %+v", s, l)
		}
	}
}

func TestLinksOfAnyText(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Fields(`https:// http:// www. a.com youtu.be arXiv: 10.1234 doi.org x.com status doi / / ( ) [ ] \ % ? = & # @ : . _ İ ;jsessionid= を 語 。 1 v` + " \xff"))
	testkit.Property(t, func(t *rapid.T) { checkLinks(t, strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "pieces"), "")) })
}

func FuzzLinks(f *testing.F) {
	for page := range pages {
		f.Add(page)
	}
	f.Fuzz(func(t *testing.T, s string) { checkLinks(t, s) })
}

func BenchmarkLinks(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":    "The quick brown fox jumps over the lazy dog, and then some more words. https://example.com/a/b ",
		"brackets": "www.a.com/(",
		"dots":     "a.",
		"schemes":  "https://a.io/?u=",
	} {
		s := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				text.Links(s)
			}
		})
	}
}
