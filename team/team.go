// Package team is the entry point of `brainspike team`. It is no public API.
package team

import (
	"os"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/team/internal/cli"
)

// Main runs the program brainspike-team.
func Main() {
	root := cli.New()
	// Messages quote the names of files, and what other members have stored.
	root.SetOut(words.VisibleWriter{To: os.Stdout})
	root.SetErr(words.VisibleWriter{To: os.Stderr})
	if err := root.Execute(); err != nil {
		root.PrintErrln("brainspike:", err)
		os.Exit(cli.ExitCode(err))
	}
}
