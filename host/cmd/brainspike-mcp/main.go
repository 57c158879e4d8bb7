// Command brainspike-mcp serves `brainspike mcp`.
package main

import (
	"fmt"
	"os"

	"github.com/brainspike/brainspike/host/internal/mcpserver"
)

func main() {
	if err := mcpserver.Command().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "brainspike mcp:", err)
		os.Exit(1)
	}
}
