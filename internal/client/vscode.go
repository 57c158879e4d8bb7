package client

import "maps"

// VSCode names VS Code's own agent, which has conversations but no hooks of its own.
const VSCode = "vscode"

// vsCodeTools are those of VS Code's own agent. It runs Copilot CLI's hooks and Claude
// Code's, so it needs no registration and counts as Copilot. This is written from its
// documents and source, and was never run.
var vsCodeTools = map[string]tool{
	"run_in_terminal": {ShellTool, "command"}, "grep_search": {RegexTool, "query"}, "file_search": {GlobTool, "query"},
	"semantic_search": {ProseTool, "query"}, "runSubagent": {ProseTool, "prompt"}, "fetch_webpage": {FetchTool, "query"},
	"read_file": {fileTool, "filePath"}, "create_file": {fileTool, "filePath"}, "replace_string_in_file": {fileTool, "filePath"},
	"insert_edit_into_file": {fileTool, "filePath"}, "apply_patch": {kind: fileTool},
}

func withVSCodeTools(tools map[string]tool) map[string]tool {
	maps.Copy(tools, vsCodeTools)
	return tools
}

func isVSCodeCall(e Event) bool {
	_, known := vsCodeTools[e.ToolName]
	return known
}

// vsCodeOutput has the context in Claude Code's place and in Copilot CLI's, because VS Code
// runs either its own agent or Copilot's, and no field of an event tells which.
func vsCodeOutput(e Event, r Reply) []any {
	out := hookFields(e, r)
	if r.Context != "" {
		out[e.Client.contextField] = r.Context
	}
	return []any{out}
}
