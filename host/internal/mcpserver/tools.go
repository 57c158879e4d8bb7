package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/plugin/wire"
)

// place is a part of every tool's input.
type place struct {
	Directory string `json:"directory,omitempty" jsonschema:"absolute path of the project; by default, the one that is open"`
}

type searchInput struct {
	Query string `json:"query" jsonschema:"a few specific words, or a question"`
	Probe string `json:"probe,omitempty" jsonschema:"ask only this layer, such as markdown-docs"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most crumbs to return; 20 by default"`
	place
}

type seenInput struct {
	Term string `json:"term" jsonschema:"a URL, or a term to find exactly, in any letter case"`
	place
}

type showInput struct {
	Key string `json:"key" jsonschema:"PROBE:KEY, made of a crumb's probe and key"`
	place
}

type found struct {
	Crumbs []map[string]any `json:"crumbs" jsonschema:"each has probe, key, title and location: an id, a URL, or a path that may be relative to the directory"`
	// The host names failed layers on stderr, so that they are not taken for empty ones.
	Warnings string `json:"warnings,omitempty" jsonschema:"layers that could not be searched, and other problems"`
}

type seenOutput struct {
	Seen bool `json:"seen"`
	found
}

func search(ctx context.Context, in searchInput) (*mcp.CallToolResult, found, error) {
	args := []string{"search", "--probe=" + in.Probe}
	if in.Limit != 0 {
		args = append(args, fmt.Sprint("--limit=", in.Limit))
	}
	out, err := in.ask(ctx, args, in.Query, 0)
	return nil, out, err
}

func seen(ctx context.Context, in seenInput) (*mcp.CallToolResult, seenOutput, error) {
	const notSeen = 1
	out, err := in.ask(ctx, []string{"seen"}, in.Term, notSeen)
	return nil, seenOutput{Seen: len(out.Crumbs) > 0, found: out}, err
}

func show(ctx context.Context, in showInput) (*mcp.CallToolResult, any, error) {
	text, _, err := in.run(ctx, []string{"show"}, in.Key, 0)
	if err != nil {
		return nil, nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil, nil
}

// ask runs a command that prints crumbs.
func (p place) ask(ctx context.Context, args []string, text string, highest int) (found, error) {
	stdout, warnings, err := p.run(ctx, append(args, "--json"), text, highest)
	if err != nil {
		return found{}, err
	}
	out := found{Warnings: warnings}
	if err := json.Unmarshal(stdout, &out.Crumbs); err != nil {
		return found{}, fmt.Errorf("read the answer of brainspike %s: %w\n%s", args[0], err, warnings)
	}
	return out, nil
}

// run runs one of the host's commands. An exit status above highest is an error.
func (p place) run(ctx context.Context, args []string, text string, highest int) (stdout []byte, warnings string, err error) {
	if len(text) > wire.MaxText {
		return nil, "", fmt.Errorf("the text is over the limit of %d KiB; give a few words", wire.MaxText>>10)
	}
	if info, err := os.Stat(p.Directory); p.Directory != "" && (err != nil || !info.IsDir() || !filepath.IsAbs(p.Directory)) {
		return nil, "", fmt.Errorf("directory %.200q is not the absolute path of a folder", p.Directory)
	}
	host, err := paths.Beside("brainspike")
	if err != nil {
		return nil, "", err
	}
	if text != "" {
		args = append(args, "--", strings.ReplaceAll(text, "\x00", " ")) // no argument can hold a NUL
	}
	cmd := exec.CommandContext(ctx, host, args...)
	var stderr bytes.Buffer
	cmd.Dir = p.Directory
	cmd.Stderr = &stderr
	stdout, err = cmd.Output()
	warnings = strings.TrimSpace(stderr.String())
	if status := cmd.ProcessState.ExitCode(); status < 0 || status > highest {
		return nil, "", errors.New(cmp.Or(warnings, err.Error()))
	}
	return stdout, warnings, nil
}
