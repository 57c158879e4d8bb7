package past

// Phrases are in lower case, with no apostrophes or punctuation.

// explicitPhrases surely refer to the past.
var explicitPhrases = []string{
	"did we", "didnt we", "have we", "havent we", "had we", "did i", "didnt i", "have i ever", "were we", "werent we",
	"why did", "why was", "why were", "why do we", "why dont we", "why are we", "why arent we", "why we",
	"when did", "when was", "when were", "when we added", "since when", "how was", "how come we",
	"who added", "who changed", "who removed", "who wrote", "who introduced", "who decided", "who broke",
	"which commit", "what commit", "which release", "which pr", "what changed", "what was the reason", "reason we", "history of",
	"last time", "previously", "originally", "in the past", "a while ago", "a while back", "the other day", "back then", "back when",
	"last session", "previous session", "earlier session", "last conversation", "previous conversation", "earlier conversation", "last chat",
	"we used to", "it used to", "this used to", "that used to", "used to work", "used to be", "regression", "regressed",
	"do you remember", "remember when", "remember how", "remember why", "remember what", "i remember", "i recall", "do you recall", "remind me",
	"i thought we", "we recently", "we decided", "we discussed", "we talked", "we agreed", "we tried", "we fixed", "we had", "we did", "we added", "we removed",
	"we changed", "we switched", "we dropped", "we reverted", "we chose", "we solved", "we already", "we ever", "we once",
	"was added", "was removed", "was introduced", "was changed", "was fixed", "was reverted", "were added", "were removed",
	"seen this before", "happened before", "this before", "like before",
	"之前", "上次", "上回", "以前", "当初", "當初", "先前", "什么时候", "什麼時候", "前回", "この前", "いつから", "経緯", "지난번", "예전에", "저번",
	"la última vez", "la dernière fois", "letztes mal", "letzten mal", "da última vez", "в прошлый раз",
}

// reasonPhrases ask for a reason, which a commit or a conversation may hold.
var reasonPhrases = []string{
	"why", "how come", "reason for", "rationale", "on purpose", "intentional", "intentionally",
	"为什么", "為什麼", "为何", "為何", "なぜ", "どうして", "なんで", "왜 ", "por qué", "pourquoi", "warum", "wieso", "почему",
}

// retryVerbs make "again" a request to repeat a step.
var retryVerbs = []string{"try", "run", "check", "do", "look", "read", "review", "push", "commit", "start", "say", "never", "once"}

// resumePhrases ask for the latest work, whatever else the sentence says.
var resumePhrases = []string{
	"we left off", "we leave off", "i left off", "i leave off", "you left off", "you leave off", "we left it", "we leave it off", "we leave things",
	"where did we stop", "where we stopped", "where did i stop", "where i stopped", "where did we get to", "where we got to",
	"上次做到", "上次进行到", "上次進行到", "继续上次", "繼續上次", "接着上次", "接著上次", "前回の続き", "昨日の続き", "どこまでやった", "어디까지 했",
	"dónde lo dejamos", "donde lo dejamos", "où en étions-nous", "wo waren wir", "onde paramos", "на чём мы остановились", "на чем мы остановились",
}

// goOnPhrases tell the agent to go on, and ask nothing.
var goOnPhrases = []string{"continue", "resume", "pick up", "carry on", "keep going"}

// unspacedRecapPhrases ask what was done. They need a time beside them.
var unspacedRecapPhrases = []string{
	"做了什么", "做了什麼", "做了哪些", "改了什么", "改了什麼", "干了什么", "何をした", "何をしました", "何をやった", "何した", "뭐 했", "뭐했",
	"qué hicimos", "was haben wir", "quavons-nous fait", "o que fizemos", "что мы делали",
}

// ongoingPhrases ask for the latest work with no time beside them.
var ongoingPhrases = []string{
	"where were we", "where was i", "what were we", "what was i", "what we were", "what i was", "what have we been", "what have i been",
	"catch me up", "up to speed",
}

// latelyPhrases name the latest work without naming a time.
var latelyPhrases = []string{
	"last", "latest", "lately", "recently", "recent", "previous", "previously", "earlier", "上次", "最近", "前回", "지난번",
}

// recapCues ask what happened, or to go on with it.
var recapCues = []string{
	"what did", "what have", "what has", "what had", "what was", "what were", "what got", "what happened", "what changed", "whats changed",
	"whats been", "what we did", "what i did", "what you did", "what we worked", "what i worked", "what weve", "what ive",
	"recap", "summarize", "summarise", "summary", "remind", "continue", "resume", "pick up", "carry on",
}

// recapWords are all the words, beside those of time, that a recap may use. Any other
// word is a subject, and is searched for.
var recapWords = []string{
	"a", "about", "accomplish", "accomplished", "again", "all", "an", "and", "been", "brief", "briefly", "bring", "can", "carry", "catch", "change",
	"changed", "changes", "chat", "claude", "commit", "commits", "committed", "context", "continue", "conversation", "conversations", "could", "did",
	"discuss", "discussed", "do", "doing", "done", "during", "earlier", "everything", "exactly", "finish", "finished", "for", "from", "get",
	"give", "good", "got", "had", "happened", "has", "have", "hello", "here", "hey", "hi", "i", "in", "is", "it", "ive", "just", "land", "landed",
	"lately", "latest", "let", "lets", "list", "me", "my", "now", "of", "ok", "okay", "on", "our", "over", "pick", "please", "previous",
	"previously", "progress", "project", "quick", "quickly", "recap", "recent", "recently", "remember", "remind", "repo", "resume", "session",
	"sessions", "ship", "shipped", "short", "show", "so", "speed", "standup", "summarise", "summarize", "summary", "talk", "talked", "talking",
	"task", "tell", "that", "the", "thing", "things", "time", "to", "together", "up", "us", "was", "we", "were", "weve", "what", "whats",
	"where", "with", "work", "worked", "working", "you",
}
