package credential

import (
	"strings"
	"testing"
)

// A rule is compiled only when a text needs it, so a broken one would otherwise show late.
func TestEveryRuleCompiles(t *testing.T) {
	ids := map[string]bool{}
	for _, keywords := range leakKeywords() {
		for _, k := range keywords {
			ids[k.rule.ID] = k.rule.compiled().NumSubexp() >= k.rule.SecretGroup
			for _, list := range k.rule.Allowlists {
				list.compiled()
			}
		}
	}
	for id, hasGroup := range ids {
		if !hasGroup {
			t.Errorf("%s lacks the group that holds its secret", id)
		}
	}
	if len(ids) < 200 {
		t.Errorf("only %d rules were read", len(ids))
	}
}

func TestFindKnown(t *testing.T) {
	key := strings.Repeat("0a1b2c3d4e5f6978", 2)
	for text, want := range map[string]string{
		"use PMAK-" + key[:24] + "-" + key + "ab now": "postman-api-token",
		"my_auth_code = '" + key + "'":                GenericRule,
		"primary_key = '" + key + "'":                 "",
		"auth_code = 'aaaaaaaaaaaaaaaa1'":             "",
	} {
		got := ""
		for _, m := range FindKnown(text) {
			got = m.Rule
			if !strings.HasPrefix(text[m.Start:], m.Secret) || !strings.Contains(m.Secret, key) {
				t.Errorf("%q gives %+v", text, m)
			}
		}
		if got != want {
			t.Errorf("%q matches %q, want %q", text, got, want)
		}
	}
}
