package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/hook"
	"github.com/brainspike/brainspike/host/internal/install"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/client"
)

// events sends each registered command what its client would.
func (c *checker) events(ctx context.Context, agents []agentChecker, answers []fanout.Answer) {
	title := sync.OnceValue(func() string { return install.KnownTitle(ctx, c.session, pick.Prompt) })
	for _, agent := range agents {
		if agent.command != "" {
			agent.tryEvents(ctx, title(), answers)
		}
	}
}

// tryEvents is given a title that must get a crumb, if any layer has one.
func (c agentChecker) tryEvents(ctx context.Context, title string, answers []fanout.Answer) {
	prompt := func(text string) string {
		data, _ := json.Marshal(map[string]string{"hook_event_name": c.agent.EventName(client.Prompt), "cwd": c.session.Project.Cwd, "prompt": text})
		return string(data)
	}
	try := func(name, input, wanted string, good func(block string) bool) {
		start := time.Now()
		block, err := c.send(ctx, input)
		if err == nil && !good(block) {
			err = fmt.Errorf("expected %s, and got %.120q", wanted, block)
		}
		if err != nil {
			c.add(name, Fail, err.Error(), "run `brainspike install"+c.agent.Flag()+"` again; to see the error, pipe an event to `brainspike hook`")
		} else {
			c.add(name, OK, fmt.Sprintf("%s, in %v", wanted, time.Since(start).Round(time.Millisecond)), "")
		}
	}
	silent := func(block string) bool { return block == "" }

	if title != "" {
		try("real event", prompt(title), "a crumb", func(block string) bool { return strings.Contains(block, "` for more") })
	} else {
		c.add("real event", Skip, "no layer offers a memory to ask about", "")
	}
	// The reminder proves that the hook ran, which `|| true` would otherwise hide. The word
	// has no digits, since with them it would be taken for a password.
	novel := prompt("zq" + strings.Map(func(r rune) rune { return max('a', r) }, strings.ToLower(rand.Text()[:12])))
	if slices.ContainsFunc(answers, func(a fanout.Answer) bool { return a.State == crumb.Answered && a.Health.Pending == 0 }) {
		try("novel event", novel, "a block", func(block string) bool { return strings.HasPrefix(block, render.Open) })
	} else {
		try("novel event", novel, "a clean exit", func(string) bool { return true })
	}
	try("empty event", "", "silence", silent)
	try("malformed event", `{"prompt": [`, "silence", silent)
}

// send returns the context in the command's reply.
func (c agentChecker) send(ctx context.Context, input string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", c.command)
	cmd.Dir = c.session.Project.Cwd
	cmd.Stdin = strings.NewReader(input)
	cmd.WaitDelay = time.Second
	// Run by Copilot CLI, doctor has the variable for which the hook adds a line for the screen.
	cmd.Env = append(os.Environ(), hook.DoctorVariable+"=1", "COPILOT_CLI_BINARY_VERSION=", "CLAUDE_PROJECT_DIR="+c.session.Project.Root)
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		return "", cmp.Or(ctx.Err(), err)
	}
	return c.agent.PromptContext(out)
}
