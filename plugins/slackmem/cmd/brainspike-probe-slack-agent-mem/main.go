// Command brainspike-probe-slack-agent-mem points to the slack-recall skill.
package main

import (
	"github.com/brainspike/brainspike/plugins/slackmem/internal/probe"
	"github.com/brainspike/brainspike/sdk"
)

func main() { sdk.Serve(probe.New()) }
