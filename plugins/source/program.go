package source

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/sdk"
)

const adapterUsage = `brainspike-source-adapter indexes what a source probe lists. brainspike starts it when needed.

  brainspike plugins install --source FILE   install a source probe
  brainspike-source-adapter FILE WORDS...    ask one by hand
`

// The host runs "describeFlag FILE" once, when it installs a source. It keeps the
// output, and from then on starts the adapter with "FILE describedFlag OUTPUT".
const (
	describeFlag  = "--describe"
	describedFlag = "--described"
)

// Main runs brainspike-source-adapter, which serves the source probe that its first argument names.
func Main() {
	if err := serve(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(args []string) (err error) {
	var known Described
	switch {
	case len(args) == 2 && args[0] == describeFlag:
		if known, err = Describe(context.Background(), args[1]); err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(known)
	case len(args) == 0 || strings.HasPrefix(args[0], "-"):
		fmt.Print(adapterUsage)
		return nil
	case len(args) == 3 && args[1] == describedFlag:
		err = json.Unmarshal([]byte(args[2]), &known)
	default:
		known, err = Describe(context.Background(), args[0])
	}
	if err != nil {
		return err
	}
	probe, err := New(args[0], known)
	if err != nil {
		return err
	}
	// The SDK reads the remaining arguments as a query, and shows the first in its usage.
	os.Args = slices.Replace(os.Args, 0, 2, os.Args[0]+" "+args[0])
	sdk.Serve(probe)
	return nil
}
