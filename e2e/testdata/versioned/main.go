// Command versioned is a resident probe whose one crumb names its release and
// its process.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/brainspike/brainspike/internal/version"
	"github.com/brainspike/brainspike/sdk"
)

func main() {
	sdk.Serve(sdk.Probe{Name: "versioned", Query: func(context.Context, sdk.Query) (sdk.Result, error) {
		return sdk.Result{Crumbs: []sdk.Crumb{{Title: version.Number, Key: fmt.Sprint(os.Getpid())}}}, nil
	}})
}
