// Package repo is the entry point of `brainspike repo`: a repo's memory, handoff and
// gates. It is no public API.
package repo

import (
	"os"

	"github.com/brainspike/brainspike/repo/internal/cli"
)

// Main runs the program brainspike-repo.
func Main() { os.Exit(cli.Main()) }
