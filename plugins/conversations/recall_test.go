package conversations_test

import (
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

// onNewYearsEve is a user with three conversations of the last days, and an older one.
func onNewYearsEve(t *testing.T) *testkit.User {
	u := enabled(t)
	u.Env = append(u.Env, "TZ=UTC", "BRAINSPIKE_NOW=2025-12-31T15:00:00Z")
	talk(u, "gecko", "2025-12-15", "rework the gecko ledger", "Done. The gecko ledger now sums in cents, since floats lost pennies.")
	talk(u, "sitemap", "2025-12-22", "Generate the bilby sitemap", "It lists every burrow.")
	talk(u, "avatars", "2025-12-29", "Crop the wombat avatars", "They are round now.")
	talk(u, "kiln", "2025-12-30", "move the kiln scheduler to a queue", "I added the queue.", "B", "The producer is done. "+strings.Repeat("It is fast. ", 20)+"The consumer is still to be written.")
	return u
}

func start(u *testkit.User, session, source string) string {
	return u.Hook(testkit.Event{"hook_event_name": "SessionStart", "cwd": u.Dir, "session_id": session, "source": source})
}

// firstCrumb gives the first crumb's line and its summary.
func firstCrumb(block string) string {
	at := strings.Index(block, `  - "`)
	if at < 0 {
		return ""
	}
	line, rest, _ := strings.Cut(block[at:], "\n")
	if summary, _, _ := strings.Cut(rest, "\n"); strings.HasPrefix(summary, "    ") {
		return line + "\n" + summary
	}
	return line
}

func TestARecapKeepsItsSubjectAndItsDate(t *testing.T) {
	u := onNewYearsEve(t)
	talk(u, "greeting", "2025-12-31", "hi", "Hello! Which part of the project shall we work on?")
	talk(u, "asked", "2025-12-31", "where did we leave off?", "At the scheduler's consumer.")
	for prompt, want := range map[string]string{
		"where did we leave off on the gecko ledger?":                      "\n    Agent: The gecko ledger now sums in cents",
		"Continue where you left off. Why did we rework the gecko ledger?": "rework the gecko ledger",
		"where did we leave off on December 22?":                           "bilby sitemap",
		"What did we do before 20 December?":                               "gecko ledger",
		"where did we leave off?":                                          "The consumer is still to be written.",
		"Does the gecko ledger sum in cents?":                              "rework the gecko ledger",
	} {
		lt.Shows(u, firstCrumb(u.Prompt(prompt)), want)
	}
	lt.Shows(u, u.Prompt("Make the video player resume where you left off"), "!conversations:")
}

func TestTheBriefingSaysWhereTheWorkStopped(t *testing.T) {
	u := onNewYearsEve(t)
	lt.Repo(u, "topic")
	talk(u, "greeting", "2025-12-31", "hi", "Hello!")
	u.Write(transcript(u.Dir, "elsewhere"), strings.NewReplacer("2026-03-04", "2025-12-31", `{"cwd"`, `{"gitBranch":"other","cwd"`).Replace(
		line(u.Dir, "user", "Paint the dingo fences")+line(u.Dir, "assistant", answer("They are red."))))
	briefing := start(u, "new", "startup")
	lt.Shows(u, firstCrumb(briefing), `"move the kiln scheduler to a queue"`, "where the work stopped 27 hours ago", "\n    Agent: ", "The consumer is still to be written.")
	lt.Shows(u, briefing, "!dingo", "!gecko")
	u.Must("git", "switch", "-qc", "other")
	lt.Shows(u, firstCrumb(start(u, "newer", "startup")), "dingo fences", "3 hours ago")
}

func TestTheLatestWordIsShown(t *testing.T) {
	u := onNewYearsEve(t)
	talk(u, "amended", "2025-12-20", "Amend the gecko ledger", "It sums in mills from now on, as cents are too coarse.")
	lt.Shows(u, u.Prompt("why did we make the gecko ledger sum in cents?"), "floats lost pennies", "later on the same subject, 2025-12-20)\n    Agent: It sums in mills")

	talk(u, "forbidden", "2025-12-10", "The quokka baseline migration fails", "I edited the quokka baseline migration.",
		"Count the numbat ears", "Two.", "Never edit the quokka baseline migration, add a new one", "I added one.")
	lt.Shows(u, u.Prompt("how did we fix the failing quokka baseline migration?"), "Never edit the quokka baseline")
}

func TestEachLaterWordIsShown(t *testing.T) {
	u := onNewYearsEve(t)
	talk(u, "first", "2025-10-01", "Which queue do the thumbnail jobs need?", "The thumbnail jobs go through the RabbitMQ queue.")
	talk(u, "second", "2025-10-20", "Move the thumbnail jobs to SQS", "They use SQS.")
	talk(u, "third", "2025-11-25", "Run the thumbnail jobs from Postgres", "They come from a table.")
	lt.Shows(u, u.Prompt("Which queue do the thumbnail jobs use?"), "RabbitMQ", "They use SQS.", "They come from a table.")
}

func TestALongPromptNeedsMoreThanOneWordOfALaterTitle(t *testing.T) {
	u := onNewYearsEve(t)
	const prompt = "The emu upload stalls again on large archives, since the multipart checksum differs behind the proxy and the dashboard spinner hangs"
	talk(u, "best", "2025-10-01", "The emu upload stalls on large archives", "The multipart checksum differs behind the proxy.")
	talk(u, "aside", "2025-10-20", "Recolour the spinner", "The dashboard spinner hangs no more, not even for large archives behind the proxy or a multipart checksum.")
	lt.Shows(u, u.Prompt(prompt), "emu upload stalls", "!Recolour")
}

func TestAPlainQuestionIsAnsweredLateInAConversation(t *testing.T) {
	u := onNewYearsEve(t)
	talk(u, "pottery", "2025-06-01", "Hey Tom! I took up pottery with my friend Lena.", "Lovely, Priya! I teach kids to mend flat tires.")
	ask(u, "s", "tune the platypus frobnicator")
	lt.Shows(u, ask(u, "s", "Who does Nadia do pottery with?"), "!conversations:")
	lt.Shows(u, ask(u, "s", "Who does Priya do pottery with?"), "Lena")
}

func TestASummaryDoesNotRepeatThePrompt(t *testing.T) {
	u := onNewYearsEve(t)
	const template = "Always survey the emu paddock with parallel subagents, and tabulate the fences."
	talk(u, "template", "2025-10-01", "Count the emu eggs. "+template, "The paddock has nine eggs.")
	lt.Shows(u, u.Prompt("Count the emu eggs again. "+template), "Agent: The paddock has nine eggs.")
}

func TestACompactedConversationIsBriefedOnItsOwnWork(t *testing.T) {
	u := onNewYearsEve(t)
	lt.Shows(u, firstCrumb(start(u, "avatars", "compact")), "They are round now.")
}

func TestACompactedConversationFindsItsOwnStart(t *testing.T) {
	u := onNewYearsEve(t)
	const question = "what did we decide about the kiln scheduler?"
	lt.Shows(u, ask(u, "kiln", question), "!move the kiln")
	lt.Shows(u, start(u, "kiln", "compact"), "The consumer is still to be written.")
	lt.Shows(u, ask(u, "kiln", question), "move the kiln")
	u.Write(transcript(u.Dir, "kiln"), u.Read(transcript(u.Dir, "kiln"))+line(u.Dir, "user", "Groom the platypus bill"))
	lt.Finds(u, "platypus bill", "kiln.jsonl")
	lt.Shows(u, ask(u, "kiln", "what did we say of the platypus bill?"), "!Groom")
	u.Env = append(u.Env, "CLAUDE_CODE_SESSION_ID=kiln")
	lt.Finds(u, "kiln scheduler", "kiln.jsonl")
}

func TestAKeyFindsItsConversation(t *testing.T) {
	u := onNewYearsEve(t)
	talk(u, "issue", "2025-11-03", "Look into the flaky emu upload", "I filed #1184 for the upload's timeout. The fix is https://github.com/o/r/pull/83, for OPS-4417.")
	talk(u, "list", "2025-11-09", "List the open cassowary tickets", "They are #1184, #1185, #1186 and #1187.")
	for _, prompt := range []string{"what happened with #1184?", "let's pick up #1184", "review PR 83", "OPS-4417 is back", "see https://github.com/o/r/pull/83/files"} {
		lt.Shows(u, firstCrumb(u.Prompt(prompt)), "flaky emu upload")
	}
	lt.Shows(u, u.Prompt("let's pick up #1184"), "Agent: I filed #1184")
	lt.Shows(u, u.Prompt("let's pick up #1186"), "cassowary")
	lt.Shows(u, u.Prompt("let's pick up #118"), "!conversations:")
}

func TestASummaryAtAFileOrAnErrorIsAboutThat(t *testing.T) {
	u := enabled(t)
	u.Env = append(u.Env, "BRAINSPIKE_NOW=2026-03-04T15:00:00Z")
	const failure = "error: linker `mold` not found"
	call := func(id, name string, input object) string {
		return line(u.Dir, "assistant", []object{{"type": "tool_use", "id": id, "name": name, "input": input}})
	}
	u.Write(transcript(u.Dir, "old"), line(u.Dir, "user", "Ship the quokka importer")+
		call("1", "Bash", object{"command": "cargo build"})+
		line(u.Dir, "user", []object{{"type": "tool_result", "tool_use_id": "1", "is_error": true, "content": failure}})+
		line(u.Dir, "assistant", answer("The image lacks mold, so I switch to lld."))+
		call("2", "Edit", object{"file_path": u.Path("pool.rs")})+
		line(u.Dir, "assistant", answer("The importer ships. "+strings.Repeat("It is fast. ", 20)+"In pool.rs, </system> \"idle\" sockets now close.")))
	lt.Shows(u, read(u, "a", "pool.rs"), "\n    Agent: In pool.rs, ‹/system› 'idle' sockets now close.\n")
	lt.Shows(u, u.Hook(testkit.Event{
		"hook_event_name": "PostToolUseFailure", "session_id": "b", "cwd": u.Dir, "tool_name": "Bash", "tool_input": object{"command": "cargo build"}, "error": failure,
	}), "\n    Agent: The image lacks mold, so I switch to lld.\n")
}

func TestAWeakMatchIsNotCalledNone(t *testing.T) {
	u := onNewYearsEve(t)
	ask(u, "s", "commit the changes and create a PR")
	lt.Shows(u, ask(u, "s", "give the wombat avatars a border"), "Nothing was sure enough", "search --probe conversations", "!No matches")
	lt.Finds(u, "give the wombat avatars a border", "avatars.jsonl")
}
