package claudemem

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/sdk"
)

const (
	dbVariable      = "CLAUDE_MEM_DB"
	dataDirVariable = "CLAUDE_MEM_DATA_DIR"
	// injectedVariable is how many observations claude-mem's own hook injects.
	injectedVariable = "CLAUDE_MEM_CONTEXT_OBSERVATIONS"
)

func settingsPath() string { return paths.Home(".claude-mem", "settings.json") }

// setting reads one of claude-mem's own settings: the variable, else the file.
func setting(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	var file map[string]any
	layerfile.Settings(settingsPath(), &file)
	if env, nested := file["env"].(map[string]any); nested && env[name] != nil {
		file = env
	}
	if n, isNumber := file[name].(float64); isNumber {
		return strconv.Itoa(int(n))
	}
	value, _ := file[name].(string)
	return value
}

// locate gives the database's path, or nothing if there is no home folder.
func locate(s sdk.Scope) string {
	if path := s.Path(os.Getenv(dbVariable)); path != "" {
		return path
	}
	if dir := cmp.Or(s.Path(setting(dataDirVariable)), paths.Home(".claude-mem")); dir != "" {
		return filepath.Join(dir, "claude-mem.db")
	}
	return ""
}

func detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	path := locate(s)
	if path == "" {
		return sdk.Layer{Reason: "HOME is not set", TTL: time.Hour}, nil
	}
	layer, err := sdk.FileLayer(path)
	if layer.Present {
		layer.Watch = []string{filepath.Dir(path)} // the file itself changes with every prompt
	}
	if settings := settingsPath(); settings != "" {
		layer.Watch = append(layer.Watch, settings)
	}
	return layer, err
}
