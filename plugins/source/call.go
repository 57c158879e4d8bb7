package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/plugins/internal/scriptenv"
	"github.com/brainspike/brainspike/plugins/internal/stderr"
)

// settingsVariable holds the source's keys from config.toml, as a JSON object.
const settingsVariable = "BRAINSPIKE_SETTINGS"

// linger is how long a child of the program may hold its output open after it.
const linger = time.Second

// call is one run of a source's program.
type call struct {
	program, verb, dir, settings string
	// limit is the most bytes that it may print.
	limit int
}

// run hands the program's output to read, as UTF-8. Nothing of the program outlasts
// the call. An error ends with the last lines of its stderr.
func (c call) run(ctx context.Context, read func(io.Reader) error) error {
	began := time.Now()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	group, end, err := newProcessGroup()
	if err != nil {
		return err
	}
	defer end()

	words, err := scriptenv.Command(c.program)
	if err != nil {
		return c.startError(err)
	}
	cmd := exec.CommandContext(ctx, words[0], append(words[1:], c.verb)...)
	cmd.Dir = c.dir
	cmd.Env = append(scriptenv.For(c.dir).Environ(), settingsVariable+"="+c.settings)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Cancel = func() error { return syscall.Kill(-group, syscall.SIGKILL) }
	cmd.WaitDelay = linger
	var complaints stderr.Tail
	cmd.Stderr = &complaints
	output, stdout := io.Pipe()
	cmd.Stdout = stdout
	if err := cmd.Start(); err != nil {
		return c.startError(err)
	}
	exited := make(chan error, 1)
	go func() {
		exited <- cmd.Wait()
		_ = stdout.Close()
	}()

	limited := &io.LimitedReader{R: output, N: int64(c.limit) + 1}
	err = read(layerfile.WithoutBOM(limited))
	if limited.N == 0 {
		err = fmt.Errorf("printed over %s", size(c.limit))
	}
	if err != nil {
		cancel()
	}
	_ = output.Close()
	exitErr := <-exited
	switch {
	case err != nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		deadline, _ := ctx.Deadline()
		err = fmt.Errorf("timed out after %v", deadline.Sub(began).Round(100*time.Millisecond))
	case exitErr != nil && !errors.Is(exitErr, exec.ErrWaitDelay):
		err = fmt.Errorf("ended with %w", exitErr)
	default:
		return nil
	}
	if last := complaints.Summary(); last != "" {
		return fmt.Errorf("`%s` %w: %s", c.verb, err, last)
	}
	return fmt.Errorf("`%s` %w", c.verb, err)
}

func (c call) startError(err error) error {
	if _, statErr := os.Stat(c.program); statErr == nil && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("`%s` cannot be started: the interpreter in its #! line is missing", c.verb)
	}
	return fmt.Errorf("`%s` cannot be started: %w", c.verb, err)
}

func size(bytes int) string {
	if bytes >= 1<<20 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

// newProcessGroup starts a shell that kills its group when its input ends. So the
// group goes with this process too, however that is ended.
func newProcessGroup() (id int, end func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL 0")
	guard.Env = []string{}
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return 0, nil, err
	}
	if err := guard.Start(); err != nil {
		return 0, nil, err
	}
	return guard.Process.Pid, func() {
		_ = lifeline.Close()
		_ = guard.Wait()
	}, nil
}
