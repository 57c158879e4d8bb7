package switches

import "testing"

func TestAKeyMutesItsPartsAndAPathDoesNot(t *testing.T) {
	muted := Muted{"chats:a1", "chats:b2.7", "/p/docs", "links:https://example.com"}
	for _, c := range []struct {
		probe, key string
		want       bool
	}{
		{"chats", "a1", true}, {"chats", "a1.12", true}, {"chats", "a12.1", false}, {"other", "a1.12", false},
		{"chats", "b2.7", true}, {"chats", "b2.70", false}, {"chats", "b2", false},
		{"docs", "/p/docs/a.md", true}, {"docs", "/p/docs.md", false}, {"links", "https://example.com.au", false},
	} {
		if got := muted.Has(c.probe, c.key, c.key); got != c.want {
			t.Errorf("%s:%s is muted: %v", c.probe, c.key, got)
		}
	}
}
