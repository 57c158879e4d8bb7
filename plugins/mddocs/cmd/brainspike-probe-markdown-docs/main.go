// Command brainspike-probe-markdown-docs searches a project's documentation folders.
package main

import (
	"github.com/brainspike/brainspike/plugins/mddocs/internal/probe"
	"github.com/brainspike/brainspike/sdk"
)

func main() { sdk.Serve(probe.New()) }
