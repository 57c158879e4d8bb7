// Command brainspike-probe-claude-mem searches claude-mem's database.
package main

import (
	"github.com/brainspike/brainspike/plugins/claudemem/internal/probe"
	"github.com/brainspike/brainspike/sdk"
)

func main() { sdk.Serve(probe.New()) }
