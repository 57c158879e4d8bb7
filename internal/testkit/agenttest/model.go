package agenttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// model answers each request with its next Turn, in the API that the path names.
type model struct {
	url string

	mu           sync.Mutex
	turns        []Turn
	requests     []string
	scriptAsides bool
}

func newModel(t testing.TB, turns []Turn) *model {
	m := &model{turns: turns}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) requestTexts() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var stream func(id string, turn Turn) []object
	switch {
	case strings.HasSuffix(r.URL.Path, "/v1/messages"):
		stream = messagesStream
	case strings.HasSuffix(r.URL.Path, "/chat/completions"):
		stream = chatStream
	case strings.HasSuffix(r.URL.Path, "/responses"):
		stream = responsesStream
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		stream = geminiStream
	}
	var body object
	if stream == nil || json.NewDecoder(r.Body).Decode(&body) != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range stream(m.next(body)) {
		data, _ := json.Marshal(event)
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	if strings.HasSuffix(r.URL.Path, "/chat/completions") {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

// next records a request, and returns the reply to it with an id.
func (m *model) next(body object) (string, Turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if tools, _ := body["tools"].([]any); len(tools) == 0 && !m.scriptAsides {
		return "aside", Turn{Text: "Title"}
	}
	delete(body, "tools")
	n := len(m.requests)
	m.requests = append(m.requests, allStrings(body))
	id := fmt.Sprintf("call_%p_%d", m, n)
	if n >= len(m.turns) {
		return id, Turn{Text: "UNSCRIPTED"}
	}
	return id, m.turns[n]
}

// allStrings joins the strings of a JSON value, one on each line.
func allStrings(v any) string {
	var out strings.Builder
	switch v := v.(type) {
	case string:
		return v + "\n"
	case []any:
		for _, item := range v {
			out.WriteString(allStrings(item))
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			out.WriteString(allStrings(v[key]))
		}
	}
	return out.String()
}

func arguments(turn Turn) string {
	data, _ := json.Marshal(turn.Input)
	return string(data)
}

// messagesStream is a reply of Anthropic's API.
func messagesStream(id string, turn Turn) []object {
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": turn.Text}
	stop := "end_turn"
	if turn.Tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": turn.Tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": arguments(turn)}
		stop = "tool_use"
	}
	return []object{
		{"type": "message_start", "message": object{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock",
			"content": []any{}, "usage": object{"input_tokens": 1, "output_tokens": 1},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 1}},
		{"type": "message_stop"},
	}
}

// chatStream is a reply of OpenAI's chat API.
func chatStream(id string, turn Turn) []object {
	delta := object{"role": "assistant", "content": turn.Text}
	reason := "stop"
	if turn.Tool != "" {
		call := object{"index": 0, "id": id, "type": "function", "function": object{"name": turn.Tool, "arguments": arguments(turn)}}
		delta = object{"role": "assistant", "tool_calls": []object{call}}
		reason = "tool_calls"
	}
	chunk := func(choice object) object {
		return object{"id": id, "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": []object{choice}}
	}
	last := chunk(object{"index": 0, "delta": object{}, "finish_reason": reason})
	last["usage"] = object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
	return []object{chunk(object{"index": 0, "delta": delta}), last}
}

// responsesStream is a reply of OpenAI's responses API.
func responsesStream(id string, turn Turn) []object {
	var item object
	switch {
	case turn.Tool == "":
		item = object{"type": "message", "role": "assistant", "id": id, "content": []object{{"type": "output_text", "text": turn.Text}}}
	case turn.Text != "":
		item = object{"type": "custom_tool_call", "call_id": id, "name": turn.Tool, "input": turn.Text}
	default:
		item = object{"type": "function_call", "call_id": id, "name": turn.Tool, "arguments": arguments(turn)}
	}
	if turn.Namespace != "" {
		item["namespace"] = turn.Namespace
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}

// geminiStream is a reply of Google's API.
func geminiStream(_ string, turn Turn) []object {
	part := object{"text": turn.Text}
	if turn.Tool != "" {
		part = object{"functionCall": object{"name": turn.Tool, "args": turn.Input}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}
