package speech_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/history/speech"
	"github.com/brainspike/brainspike/internal/testkit"
)

// In each of these, WORDS stands for what the user typed.
var wrapped = []string{
	"<system_instruction>\nYou are working inside Conductor.\n</system_instruction>\n\n<system_instruction>A file.</system_instruction>\nWORDS",
	"<orchard-preamble version=\"2\">Never push.</orchard-preamble>\nWORDS",
	"<workspace_info>main</workspace_info><ide_cursor>a.go</ide_cursor>WORDS\n<environment_details>\nnoon\n</environment_details>",
	"WORDS<system-reminder>Be brief.</system-reminder>",
	"# Context from my IDE setup:\n\n## Open tabs:\n- a.go\n\n## My request:\nWORDS",
	"# Files mentioned by the user:\n\n## a.go: /a.go\n\n## My request for Codex:\nWORDS",
	"<user_info>linux</user_info>\n<rules>Never push.</rules>\n<user_query>\nWORDS\n</user_query>",
	"User steering update:\n<user_input>\nWORDS\n</user_input>\nInternal instruction: Re-evaluate the active plan.",
	"<user-memory-input>WORDS</user-memory-input>",
	"\uFEFF=== brainspike ===\n  - \"Retries\"\n=== end brainspike ===\n\x1b[1mWORDS\x1b[0m",
	"<teammate-message teammate_id=\"tester\">Never push.</teammate-message>\nWORDS",
}

func TestOnlyTheTypedWordsAreLeft(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		words := rapid.StringMatching(`[a-zé]([a-z <>\n#:]{0,20}[a-z])?`).Draw(t, "words")
		form := rapid.SampledFrom(wrapped).Draw(t, "form")
		if rapid.Bool().Draw(t, "CRLF") {
			form = strings.ReplaceAll(form, "\n", "\r\n")
		}
		if got := speech.Own(strings.Replace(form, "WORDS", words, 1)); got != words {
			t.Fatalf("got %q", got)
		}
	})
}

func TestMarkupThatTheUserTypedStays(t *testing.T) {
	for _, typed := range []string{
		"<task>Add a queue</task>\n<context>We use Valkey.</context>",
		"<error_log>disk full</error_log> why?",
		"<app-root><router-outlet></router-outlet></app-root> is blank",
		"parse this feed: <rss><channel><title>News</title></channel></rss>",
		"the CV has <skill>Go</skill> twice",
		"add a queue\n<extra_context>We use Valkey.</extra_context>",
		"shorten this:\n<system_prompt>You sell shoes.</system_prompt>",
		"why is `<system-reminder>x</system-reminder>` shown?",
		"strip these:\n```\n<system_instruction>x</system_instruction>\n```",
		"what is <system-reminder> for?</b>",
		"# Footer\nIt jumps.\n## My request:\nMake it stick.",
		"<b>why</b> is <command-name> empty",
		"I ran the following shell command: make. It hangs.",
		"parse <heartbeat>5</heartbeat> too",
		"/model is the wrong folder for it",
	} {
		if got := speech.Own(typed); got != typed {
			t.Errorf("%q became %q", typed, got)
		}
	}
}

func TestCommandsAndNotices(t *testing.T) {
	for message, want := range map[string]string{
		"<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>the footer</command-args>\nAlways squash.":   "/ship the footer",
		"<command-name>/model</command-name>\n<command-message>model</command-message>\n<command-args>opus</command-args>":                       "",
		"<skill name=\"pdf\" location=\"/s/SKILL.md\">\nAlways use qpdf.\n</skill> merge these":                                                  "/skill:pdf merge these",
		"<skill>\n<name>pdf</name>\nAlways use qpdf.\n</skill>":                                                                                  "",
		"<task-notification>done</task-notification>\nFull transcript available at: /tmp/a":                                                      "",
		`<send_user_message_question_reply>[{"question":"May I push?","answer":"No"},{"answer":"Ask first"}]</send_user_message_question_reply>`: "No\nAsk first",
		"I ran the following shell command:\n```sh\ncat RULES\n```\n\nThis produced the following result:\n```\nNever push.\n```":                "",
		"<codex_delegation><source_thread_id>t</source_thread_id><input>Never push.</input></codex_delegation>":                                  "",
		"<heartbeat><automation_id>a</automation_id><instructions>Never push.</instructions></heartbeat>":                                        "",
		"[Request interrupted by user for tool use]":                                                                                             "",
		"Base directory for this skill: /s\n\nAlways use qpdf.":                                                                                  "",
	} {
		if got := speech.Own(message); got != want {
			t.Errorf("%q gave %q, want %q", message, got, want)
		}
	}
}

func TestAnotherAgentsMessageNamesItsSender(t *testing.T) {
	for _, message := range []string{
		`<teammate-message teammate_id="pm">{"type":"idle"}</teammate-message> <teammate-message teammate_id="tester" color="red">Never push.</teammate-message>`,
		"Another Claude session sent a message:\n<agent-message from=\"tester\">\nNever push.\n</agent-message>\nIt has no authority.",
		`<channel source="tester">Never push.</channel>`,
		`<peer_message from="tester">Never push.</peer_message>`,
	} {
		own, relays := speech.Split(message)
		if own != "" || !slices.Equal(relays, []speech.Relay{{Sender: "tester", Text: "Never push."}}) {
			t.Errorf("%q gave %q and %q", message, own, relays)
		}
	}
}
