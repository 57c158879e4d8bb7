// Command brainspike-author serves `brainspike plugins new` and `brainspike plugins test`.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/brainspike/brainspike/host/internal/author"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := author.Command().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "brainspike:", err)
		os.Exit(1)
	}
}
