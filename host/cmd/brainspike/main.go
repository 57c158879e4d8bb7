// Command brainspike puts breadcrumbs from your memory layers in front of a
// coding agent.
package main

import (
	"os"

	"github.com/brainspike/brainspike/host/internal/cli"
)

func main() { os.Exit(cli.Main()) }
