// Command brainspike-bundle-probes is the built-in probes and the adapters. A process
// starts every library of its file, and probes stay in memory, so a probe that needs a
// heavy library belongs in brainspike-bundle-commands.
package main

import (
	"github.com/brainspike/brainspike/internal/bundle"
	"github.com/brainspike/brainspike/plugins/automem"
	"github.com/brainspike/brainspike/plugins/automemapi"
	"github.com/brainspike/brainspike/plugins/claudemem"
	"github.com/brainspike/brainspike/plugins/githistory"
	"github.com/brainspike/brainspike/plugins/graphify"
	"github.com/brainspike/brainspike/plugins/lessons"
	"github.com/brainspike/brainspike/plugins/mddocs"
	"github.com/brainspike/brainspike/plugins/notes"
	"github.com/brainspike/brainspike/plugins/repomem"
	"github.com/brainspike/brainspike/plugins/shell"
	"github.com/brainspike/brainspike/plugins/slackmem"
	"github.com/brainspike/brainspike/plugins/source"
	"github.com/brainspike/brainspike/sdk"
)

func main() {
	bundle.Run(bundle.Programs{
		"brainspike-probe-auto-memory":     func() { sdk.Serve(automem.New()) },
		"brainspike-probe-automem-api":     func() { sdk.Serve(automemapi.New()) },
		"brainspike-probe-claude-mem":      func() { sdk.Serve(claudemem.New()) },
		"brainspike-probe-git-history":     func() { sdk.Serve(githistory.New()) },
		"brainspike-probe-graphify":        func() { sdk.Serve(graphify.New()) },
		"brainspike-probe-lessons":         func() { sdk.Serve(lessons.New()) },
		"brainspike-probe-markdown-docs":   func() { sdk.Serve(mddocs.New()) },
		"brainspike-probe-notes":           func() { sdk.Serve(notes.New()) },
		"brainspike-probe-repo-memory":     func() { sdk.Serve(repomem.New()) },
		"brainspike-probe-slack-agent-mem": func() { sdk.Serve(slackmem.New()) },
		"brainspike-shell-adapter":         shell.Main,
		"brainspike-source-adapter":        source.Main,
	})
}
