// Package archivecli is the commands that change or copy the archive of conversations. They
// live in a side program, since they link SQLite.
package archivecli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/sidecmd"
)

// Main runs the command line, and returns its exit status.
func Main() int {
	root := &cobra.Command{Use: "brainspike"}
	root.AddCommand(forgetCommand(), exportCommand(), importCommand(), sweepCommand(), callsCommand())
	return sidecmd.Main(context.Background(), root)
}

func warn(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "brainspike:", render.Line(fmt.Sprintf(format, args...), 2000))
}

func conversations(n int) string { return render.Count(n, "conversation", "conversations") }
