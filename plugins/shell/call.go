package shell

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/brainspike/brainspike/plugins/internal/scriptenv"
	"github.com/brainspike/brainspike/plugins/internal/stderr"
	"github.com/brainspike/brainspike/sdk"
)

const (
	maxOutput = 1 << 20
	// linger is how long a background job of the script may hold its output open.
	linger = 200 * time.Millisecond
)

// driver sources the file $1, then calls the function $2 with the remaining
// arguments. Nothing is ever pasted into it. A function that the file does not
// define succeeds and prints nothing. In place of its output, probe_detect gives
// bash's trace of it, which bash 3 cannot keep apart from stderr.
const driver = `__brainspike_file=$1 __brainspike_call=("${@:2}")
set --
source "$__brainspike_file" >/dev/null
set +u
` + listMissing + `() { for name; do type -t -- "$name" >/dev/null || echo "$name"; done; }
declare -F "${__brainspike_call[0]}" >/dev/null || exit 0
if [[ $__brainspike_call == probe_detect ]]; then
	exec 9>&1 >/dev/null
	BASH_XTRACEFD=9 PS4='+ '
	((BASH_VERSINFO[0] < 4)) || set -x
fi
"${__brainspike_call[@]}"`

var errFlood = errors.New("printed more than 1 MiB: print only the best few lines")

type output struct {
	stdout string
	stderr stderr.Tail
	status int
}

// failure says how a function failed, in its own words if it had any.
func (o output) failure(function string) string {
	return strings.TrimSuffix(fmt.Sprintf("%s returned %d: %s", function, o.status, o.stderr.Summary()), ": ")
}

// call runs one of the script's functions in the scope's folder, with env added. Bash stays in our process
// group, so that the host ends it and its children together with us.
func (s script) call(ctx context.Context, scope sdk.Scope, env []string, function string, args ...string) (output, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	guarded := scriptenv.For(scope.Cwd)
	bash, err := guarded.LookPath("bash")
	if err != nil {
		return output{}, fmt.Errorf("%s: %w", function, err)
	}
	cmd := exec.CommandContext(ctx, bash, append([]string{"-c", driver, "brainspike", s.path, function}, args...)...)
	cmd.Dir = scope.Cwd
	cmd.Env = append(guarded.Environ(), env...)
	var out output
	cmd.Stderr = &out.stderr
	cmd.WaitDelay = linger
	stdout := capped{overflow: cancel}
	if function == "probe_detect" {
		stdout.overflow = nil
	}
	if function != "probe_test_query" {
		cmd.Stdout = &stdout
	}
	err = cmd.Run()
	s.log(function, out.stderr.String())
	if ctx.Err() != nil {
		return output{}, fmt.Errorf("%s: %w", function, context.Cause(ctx))
	}
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return output{}, fmt.Errorf("%s: %w", function, err)
	}
	out.stdout = stdout.text.String()
	out.status = cmd.ProcessState.ExitCode()
	return out, nil
}

// capped collects output. When there is too much it ends the call or, with no
// overflow, drops the rest.
type capped struct {
	text     strings.Builder
	overflow context.CancelCauseFunc
}

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxOutput {
		if c.overflow == nil {
			return len(p), nil
		}
		c.overflow(errFlood)
		return 0, errFlood
	}
	return c.text.Write(p)
}
