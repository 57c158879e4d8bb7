// Package host is the entry point of the host's side commands. It is no public API.
package host

import (
	"fmt"
	"os"

	"github.com/brainspike/brainspike/host/internal/archivecli"
	"github.com/brainspike/brainspike/host/internal/author"
	"github.com/brainspike/brainspike/host/internal/learn"
	"github.com/brainspike/brainspike/host/internal/lessoncli"
	"github.com/brainspike/brainspike/host/internal/mcpserver"
	"github.com/brainspike/brainspike/host/internal/view"
	"github.com/brainspike/brainspike/internal/bundle"
)

// Commands are the programs that brainspike hands a command on to, so that no prompt
// pays for their libraries. A line here is all that a new one needs to be installed.
var Commands = bundle.Programs{
	"brainspike-archive": func() { os.Exit(archivecli.Main()) },
	"brainspike-author":  func() { os.Exit(author.Main()) },
	"brainspike-learn":   func() { os.Exit(learn.Main()) },
	"brainspike-lessons": func() { os.Exit(lessoncli.Main()) },
	"brainspike-mcp":     serveMCP,
	"brainspike-view":    func() { os.Exit(view.Main()) },
}

func serveMCP() {
	if err := mcpserver.Command().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "brainspike mcp:", err)
		os.Exit(1)
	}
}
