// Command brainspike-bundle-commands is the programs that need heavy libraries: the
// commands that brainspike hands on, and the probes that need gitleaks or PostgreSQL.
package main

import (
	"maps"

	"github.com/brainspike/brainspike/host"
	"github.com/brainspike/brainspike/internal/bundle"
	"github.com/brainspike/brainspike/plugins/conversations"
	teamprobe "github.com/brainspike/brainspike/plugins/team"
	"github.com/brainspike/brainspike/repo"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/team"
)

func main() {
	programs := bundle.Programs{
		"brainspike-probe-conversations": func() { sdk.Serve(conversations.New()) },
		"brainspike-probe-team":          func() { sdk.Serve(teamprobe.New()) },
		"brainspike-repo":                repo.Main,
		"brainspike-team":                team.Main,
	}
	maps.Copy(programs, host.Commands)
	bundle.Run(programs)
}
