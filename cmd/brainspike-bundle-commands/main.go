// Command brainspike-bundle-commands is the programs that need heavy libraries: the
// commands that brainspike hands on, and the probe that masks transcripts with gitleaks.
package main

import (
	"maps"

	"github.com/brainspike/brainspike/host"
	"github.com/brainspike/brainspike/internal/bundle"
	"github.com/brainspike/brainspike/plugins/conversations"
	"github.com/brainspike/brainspike/repo"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/team"
)

func main() {
	programs := bundle.Programs{
		"brainspike-probe-conversations": func() { sdk.Serve(conversations.New()) },
		"brainspike-repo":                repo.Main,
		"brainspike-team":                team.Main,
	}
	maps.Copy(programs, host.Commands)
	bundle.Run(programs)
}
