// Command brainspike-probe-auto-memory searches Claude Code's memory files.
package main

import (
	"github.com/brainspike/brainspike/plugins/automem/internal/probe"
	"github.com/brainspike/brainspike/sdk"
)

func main() { sdk.Serve(probe.New()) }
