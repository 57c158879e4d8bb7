package past

import (
	"slices"
	"strings"
	"sync"

	"github.com/brainspike/brainspike/internal/engine/text"
)

// English cues are read from a sentence's grammar. Other languages have only their commonest phrases.
var (
	questionWords = []string{"what", "whats", "why", "when", "where", "who", "how", "which"}
	pastVerbs     = []string{"did", "didnt", "was", "were", "had", "have", "havent"}
	speakers      = []string{"we", "i"}
	earlier       = []string{"last", "previous", "earlier"}
	occasions     = []string{"time", "session", "conversation", "chat"}
	auxiliaries   = []string{"is", "are", "was", "were", "does", "did", "has", "would"}
	// pointers are the words by which a question leans on the running conversation, or proposes a step in it.
	pointers = []string{"this", "it", "these", "those", "here", "now", "you", "your", "should"}

	askingPhrases = []string{
		"which commit", "which release", "history of", "since when", "you remember", "remind me", "used to work",
		"之前", "上次", "以前", "当初", "當初", "先前", "什么时候", "什麼時候", "前回", "この前", "経緯", "지난번", "예전에",
		"última vez", "dernière fois", "letztes mal", "letzten mal", "в прошлый раз",
	}
	hintingPhrases = []string{
		"why", "again", "still", "before", "earlier", "previously", "recently", "originally", "already", "remember", "ago", "how come",
		"为什么", "為什麼", "なぜ", "どうして", "왜 ", "por qué", "pourquoi", "warum", "почему",
	}
	// stoppedPhrases ask where the work stands.
	stoppedPhrases = []string{
		"left off", "leave off", "we leave things", "we stopped", "did we stop", "did i stop", "did we get to", "where were we", "where was i",
		"what were we", "what was i", "what have we been", "catch me up", "up to speed",
		"上次做到", "继续上次", "繼續上次", "前回の続き", "昨日の続き", "どこまでやった", "어디까지 했",
		"lo dejamos", "où en étions-nous", "wo waren wir", "onde paramos", "мы остановились",
	}
	// reportPhrases ask for an account, if a time stands beside them.
	reportPhrases = []string{
		"recap", "summarize", "summarise", "summary", "做了", "改了什", "何をし", "何をやった", "뭐 했", "qué hicimos", "was haben wir", "что мы делали",
	}
	latelyPhrases = []string{"last", "lately", "recently", "recent", "上次", "最近", "前回", "지난번"}
	goOnPhrases   = []string{"continue", "resume", "pick up", "carry on"}
)

// recapTerms are no subject in a request for a recap, though they would be elsewhere.
var recapTerms = sync.OnceValue(func() []text.Term {
	const others = "session chat time previous accomplish progress ship land standup status claude codex gemini copilot agent 工作 作業"
	return text.SearchTerms(others + " " + strings.Join(slices.Concat(stoppedPhrases, reportPhrases, latelyPhrases, goOnPhrases), " "))
})

// asksByItself reports whether the sentence asks for a fact or an account, and could open a
// conversation as it stands. "Where are we hosting Airflow?" could, and "does it work?" could not.
func (s sentence) asksByItself() bool {
	first, second := s.words[0], s.words[min(1, len(s.words)-1)] // as in "in which year"
	asks := slices.Contains(questionWords, first) || slices.Contains(questionWords, second) ||
		slices.Contains(auxiliaries, first) || slices.Contains(reportPhrases, first)
	return asks && !s.hasAny(pointers) && !strings.HasSuffix(s.spaced, " that ")
}

// asksAboutPast knows "did we", "why was", "who added", "was removed", "why do we" and "last time".
func (s sentence) asksAboutPast() bool {
	return s.hasPair(pastVerbs, speakers) || s.hasPair(earlier, occasions) || s.hasAny(askingPhrases) ||
		s.hasPair([]string{"why", "when"}, []string{"did", "was", "were"}) || s.hasPastTenseAfter([]string{"who", "what"}) ||
		s.hasPair([]string{"was", "were"}, []string{"added", "removed", "introduced", "reverted"}) || s.has("why") && s.has("we")
}

// hintsAtPast also knows statements, such as "we decided".
func (s sentence) hintsAtPast() bool {
	return s.hasAny(hintingPhrases) || s.hasPastTenseAfter([]string{"we", "i", "you", "weve", "just"})
}

func (s sentence) hasPastTenseAfter(subjects []string) bool {
	for i := 1; i < len(s.words); i++ {
		verb := s.words[i]
		isRegular := strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "eed")
		if slices.Contains(subjects, s.words[i-1]) && (isRegular || slices.Contains([]string{"did", "made", "wrote", "broke", "chose", "said"}, verb)) {
			return true
		}
	}
	return false
}

// asksForLatest reports whether the sentence asks what was done, or to go on with it. It may
// name a subject too. dated says whether it names a time.
func (s sentence) asksForLatest(dated, opening bool) bool {
	saysWhen := dated || s.hasAny(latelyPhrases) || s.hasPair(earlier, occasions)
	if s.hasAny(goOnPhrases) {
		// A bare "continue" is small talk.
		return saysWhen || opening && (s.hasAny(stoppedPhrases) || len(text.Terms(s.text)) == 1 && s.has("resume"))
	}
	asksWhat := s.hasAny([]string{"what", "whats"}) && (s.hasAny(pastVerbs) || s.hasPair(earlier, occasions) || s.hasPastTenseAfter([]string{"what", "whats", "we", "i", "been"}))
	return s.hasAny(stoppedPhrases) || saysWhen && (asksWhat || s.hasAny(reportPhrases))
}
