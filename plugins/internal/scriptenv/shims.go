package scriptenv

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
)

// A shim is a version manager's program that has a tool's name, and starts the version
// that a file in the working directory asks for. Such a file may name a program of the
// clone. So each shim gets a stand-in, which makes that choice in the home folder.

//go:embed standin.sh
var standIn string

// interpreters are the programs that count as shims in any folder, unless they are binaries.
var interpreters = []string{"python", "python3", "node", "ruby", "perl", "php", "deno", "bun"}

// withStandIns puts a folder of stand-ins before each folder of a PATH that has shims.
func withStandIns(path string) string {
	var dirs []string
	for _, dir := range filepath.SplitList(path) {
		dir = filepath.Clean(dir)
		if slices.Contains(dirs, dir) {
			continue
		}
		if shims := shimsIn(dir); len(shims) > 0 {
			standIns, err := standInsFor(dir, shims)
			if err != nil {
				debuglog.Dropped("stand in for the shims in "+dir, err)
				continue
			}
			dirs = append(dirs, standIns)
		}
		dirs = append(dirs, dir)
	}
	return strings.Join(dirs, ":")
}

func standInsFor(dir string, shims []string) (string, error) {
	script := "#!/bin/sh\nshims=" + shellescape.Quote(dir) + "\nmanager=" + shellescape.Quote(managerOf(dir)) + "\n" + standIn
	return cachedFolder(".stand-in", script, shims)
}

// managerOf names the version manager whose shims dir holds, or gives nothing. Volta
// keeps them in ~/.volta/bin, and the others in a folder such as ~/.pyenv/shims.
func managerOf(dir string) string {
	manager := strings.TrimPrefix(filepath.Base(filepath.Dir(dir)), ".")
	if filepath.Base(dir) == "shims" || manager == "volta" {
		return manager
	}
	return ""
}

func shimsIn(dir string) (names []string) {
	manager := managerOf(dir)
	if manager == "" {
		return slices.DeleteFunc(slices.Clone(interpreters), func(name string) bool { return !mayBeShim(filepath.Join(dir, name)) })
	}
	entries, _ := os.ReadDir(dir) // a PATH may name a folder that is gone
	for _, entry := range entries {
		if name := entry.Name(); name != manager && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names
}

// mayBeShim is true of a script, and of a link to a program with another name, such as mise.
func mayBeShim(path string) bool {
	head, err := regular.Head(path, 2)
	return err == nil && (string(head) == "#!" || !strings.HasPrefix(filepath.Base(project.Resolve(path)), filepath.Base(path)))
}
