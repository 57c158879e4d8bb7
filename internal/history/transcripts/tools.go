package transcripts

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/history/errorline"
)

// toolInput holds the fields of the agents' tools that matter to us.
type toolInput struct {
	Command commandLine
	Cmd     string
	Workdir string

	Path         string
	FilePath     string
	File         string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	// Cursor's editor uses these.
	TargetFile            string `json:"target_file"`
	RelativeWorkspacePath string

	// A patch is in one of these.
	Input, PatchText string

	Plan      string
	Questions []question
	// Copilot CLI asks one question, in one of these.
	Question, Message string

	// whole is all of a short input.
	whole string
}

func (in *toolInput) file() string {
	return cmp.Or(in.File, in.FilePath, in.NotebookPath, in.TargetFile, in.RelativeWorkspacePath, in.Path)
}

// UnmarshalJSON also takes a string, which is the input as JSON or else a patch.
func (in *toolInput) UnmarshalJSON(data []byte) error {
	type fields toolInput
	const short = 2 << 10
	if len(data) <= short {
		in.whole = string(data)
	}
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

// call is what must be known of a call to read its result.
type call struct {
	kind      Kind
	command   string
	questions []question
	// isPlan is true for the call that asks the user to approve a plan, and plan is its text.
	isPlan bool
	plan   string
}

func (c call) opensRequest() bool {
	return strings.Contains(c.command, "gh pr create") || strings.Contains(c.command, "glab mr create")
}

// call adds the entries of a call. The agents' names for their tools do not clash.
func (r *reading) call(id, name string, in toolInput) {
	first := len(r.Entries)
	pending := call{kind: Tool}
	switch strings.TrimPrefix(strings.ToLower(name), "mcp__conductor__") {
	case "":
		return
	case "bash", "powershell", "run_shell_command", "shell", "shell_command", "exec_command", "write_stdin", "read_bash",
		"run_terminal_cmd", "run_terminal_command_v2":
		command := cmp.Or(string(in.Command), in.Cmd)
		if strings.Contains(command, "apply_patch") && strings.Contains(command, "*** Begin Patch") {
			r.patch(id, command, in.Workdir)
		} else {
			r.command(id, command)
		}
	case "write", "edit", "multiedit", "notebookedit", "notebook_edit", "write_file", "replace", "create", "str_replace_editor",
		"strreplace", "search_replace", "edit_file", "edit_file_v2":
		if in.file() != "" && in.Command != "view" {
			r.edit(id, in.file())
		}
	case "apply_patch", "applypatch", "patch":
		r.patch(id, cmp.Or(in.Input, in.PatchText), "")
	case "askuserquestion", "ask_user_question", "ask_user", "request_user_input", "question":
		pending.questions = in.Questions
		if text := cmp.Or(in.Question, in.Message); text != "" {
			pending.questions = []question{{Question: text}}
		}
	case "request_user_input_async": // Codex sends the answers later, as a prompt
		for _, q := range in.Questions {
			r.reply(cmp.Or(q.Question, q.Title))
		}
		first = len(r.Entries)
	case "exitplanmode", "exit_plan_mode", "createplan", "create_plan":
		pending.isPlan = true
		pending.plan = in.Plan
		r.reply(in.Plan)
		first = len(r.Entries)
	}
	if len(r.Entries) == first {
		r.add(Tool, name, id)
		if r.keepsInputs {
			r.Entries[first].Input = in.whole
		}
		r.calls[id] = pending
	}
}

func (r *reading) command(id, command string) {
	r.add(Command, command, id)
	r.calls[id] = call{kind: Command, command: command}
}

func (r *reading) edit(id, path string) {
	r.add(Edit, pathIn(r.Conversation.Folder, path), id)
	r.calls[id] = call{kind: Edit}
}

// patch adds the files of a patch in the format of Codex, which other agents use too.
func (r *reading) patch(id, patch, workdir string) {
	for _, path := range client.PatchedFiles(patch) {
		r.edit(id, pathIn(workdir, path))
	}
}

// passOver reports whether a call's result can give no entry unless it is an error. Most
// of a transcript is such results, and a reader need not decode them.
func (r *reading) passOver(id string) bool {
	c := r.calls[id]
	if c.isPlan || len(c.questions) > 0 || c.opensRequest() || errorline.HidesStatus(c.command) {
		return false
	}
	delete(r.calls, id)
	return true
}

// result adds what a call's result tells.
func (r *reading) result(id, output string, failed bool) {
	c := r.calls[id]
	switch {
	case (failed || c.isPlan) && isRefusal(output):
		r.refuse(id, reasonIn(output))
	case failed:
		r.add(Failure, errorline.Find(output), id)
	case len(c.questions) > 0:
		r.answered(id, c.questions, answerSheet{}, output)
	case c.kind == Command:
		if line := errorline.Behind(c.command, output); line != "" {
			r.add(Failure, line, id)
		} else if c.opensRequest() {
			r.link(requestIn(output))
		}
	}
	delete(r.calls, id)
}

// refuse says that the user did not let a call run. Its questions are kept, since the
// user's next words often answer them.
func (r *reading) refuse(id, reason string) {
	for _, q := range r.calls[id].questions {
		r.reply(q.Question)
	}
	r.add(Refusal, "", id)
	r.answer(reason, id)
}

// requestIn gives the address of a new pull request, which is printed on a line of its own.
func requestIn(output string) string {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "Output: "))
		page := strings.TrimRight(line, "0123456789")
		if strings.HasPrefix(line, "https://") && page != line && (strings.HasSuffix(page, "/pull/") || strings.HasSuffix(page, "/merge_requests/")) {
			return line
		}
	}
	return ""
}

func pathIn(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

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
