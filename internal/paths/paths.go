// Package paths says where brainspike and Claude Code keep their files. A path
// is empty when neither HOME nor its XDG variable is set: the caller then does
// without, and never falls back to the working directory.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Home returns a path below the user's home folder.
func Home(elem ...string) string { return under(os.Getenv("HOME"), elem) }

// Config returns a path below the folder of config.toml.
func Config(elem ...string) string { return xdg("XDG_CONFIG_HOME", ".config", elem) }

// Data returns a path below the folder of installed probes.
func Data(elem ...string) string { return xdg("XDG_DATA_HOME", ".local/share", elem) }

// Cache returns a path below the folder of rebuildable files.
func Cache(elem ...string) string { return xdg("XDG_CACHE_HOME", ".cache", elem) }

// State returns a path below the folder of conversations and logs.
func State(elem ...string) string { return xdg("XDG_STATE_HOME", ".local/state", elem) }

// Claude returns a path below Claude Code's configuration folder.
func Claude(elem ...string) string {
	if dir := Expand(os.Getenv("CLAUDE_CONFIG_DIR")); filepath.IsAbs(dir) {
		return under(dir, elem)
	}
	return under(Home(".claude"), elem)
}

// Expand replaces a leading ~ with the home folder.
func Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return Home(path[1:])
	}
	return path
}

// Self returns the running binary, symlinks resolved.
func Self() (string, error) {
	exe, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(exe)
}

// Beside returns the path of another of our binaries. They are looked for
// beside the running one and never on PATH, which a repo can influence.
func Beside(name string) (string, error) {
	self, err := Self()
	if err != nil {
		return "", err
	}
	return filepath.Join(filepath.Dir(self), name), nil
}

// Within reports whether the clean, absolute path is dir or lies below it.
func Within(dir, path string) bool {
	return dir != "" && (path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/"))
}

// xdg uses the same folders on macOS as on Linux, as command-line tools do.
func xdg(variable, fallback string, elem []string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base = Home(fallback)
	}
	return under(base, append([]string{"brainspike"}, elem...))
}

func under(base string, elem []string) string {
	if !filepath.IsAbs(base) {
		return ""
	}
	return filepath.Join(append([]string{base}, elem...)...)
}

// Exists reports whether a path leads to a file or a folder. A broken symlink does not.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
