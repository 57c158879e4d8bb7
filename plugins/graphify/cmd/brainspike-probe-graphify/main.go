// Command brainspike-probe-graphify searches a graphify knowledge graph.
package main

import (
	"github.com/brainspike/brainspike/plugins/graphify/internal/probe"
	"github.com/brainspike/brainspike/sdk"
)

func main() { sdk.Serve(probe.New()) }
