package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func stems(s string) string {
	var list []string
	for _, t := range Terms(s) {
		list = append(list, t.Stem)
	}
	return strings.Join(list, " ")
}

// An index stores these stems. If they change, raise its format number.
func TestStems(t *testing.T) {
	for s, want := range map[string]string{
		"Why is the DNS lookup retrying?":         "dns lookup retri",
		"parseHTTPHeader":                         "parsehttphead pars http header",
		"retry_policy RetryPolicy retry\\-policy": "retrypolici retri polici",
		"pkg/rate_limit.go":                       "pkgratelimitgo pkg ratelimit rate limit go",
		"URLs over IPv6 to S3":                    "url ipv6 ipv 6 s3",
		"pinned to v3.8.2":                        "pin 3.8.2 3.8 v3",
		"1.21.0, 12.1.0":                          "1.21.0 1.21 1 12.1.0 12.1 12",
		"ADR-0007, ADR 7, adr7":                   "adr adr7 7",
		"quokka phase 2":                          "quokka phase phase2 2",
		"go1.21, SHA-256, sha256":                 "go1.21 sha256 sha 256",
		"C++, C#, F# or C and R":                  "c++ c# f# c r",
		"why MIT, and NOT the quokka mit":         "mit quokka",
		"WHY IS IT QUOKKA":                        "quokka",
		"إعدادات اعدادات إِعْدَادَات اعـدادات":  "اعدادات",
		"שָׁלוֹם שלום, کتاب كتاب":               "שלום كتاب",
		"œuvre oeuvre, ﬁlter filter":            "oeuvr filter",
		"quok\u00adka quo\u200dkka quokka":      "quokka",
		"然后我们可以看看缓存":                            "缓存",
		"Café CAFE cafe\u0301 ｃａｆｅ":             "cafe",
		"Straße STRASSE Łódź ΟΔΟΣ οδός":         "strass lodz οδοσ",
		"add added adding erred ads":            "add err ad",
		"Очередь задач, в ОЧЕРЕДЯХ ЗАДАЧЕЙ":     "очеред задач",
		"новый НОВЫЙ новои\u0306 ёлка елки":     "нов елк",
		"Warum wird der Cache nicht geleert?":   "cach geleert",
		"TODO meme Uber algo aux OU":            "todo meme uber algo aux ou",
		"the user's quokka doesn't":             "user quokka",
		"quokka https://example.com/wombat?a=b": "quokka",
		"https://example.com/aを見て認証":            "見 認証",
		"認証トークンの有効期限":                           "認証 トー ーク クン 有効 効期 期限",
		"请检查请求":                                 "检查 查请 请求",
		"数据库的连接池":                               "数据 据库 连接 接池",
		"재시도 정책을 Redis에서":                       "재시 시도 정책 redi",
	} {
		if got := stems(s); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestSmallTalkHasNoTerms(t *testing.T) {
	for _, s := range []string{
		"", "yes, go on", "commit this", "Thanks, that works!", "hmm, still broken", "do the 2nd one", "LGTM 👍", "great, now push it",
		"はい、続けてください", "これをコミットして", "好的，请继续", "谢谢", "네, 계속 진행해 주세요", "감사합니다",
	} {
		if got := stems(s); got != "" {
			t.Errorf("%q has terms %q", s, got)
		}
	}
}

func TestCuesForRecallAreNotSmallTalk(t *testing.T) {
	for _, s := range []string{"what did we decide?", "catch me up", "do you remember", "recall", "as we agreed", "what did we discuss", "prior context"} {
		if stems(s) == "" {
			t.Errorf("%q has no terms", s)
		}
	}
}

func FuzzTermsAreWellFormed(f *testing.F) {
	for _, seed := range []string{"a'b'c _x_ ../y 'tis", "```\nERROR x\n```\nwhy?", "ーー 은 ำ e\u0301\u0301 \u0301", "\xff://\xfe", strings.Repeat("aB.", 50), "quokka. A. b? c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		terms := Terms(s)
		for i, term := range terms {
			again := slices.ContainsFunc(terms[:i], func(old Term) bool { return old.Stem == term.Stem })
			if again || i >= maxTerms || term.Stem == "" || !utf8.ValidString(term.Text+term.Stem) || !(term.Weight > 0 && term.Weight <= 1) {
				t.Errorf("term %d is %+v", i, term)
			}
		}
		if got := Score(terms, s, s); !(got >= 0 && got <= 1) || (got > 0) != (len(terms) > 0) {
			t.Errorf("the text scores %v against itself", got)
		}
	})
}
