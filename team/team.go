// Package team is the entry point of `brainspike team`. It is no public API.
package team

import (
	"fmt"
	"os"

	"github.com/brainspike/brainspike/team/internal/cli"
)

// Main runs the program brainspike-team.
func Main() {
	if err := cli.New().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "brainspike:", err)
		os.Exit(cli.ExitCode(err))
	}
}
