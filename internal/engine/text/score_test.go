package text

import (
	"fmt"
	"strings"
	"testing"
)

func pastedLog() string {
	var b strings.Builder
	for i := range 200 {
		fmt.Fprintf(&b, "2026-03-01T10:00:%02dZ INFO shard%d flushed segment seg%x to replica\n", i%60, i, i*7919)
	}
	return b.String()
}

func TestWhatIsWorthShowing(t *testing.T) {
	const title, body = "Webhook delivery", "Failed webhooks are retried with exponential backoff. Update the test when DNS or maxAttempts changes."
	for prompt, want := range map[string]bool{
		"exponential backoff":              true,
		"DNS":                              true,
		"max_attempts":                     true,
		"how do we retry failed webhooks?": true,
		"Morning! I was hiking with my cousin Priya all weekend, lovely scenery. How do we retry failed webhooks? No rush.": true,
		pastedLog() + "how do we retry failed webhooks?":                                                                    true,
		"how do we retry failed webhooks?\n" + pastedLog():                                                                  true,
		strings.Repeat("lorem ipsum dolor amet consectetur adipiscing ", 99) + "how do we retry failed webhooks?":           true,
		strings.ReplaceAll(pastedLog(), "\n", " ")[26:] + "\nhow do we retry failed webhooks?":                              true,
		pastedLog():                 false,
		"add a test for the parser": false,
		"update the readme":         false,
		"is bacterial growth exponential in a petri dish?": false,
	} {
		if got := Score(Terms(prompt), title, body); (got >= 0.5) != want {
			t.Errorf("%.60q scores %.2f", prompt, got)
		}
	}
}

func TestScriptsWithNoSpacesMatch(t *testing.T) {
	for _, c := range [][4]string{
		{"認証トークンの有効期限は？", "認証", "来週の東京の天気は？", "認証トークンの有効期限は一時間で、更新にはリフレッシュトークンを使う。"},
		{"数据库连接池的大小是多少？", "连接池", "明天北京的天气怎么样？", "我们把数据库连接池的大小设置为二十。"},
		{"결제 재시도 정책이 뭐야?", "재시도", "내일 서울 날씨는 어때?", "결제가 실패하면 재시도 정책에 따라 세 번 호출합니다."},
	} {
		for i, prompt := range c[:3] {
			if got := Score(Terms(prompt), "", c[3]); (got >= 0.5) != (i < 2) {
				t.Errorf("%q scores %.2f", prompt, got)
			}
		}
	}
}

func TestTitlesPhrasesAndNearnessCount(t *testing.T) {
	terms, gap := Terms("quokka rollout"), strings.Repeat(" filler", 50)
	last := 1.0
	for _, item := range [][2]string{
		{"Quokka rollout", "one two" + gap}, {"Notes", "quokka rollout" + gap}, {"Notes", "rollout quokka" + gap},
		{"Notes", "rollout" + gap + " quokka"}, {"Notes", "quokka two" + gap}, {"Notes", gap},
	} {
		got := Score(terms, item[0], item[1])
		if got >= last {
			t.Errorf("%.20q scores %.3f, after %.3f", item, got, last)
		}
		last = got
	}
}

func TestAScorerKeepsNothingOfEarlierItems(t *testing.T) {
	terms := Terms("exponential backoff for webhooks")
	scorer := NewScorer(terms)
	for _, item := range [][2]string{
		{"Exponential backoff", "Webhooks wait longer each time."}, {"Lunch", "Soup"}, {"", "webhooks"}, {"Backoff", ""}, {"", ""},
	} {
		if got, want := scorer.Score(item[0], item[1]), Score(terms, item[0], item[1]); got != want {
			t.Errorf("%q scores %v, and %v alone", item, got, want)
		}
	}
}
