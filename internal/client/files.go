package client

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/shell"
)

// files are those that the call reads or edits, if it is such a call.
func (e Event) files() []string {
	switch t := e.Client.tools[e.ToolName]; {
	case t.kind == fileTool && e.input(t.field) != "":
		return absolute(e.Cwd, e.input(t.field))
	case t.kind == fileTool:
		return absolute(e.Cwd, PatchedFiles(cmp.Or(asString(e.ToolInput), e.InputText()))...)
	case t.kind == ShellTool && e.Client.readsByShell:
		return shellFiles(e.Cwd, e.Command())
	}
	return nil
}

// absolute gives the paths of names as seen from dir.
func absolute(dir string, names ...string) (files []string) {
	for _, name := range names {
		name = paths.Expand(name)
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		if path, err := filepath.Abs(name); err == nil { // it fails if the working directory is gone
			files = append(files, path)
		}
	}
	return files
}

// PatchedFiles lists the files that a patch in the format of apply_patch changes, deletes
// or adds, each once and in the patch's order. A file that moves is there under both names.
func PatchedFiles(patch string) (files []string) {
	listed := map[string]bool{}
	for line := range strings.Lines(patch) {
		header, name, _ := strings.Cut(line, ": ")
		name = strings.TrimSpace(name)
		if slices.Contains(patchHeaders, header) && name != "" && !listed[name] {
			listed[name] = true
			files = append(files, name)
		}
	}
	return files
}

var patchHeaders = []string{"*** Update File", "*** Delete File", "*** Add File", "*** Move to"}

// shellFiles lists the files of a shell line that does nothing but print or patch files.
func shellFiles(dir, line string) []string {
	if u := shellUseOf(dir, line); !u.doesMore {
		return u.all
	}
	return nil
}

// Touched gives the absolute paths that a tool call reads, and those that it writes, as far
// as its input shows.
func (e Event) Touched() (read, written []string) {
	switch command := e.Command(); {
	case command != "":
		u := shellUseOf(e.Cwd, command)
		return u.all, append(u.written, absolute(u.dir, shell.Written(command)...)...)
	// Every client's tool for reading has that word in its name.
	case strings.Contains(strings.ToLower(e.ToolName), "read"):
		return e.Paths, nil
	}
	return nil, e.Paths
}

// shellUse is what a shell line does with the files that it names.
type shellUse struct {
	// all are printed or changed, and written only changed.
	all, written []string
	// dir is where the line ends up.
	dir      string
	doesMore bool
}

func shellUseOf(dir, line string) shellUse {
	commands, err := shell.Commands(line)
	u := shellUse{dir: dir, doesMore: err != nil}
	for _, c := range commands {
		var files []string
		switch args := c.Args[1:]; c.Program() {
		case "cd", "pushd":
			u.dir = cmp.Or(absolute(u.dir, cmp.Or(cmp.Or(shell.ParseOptions(args, "").Operands...), "~"))...)
		case "cat", "sed", "head", "tail", "nl", "bat":
			files = slices.DeleteFunc(absolute(u.dir, args...), isNoFile)
			if c.Program() == "sed" && slices.ContainsFunc(args, isInPlace) {
				u.written = append(u.written, files...)
			}
		case "apply_patch":
			files = absolute(u.dir, PatchedFiles(line)...)
			u.written = append(u.written, files...)
		case "echo", "printf", "pwd", "wc", "ls": // agents put these between files
		default:
			u.doesMore = true
		}
		u.all = append(u.all, files...)
	}
	return u
}

func isInPlace(arg string) bool {
	return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "--in-place")
}

func isNoFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.Mode().IsRegular()
}
