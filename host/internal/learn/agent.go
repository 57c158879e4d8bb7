package learn

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/redact"
)

// answerTime is how long an agent may take over one part.
const answerTime = 10 * time.Minute

// isolations holds, for each agent that can be asked, what makes it answer its standard
// input with no tools, MCP servers or hooks, and keep no transcript.
var isolations = map[string]func(context.Context, *call) error{
	"claude": isolateClaude,
	"codex":  isolateCodex,
	"gemini": isolateGemini,
}

// agent is a coding agent that the user has installed.
type agent struct{ name, program string }

// findAgent looks on PATH, but not in the project, which may have put its own folders there.
func findAgent(name string, p project.Project) (agent, error) {
	c, err := client.Named(name)
	if err != nil {
		return agent{}, err
	}
	if isolations[c.Name] == nil {
		return agent{}, fmt.Errorf("learn --run cannot use %s; choose claude, codex or gemini, or ask %[1]s to run `brainspike learn`", c.Name)
	}
	for _, dir := range pathOutside(p) {
		if program, err := exec.LookPath(filepath.Join(dir, c.Program)); err == nil {
			return agent{c.Name, program}, nil
		}
	}
	return agent{}, fmt.Errorf("the program %s is not on PATH; install it, or choose another with --agent", c.Program)
}

func pathOutside(p project.Project) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || p.GitDir != "" && !project.HoldsHome(p.Root) && paths.Within(p.Root, project.Resolve(dir))
	})
}

// call is one start of an agent, in a folder that is removed afterwards.
type call struct {
	program, dir string
	args, env    []string
}

// ask gives the agent one prompt, and returns its answer. The caller holds the run's lock.
func (a agent) ask(ctx context.Context, p project.Project, prompt string) (answer string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTime, fmt.Errorf("it gave no answer in %v", answerTime))
	defer cancel()
	// The agent is not on our terminal, so it must be ended from here.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Agents read settings from the folders above too, and anyone can write to the one for
	// temporary files.
	c := call{program: a.program, dir: paths.Cache("learn", "work"), env: environment(p)}
	if err := errors.Join(os.RemoveAll(paths.Cache("learn")), os.MkdirAll(c.dir, 0o700)); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(paths.Cache("learn"))) }()
	if err := isolations[a.name](ctx, &c); err != nil {
		return "", err
	}
	// An agent attaches the file that a prompt names with @, even when it has no tools.
	output, err := c.run(ctx, strings.ReplaceAll(prompt, "@", `\u0040`), c.args...)
	return string(output), err
}

// environment is ours, without what would tie the agent to a running conversation.
func environment(p project.Project) []string {
	dropped := []string{"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "PWD"}
	for _, c := range client.All {
		dropped = append(dropped, c.SessionVariable)
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(dropped, name)
	})
	// An organisation can force hooks on an agent. Ours then still stays silent.
	return append(env, "BRAINSPIKE_OFF=1", "PATH="+strings.Join(pathOutside(p), string(filepath.ListSeparator)))
}

func (c *call) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.Dir, cmd.Env = c.dir, c.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	// Some agents are a launcher that starts the real program.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s: %w", c.program, context.Cause(ctx))
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		const explanation = 400 // bytes
		return nil, fmt.Errorf("%s failed with %w: %s", c.program, err, shortened(redact.Mask(stderr.String()+stdout.String()), 0, explanation))
	}
	return stdout.Bytes(), nil
}
