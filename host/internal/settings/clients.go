package settings

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// Dialect says where and how one client keeps its hooks.
type Dialect struct {
	// Local is the project's file, and Global the user's.
	Local, Global string
	// Second is one second as a hook's timeout.
	Second int
	// Advice is what the user must still do after an install.
	Advice   string
	comments bool
}

// DialectOf takes a client's name, as package event has it.
func DialectOf(client string, p project.Project) Dialect {
	switch client {
	case "codex":
		return Dialect{
			Local: filepath.Join(p.Root, ".codex", "hooks.json"), Global: below("CODEX_HOME", paths.Home(".codex"), "hooks.json"), Second: 1,
			Advice: "Codex runs a new or changed hook only after you trust it: start codex and open /hooks. Until then `codex exec` skips it silently.",
		}
	case "gemini":
		return Dialect{
			Local: filepath.Join(p.Cwd, ".gemini", "settings.json"), Global: below("GEMINI_CLI_HOME", paths.Home(), ".gemini/settings.json"), Second: 1000,
			Advice: "Gemini CLI runs a project's hooks only in a trusted folder.", comments: true,
		}
	}
	// The client reads the main checkout's file from subfolders and linked worktrees.
	root := p.Main
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		root = p.Root // a bare repository has no main checkout
	}
	return Dialect{Local: filepath.Join(root, ".claude", "settings.local.json"), Global: paths.Claude("settings.json"), Second: 1}
}

func below(variable, fallback, name string) string {
	if dir := cmp.Or(os.Getenv(variable), fallback); dir != "" {
		return filepath.Join(dir, name)
	}
	return ""
}

// Load reads a file as this client does.
func (d Dialect) Load(path string) (*File, error) { return load(path, d.comments) }
