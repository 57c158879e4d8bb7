package transcripts

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
)

// toolInput holds the fields in which the agents' tools name a command or a file.
type toolInput struct {
	Command commandLine
	Cmd     string
	Workdir string

	Path         string
	FilePath     string
	File         string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`

	// A patch is in one of these.
	Input, PatchText string
}

// UnmarshalJSON also takes a string, which is the input as JSON or else a patch.
func (in *toolInput) UnmarshalJSON(data []byte) error {
	type fields toolInput
	var text string
	if data[0] != '"' {
		decode(data, (*fields)(in))
	} else if decode(data, &text) && !decode([]byte(text), (*fields)(in)) {
		in.Input = text
	}
	return nil
}

// commandLine is a command, given as a string or as a program's arguments.
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var args []string
	if data[0] != '[' {
		decode(data, (*string)(c))
		return nil
	}
	decode(data, &args)
	if len(args) == 3 && (args[1] == "-c" || args[1] == "-lc") {
		args = args[2:]
	}
	*c = commandLine(strings.Join(args, " "))
	return nil
}

// toolCall gives the entries of a call. The agents' names for their tools do not clash.
func toolCall(id, name string, in toolInput) []Entry {
	switch strings.ToLower(name) {
	case "bash", "powershell", "run_shell_command", "shell", "shell_command", "exec_command", "write_stdin", "read_bash":
		command := cmp.Or(string(in.Command), in.Cmd)
		if strings.Contains(command, "apply_patch") && strings.Contains(command, "*** Begin Patch") {
			return patchEdits(id, command, in.Workdir)
		}
		return []Entry{{Kind: Command, Text: command, Call: id}}
	case "write", "edit", "multiedit", "notebookedit", "notebook_edit", "write_file", "replace", "create", "str_replace_editor":
		path := cmp.Or(in.File, in.FilePath, in.NotebookPath, in.Path)
		if path != "" && in.Command != "view" {
			return []Entry{{Kind: Edit, Text: path, Call: id}}
		}
	case "apply_patch", "patch":
		return patchEdits(id, cmp.Or(in.Input, in.PatchText), "")
	}
	return nil
}

// patchEdits reads the files of a patch in the format of Codex, which other agents use too.
func patchEdits(id, patch, workdir string) (edits []Entry) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			path, found := strings.CutPrefix(line, header)
			if found {
				edits = append(edits, Entry{Kind: Edit, Text: pathIn(workdir, strings.TrimSpace(path)), Call: id})
			}
		}
	}
	return edits
}

func pathIn(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func failure(call, output string) Entry { return Entry{Kind: Failure, Text: output, Call: call} }

// exitCode reads the number after the last label in a tool's output. It is 0 if there is none.
func exitCode(output, label string) int {
	i := strings.LastIndex(output, label)
	if i < 0 {
		return 0
	}
	rest := output[i+len(label):]
	digits := len(rest) - len(strings.TrimLeft(rest, "-0123456789"))
	code, _ := strconv.Atoi(rest[:digits]) // "(none)" is no failure
	return code
}
