// Command empty is a probe that is always present and never finds anything. It
// takes its name from its file, so that copies of it make several probes.
package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/brainspike/brainspike/sdk"
)

func main() {
	sdk.Serve(sdk.Probe{
		Name:        strings.TrimPrefix(filepath.Base(os.Args[0]), "brainspike-probe-"),
		Description: "nothing",
		Detect: func(context.Context, sdk.Scope) (sdk.Layer, error) {
			return sdk.Layer{Present: true, TTL: time.Hour}, nil
		},
		Query: func(context.Context, sdk.Query) (sdk.Result, error) { return sdk.Result{}, nil },
	})
}
