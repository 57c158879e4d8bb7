package archive

import (
	"testing"
	"time"
)

func TestTheSameWordsAreACopyInAForkButNotLaterInOneConversation(t *testing.T) {
	said := func(line int) Exchange {
		return Exchange{Line: line, Began: time.Unix(int64(line), 0), Steps: []Step{{Kind: Prompt, Text: "go on"}}}
	}
	parent, fork := Head{Origin: Origin{Session: "a"}}, Head{Origin: Origin{Session: "b"}, Parent: "a"}
	buriedBy := func(h Head) map[string]bool {
		buried := map[string]bool{}
		for _, hash := range h.Buries(said(1)) {
			buried[hash] = true
		}
		return buried
	}
	if parent.IsAmong(said(5), buriedBy(parent)) {
		t.Error("a later exchange went with the first")
	}
	if !parent.IsAmong(said(1), buriedBy(parent)) || !fork.IsAmong(said(5), buriedBy(parent)) || !parent.IsAmong(said(5), buriedBy(fork)) {
		t.Error("the exchange or its copy stayed")
	}
}
