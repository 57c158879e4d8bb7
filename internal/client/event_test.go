package client

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestKinds(t *testing.T) {
	for _, c := range []struct {
		client *Client
		input  string
		want   Kind
	}{
		{Claude, `{"prompt":"x"} trailing`, Prompt},
		{Claude, "\uFEFF" + `{"prompt":"x","session_id":7,"transcript_path":null}`, Prompt},
		{Claude, `{"tool_name":"Grep"}`, Tool},
		{Claude, `{"prompt":"\n<task-notification>x"}`, Other},
		{Claude, `{"hook_event_name":"SessionEnd","prompt":"x"}`, Other},
		{Claude, `{"hook_event_name":"SubagentStop","agent_id":"a","agent_type":""}`, Other},
		{Claude, `{"hook_event_name":"SubagentStop","agent_id":"a","agent_type":"Explore"}`, Stop},
		{Codex, `{"hook_event_name":"Stop"}`, Stop},
		{Cursor, `{"hook_event_name":"stop","status":"completed"}`, Stop},
		{Gemini, `{"hook_event_name":"AfterAgent","prompt":"x"}`, Stop},
		{Gemini, `{"hook_event_name":"PreCompress","trigger":"auto"}`, Other},
		{Gemini, `{"hook_event_name":"PreCompress","trigger":"manual"}`, Compact},
	} {
		if e, err := Read(strings.NewReader(c.input), c.client); err != nil || e.Kind != c.want {
			t.Errorf("%s: kind %v, %v; want %v", c.input, e.Kind, err, c.want)
		}
	}
}

func TestGeminisCopyOfTheBriefingIsNoPrompt(t *testing.T) {
	e, _ := Read(strings.NewReader(`{"prompt":"<hook_context>Retry policy</hook_context>\n\nthanks"}`), Gemini)
	if got := strings.TrimSpace(e.Prompt); got != "thanks" || e.Name != "BeforeAgent" {
		t.Errorf("%s: %q", e.Name, got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"tool_name":"Bash","tool_input":{"command":"rg -e 'a|b' ."}}`))
	f.Add([]byte(`{"hook_event_name":"Stop","agent_id":"a","transcript_path":"/t.jsonl"}`))
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, client := range All {
			e, err := Read(bytes.NewReader(input), client)
			if err != nil {
				if strings.Contains(err.Error(), "internal error") {
					t.Fatal(err)
				}
				continue
			}
			var out bytes.Buffer
			if err := e.Write(&out, Reply{Context: e.Prompt + e.Command() + e.Transcript() + "."}); err != nil || !json.Valid(out.Bytes()) {
				t.Fatalf("%v: %s", err, out.Bytes())
			}
		}
	})
}
