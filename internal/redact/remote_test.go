package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/engine/text"

	"github.com/brainspike/brainspike/internal/testkit"
)

func sent(t testing.TB, url string) string {
	t.Helper()
	links := text.Links(url)
	if len(links) != 1 {
		t.Fatalf("%s holds %d links", url, len(links))
	}
	return Link(links[0].Canonical)
}

func TestLinkHoldsNoSecret(t *testing.T) {
	for url, secret := range map[string]string{
		"https://bob:%s@example.com/a":                 "hunter2",
		"https://example.com/a?access_token=%s":        "abc",
		"https://example.com/a#access_token=%s":        "abc",
		"https://example.com/a?x=%s":                   "ghp_" + strings.Repeat("q", 20),
		"https://example.com/reset/%s":                 "3f2504e0-4f89-41d3-9a0c-0305e82c3301",
		"https://docs.google.com/document/d/%s/edit":   "1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms",
		"https://api.telegram.org/bot1234:%s/getMe":    "AAHdqTcvCH1vGWJx-fSeofSAs0K5P",
		"https://hooks.slack.com/services/T01/B02/%s":  "XXXXXXXXXXXXXXXXXXXXXXXX",
		"https://example.com/in?code=%s&next=1":        "482913",
		"https://example.com/in?u=%s":                  "carol",
		"https://example.com/in?%s":                    "carol",
		"https://example.com/#/verify/%s":              "482913",
		"https://example.com/#/verify?otp=%s":          "482913",
		"https://youtube.com/results?search_query=%s":  "carol",
		"https://example.com/in;code=%s":               "482913",
		"https://example.com/in&code=%s":               "482913",
		"https://example.com/leave/%s@example.com/now": "carol",
		"https://t.example.com/L0/a.org%2Fin%3Fu=%s/1": "carol",
		"https://example.com/go?to=%s":                 "eyJhbGciOiJub25lIn0",
	} {
		if got := sent(t, strings.Replace(url, "%s", secret, 1)); strings.Contains(got, secret) {
			t.Errorf("%s still holds %s", got, secret)
		}
	}
}

func TestLinkKeepsOrdinaryPages(t *testing.T) {
	for _, url := range []string{
		"https://arxiv.org/abs/2301.01234",
		"https://youtube.com/watch?v=dQw4w9WgXcQ",
		"https://medium.com/@ann.lee/posts",
		"https://pkg.go.dev/golang.org/x/text@v0.3.0",
		"https://x.com/i/status/1234567890123456789",
		"https://example.com/blog/2024-05-01-how-we-moved-to-postgres-16",
	} {
		if got := sent(t, url); got != url {
			t.Errorf("%s became %s", url, got)
		}
	}
}

func TestDifferentPagesStayDifferent(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		page := rapid.StringMatching(`https://example\.com/[a-zA-Z0-9/_?#-]{1,60}`)
		long := strings.Repeat("/deep", rapid.IntRange(0, 600).Draw(t, "depth"))
		a, b := long+page.Draw(t, "a"), long+page.Draw(t, "b")
		if (Link(a) == Link(b)) != (a == b) || len(Link(a)) > maxLink+len("?~0123456789abcd") {
			t.Fatalf("%q and %q", Link(a), Link(b))
		}
	})
}

func TestProse(t *testing.T) {
	for in, want := range map[string]string{
		"read https://bob:pw@example.com/a?token=t today": "read today",
		"use postgres://bob:swordfish@db/app now":         "use now",
		"the password is swordfish today":                 "the password is today",
		"**Password:** swordfish here":                    "**Password:** here",
		`export DB_PASSWORD="swordfish" first`:            `export DB_PASSWORD=" " first`,
		`{"user":"bob","api_key": "swordfish"}`:           `{"user":"bob","api_key": " "}`,
		"secret = swordfish":                              "secret =",
		"Authorization: Bearer swordfish":                 "Authorization: Bearer",
		"mail bob@example.com about k8s and OAuth2":       "mail about k8s and OAuth2",
		"key q8Zr3LmX0pT7vB2nK9 leaked":                   "key leaked",
		"the token bucket is full":                        "the token bucket is full",
		"call CausalSelfAttention.forward_pass_cached":    "call CausalSelfAttention.forward_pass_cached",
		"設定はhttps://example.com/a?token=tを参照":             "設定は を参照",
	} {
		if got := strings.Join(strings.Fields(Prose(in)), " "); got != want {
			t.Errorf("Prose(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestTitle(t *testing.T) {
	got := Title("On http://bob:pw@www.example.com/a?token=t&u=carol, with q8Zr3LmX0pT7vB2nK9")
	if want := "On https://example.com/a, with …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoQueryStaysInATitleOrInProse(t *testing.T) {
	for _, start := range []string{
		"app.example.io/in?", "localhost:3000/in?", "example.com?", "/in#", "https://example.com/in?a=b|carol&",
		"https://example.com/in?name=Mr山田&", `https://example.com/in?q={"carol":1}&`, "<https://example.com/in?a=b c&",
	} {
		in := "Open " + start + "code=482913&u=carol today"
		for _, got := range []string{Title(in), Prose(in)} {
			if strings.Contains(got, "482913") || strings.Contains(got, "carol") || strings.Contains(got, "山田") || !strings.HasSuffix(got, " today") {
				t.Errorf("%q became %q", in, got)
			}
		}
	}
}
