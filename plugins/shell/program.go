package shell

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/sdk"
)

const adapterUsage = `brainspike-shell-adapter runs a shell probe for brainspike, which starts it when needed.

  brainspike plugins install FILE          install a shell probe
  brainspike-shell-adapter FILE WORDS...   ask one by hand
`

// Main runs brainspike-shell-adapter, which serves the shell probe that its first argument names.
func Main() {
	if len(os.Args) < 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Print(adapterUsage)
		return
	}
	probe, err := Load(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, "brainspike-shell-adapter:", err)
		os.Exit(1)
	}
	// The SDK reads the remaining arguments as a query, and shows the first in its usage.
	os.Args = slices.Replace(os.Args, 0, 2, os.Args[0]+" "+os.Args[1])
	sdk.Serve(probe)
}
