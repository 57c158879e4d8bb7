// Package sidecmd is what the programs share to which brainspike hands a command.
package sidecmd

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// Main runs a command line, and returns an exit status that means what the host's does.
func Main(ctx context.Context, root *cobra.Command) int {
	status := 2 // until the arguments have been accepted
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentPreRun = func(*cobra.Command, []string) { status = 1 }
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "brainspike:", words.Visible(err.Error()))
		return status
	}
	return 0
}

// Confirm asks a question on the terminal. Anything but a yes, such as the end of the
// input, is a no.
func Confirm(cmd *cobra.Command, question string) bool {
	fmt.Fprint(cmd.OutOrStdout(), question, " [y/N] ")
	answer, err := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
	if err != nil {
		fmt.Fprintln(cmd.OutOrStdout())
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
