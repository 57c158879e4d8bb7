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

// file is the file that the call reads or edits, if it is such a call.
func (e Event) file() string {
	switch t := e.Client.tools[e.ToolName]; {
	case t.kind == fileTool:
		name := e.input(t.field)
		if name == "" {
			name = cmp.Or(PatchedFiles(cmp.Or(asString(e.ToolInput), e.InputText()))...)
		}
		return e.absolute(name)
	case t.kind == ShellTool && e.Client.readsByShell:
		return e.printedFile()
	}
	return ""
}

func (e Event) absolute(name string) string {
	if name == "" {
		return ""
	}
	name = paths.Expand(name)
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	path, _ := filepath.Abs(filepath.Join(e.Cwd, name)) // empty if the working directory is gone
	return path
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

// printers are the programs with which an agent reads a file.
var printers = []string{"cat", "sed", "head", "tail", "nl", "bat"}

// printedFile is the first file of a shell line that does nothing but print files.
func (e Event) printedFile() string {
	commands, err := shell.Commands(e.Command())
	if err != nil || slices.ContainsFunc(commands, func(c shell.Command) bool { return !slices.Contains(printers, c.Program()) }) {
		return ""
	}
	for _, c := range commands {
		for _, word := range c.Args[1:] {
			path := e.absolute(word)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return path
			}
		}
	}
	return ""
}
