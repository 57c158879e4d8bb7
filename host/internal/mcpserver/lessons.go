package mcpserver

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type rememberInput struct {
	Text     string   `json:"text" jsonschema:"one sentence of at most 200 characters, which the user said"`
	When     []string `json:"when,omitempty" jsonschema:"when agents need it: always (the default), edit:GLOB, command:REGEX, finish or topic"`
	Global   bool     `json:"global,omitempty" jsonschema:"keep it for all the user's projects"`
	Replaces string   `json:"replaces,omitempty" jsonschema:"the key of a lesson that no longer holds"`
	place
}

type lessonsInput struct{ place }

type forgetInput struct {
	Key string `json:"key" jsonschema:"lessons:ID, or the key of a conversation or an exchange"`
	place
}

func remember(ctx context.Context, in rememberInput) (*mcp.CallToolResult, any, error) {
	args := []string{"remember"}
	for _, when := range in.When {
		args = append(args, "--when="+when)
	}
	if in.Global {
		args = append(args, "--global")
	}
	if in.Replaces != "" {
		args = append(args, "--replaces="+in.Replaces)
	}
	return in.print(ctx, args, in.Text)
}

func listLessons(ctx context.Context, in lessonsInput) (*mcp.CallToolResult, any, error) {
	return in.print(ctx, []string{"lessons"}, "")
}

// forget leaves it to the client to ask the user, as it does for a tool that destroys.
func forget(ctx context.Context, in forgetInput) (*mcp.CallToolResult, any, error) {
	return in.print(ctx, []string{"forget", "--yes"}, in.Key)
}

// print runs a command whose output is for reading.
func (p place) print(ctx context.Context, args []string, text string) (*mcp.CallToolResult, any, error) {
	stdout, warnings, err := p.run(ctx, args, text, 0)
	if err != nil {
		return nil, nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.TrimSpace(string(stdout) + warnings)}}}, nil, nil
}
