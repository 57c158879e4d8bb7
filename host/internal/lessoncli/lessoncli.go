// Package lessoncli is the commands that save and list lessons. They live in a side program,
// since they mask with the push gate's rules too.
package lessoncli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/sidecmd"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/project"
)

// Main runs the command line, and returns its exit status.
func Main() int {
	root := &cobra.Command{Use: "brainspike"}
	root.AddCommand(rememberCommand(), listCommand())
	return sidecmd.Main(context.Background(), root)
}

func storeHere() lessons.Store { return lessons.Open(project.Current("").Key()) }
