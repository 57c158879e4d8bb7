// Command brainspike-author serves `brainspike plugins new` and `brainspike plugins test`.
package main

import (
	"os"

	"github.com/brainspike/brainspike/host/internal/author"
)

func main() { os.Exit(author.Main()) }
