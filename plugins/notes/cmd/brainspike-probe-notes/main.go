// Command brainspike-probe-notes searches note folders.
package main

import (
	"github.com/brainspike/brainspike/plugins/notes/internal/probe"
	"github.com/brainspike/brainspike/sdk"
)

func main() { sdk.Serve(probe.New()) }
