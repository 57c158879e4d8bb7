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
func shellFiles(dir, line string) (files []string) {
	commands, err := shell.Commands(line)
	if err != nil {
		return nil
	}
	for _, c := range commands {
		switch args := c.Args[1:]; c.Program() {
		case "cd", "pushd":
			dir = cmp.Or(absolute(dir, cmp.Or(cmp.Or(shell.ParseOptions(args, "").Operands...), "~"))...)
		case "cat", "sed", "head", "tail", "nl", "bat":
			files = append(files, slices.DeleteFunc(absolute(dir, args...), isNoFile)...)
		case "apply_patch":
			files = append(files, absolute(dir, PatchedFiles(line)...)...)
		case "echo", "printf", "pwd", "wc", "ls": // agents put these between files
		default:
			return nil
		}
	}
	return files
}

func isNoFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.Mode().IsRegular()
}
