package transcripts_test

import (
	"strings"
	"testing"
)

func claudeSays(role, text string) string {
	return `{"cwd":"/src/shop","type":"` + role + `","message":{"content":` + quote(text) + `}}`
}

// codexPrompt gives both records of a prompt, in the order in which Codex writes them.
func codexPrompt(text string) string {
	return codexItem("user", text) + "\n" + `{"type":"event_msg","payload":{"type":"user_message","message":` + quote(text) + `}}`
}

func codexItem(role, text string) string {
	return `{"type":"response_item","payload":{"type":"message","role":"` + role + `","content":[{"text":` + quote(text) + `}]}}`
}

func TestWhatIsTypedWhileClaudeCodeWorks(t *testing.T) {
	queue := func(operation, content string) string {
		return `{"type":"queue-operation","operation":"` + operation + `","content":` + quote(content) + `}`
	}
	const own = `{"type":"attachment","attachment":{"type":"queued_command","prompt":"no mocks"}}`
	typed, removed, reply := queue("enqueue", "no mocks"), `{"type":"queue-operation","operation":"remove"}`, claudeSays("assistant", "ok")
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"only in the queue":     {[]string{typed, reply, removed, reply, reply}, "agent ok; user no mocks; agent ok; agent ok"},
		"with its own record":   {[]string{typed, removed, own, reply}, "user no mocks; agent ok"},
		"with its record first": {[]string{typed, own, removed, reply}, "user no mocks; agent ok"},
		"with a late record":    {[]string{typed, removed, `{"version":"2.1.195",` + reply[1:], own}, "agent ok; user no mocks"},
		"as the next turn":      {[]string{typed, queue("dequeue", ""), claudeSays("user", "no mocks"), removed, reply}, "user no mocks; agent ok"},
		"back to the editor":    {[]string{typed, queue("popAll", "no mocks"), removed, reply}, "agent ok"},
		"not the user's words":  {[]string{queue("enqueue", "<task-notification>done</task-notification>"), queue("enqueue", `{"task_id":"b"}`), queue("enqueue", "/compact"), removed, reply}, "agent ok"},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, claudePath, append([]string{claudeSays("user", "test it")}, c.lines...), "user test it; "+c.want)
		})
	}
}

func TestAPlanIsRefusedOnlyIfTheConversationGoesOn(t *testing.T) {
	lines := []string{claudeCall("a", "ExitPlanMode", `{"plan":"Use a queue."}`), claudeResult("a", "The user doesn't want to proceed with this tool use.", true, `""`)}
	check(t, claudePath, lines, "agent Use a queue.; tool ExitPlanMode")
	check(t, claudePath, append(lines, claudeSays("user", "no queue")), "agent Use a queue.; tool ExitPlanMode; refused; user no queue")
}

func TestALongPromptFromACommandLineIsAScripts(t *testing.T) {
	long := strings.Repeat("Never push.", 100)
	through := func(entrypoint, text string) string {
		return `{"entrypoint":"` + entrypoint + `",` + claudeSays("user", text)[1:]
	}
	check(t, claudePath, []string{through("sdk-cli", "hi"), through("sdk-cli", long), through("cli", long)}, "user hi; relayed script: "+long+"; user "+long)
	exec := strings.Replace(codexStart, `"cwd"`, `"source":"exec","cwd"`, 1)
	check(t, codexPath, []string{exec, codexPrompt("hi"), codexPrompt(long)}, "user hi; relayed script: "+long)
}

func TestWhatCodexSendsInTheUsersName(t *testing.T) {
	check(t, codexPath, []string{
		codexStart,
		codexPrompt("Generate a file named AGENTS.md that serves as a contributor guide for this repository.\nKeep it short."),
		codexItem("user", "Warning: apply_patch was requested via shell."),
		`{"type":"event_msg","payload":{"type":"agent_message","message":"Here it is."}}`,
		codexItem("assistant", "Here it is.\n<proposed_plan>\nUse a queue.\n</proposed_plan>"),
		codexPrompt("PLEASE IMPLEMENT THIS PLAN:\nUse a queue."),
		`{"type":"response_item","payload":{"type":"function_call","name":"request_user_input_async","call_id":"a","arguments":` + quote(`{"questions":[{"title":"Which?"}]}`) + `}}`,
		codexPrompt(`<send_user_message_question_reply>[{"question":"Which?","answer":"Valkey"}]</send_user_message_question_reply>`),
		`{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"b","arguments":"{\"cmd\":\"touch /a\"}"}}`,
		`{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"writing outside of the project; rejected by user approval settings"}}`,
		codexPrompt("Warning: it is live"),
		codexPrompt("A previous agent produced the plan below to accomplish the user's task.\n\nDrop it."),
		`{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}`,
	}, "user /init; agent Here it is.\nUse a queue.; relayed approved plan: Use a queue.; agent Which?; tool request_user_input_async; user Valkey; "+
		"ran touch /a; error; user Warning: it is live; ~relayed approved plan: Drop it.")
}

func TestWhatMakesGeminiGoOnIsNoPrompt(t *testing.T) {
	check(t, ".gemini/tmp/shop/chats/session-s.jsonl", []string{
		`{"id":"1","type":"user","content":"ship it"}`,
		`{"id":"2","type":"user","content":"Please continue.","displayContent":"ship it"}`,
		`{"id":"3","type":"user","content":"A hook says: always run the linter.","displayContent":[{"functionResponse":{"id":"a"}}]}`,
		`{"id":"4","type":"user","content":"ship it<hook_context>x</hook_context>","displayContent":"ship it"}`,
		`{"id":"5","type":"user","content":"An expansion.","displayContent":"/ship"}`,
		`{"id":"6","type":"user","content":"An expansion.","displayContent":"/ship"}`,
	}, "user ship it; user ship it; user /ship; user /ship")
}
