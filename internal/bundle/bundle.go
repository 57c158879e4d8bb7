// Package bundle lets one file be several programs. Built one by one, brainspike's
// programs would take four times the room, since they share most of their libraries.
package bundle

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Programs maps the name of each program to its main function.
type Programs map[string]func()

// Run runs the program whose name this process was started under. Under the bundle's
// own name it lists its programs, which is how tools/install.sh knows what to link.
func Run(programs Programs) {
	name := filepath.Base(os.Args[0])
	if main, ok := programs[name]; ok {
		main()
		return
	}
	names := strings.Join(slices.Sorted(maps.Keys(programs)), "\n")
	if strings.HasPrefix(name, "brainspike-bundle-") {
		fmt.Println(names)
		return
	}
	fmt.Fprintf(os.Stderr, "%s is several of brainspike's programs in one file. Run it under one of their names:\n%s\n", name, names)
	os.Exit(1)
}
