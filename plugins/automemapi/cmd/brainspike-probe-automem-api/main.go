// Command brainspike-probe-automem-api searches an AutoMem service.
package main

import (
	"github.com/brainspike/brainspike/plugins/automemapi/internal/probe"
	"github.com/brainspike/brainspike/sdk"
)

func main() { sdk.Serve(probe.New()) }
