package automem

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/safegit"
	"github.com/brainspike/brainspike/internal/stamp"
	"github.com/brainspike/brainspike/sdk"
)

const (
	projectSettings = ".claude/settings.json"
	localSettings   = ".claude/settings.local.json"
)

// clientSettings are Claude Code's settings for its memory.
type clientSettings struct {
	AutoMemoryDirectory string
	AutoMemoryEnabled   *bool
}

func (c clientSettings) off() bool { return c.AutoMemoryEnabled != nil && !*c.AutoMemoryEnabled }

// settingsFiles lists the files that readSettings reads.
func settingsFiles(s sdk.Scope) []string {
	files := []string{paths.Claude("settings.json"), filepath.Join(s.Root, projectSettings), filepath.Join(s.Root, localSettings)}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// readSettings applies the settings in the client's order. A file that may have come
// with a clone can turn the memory off, but cannot turn it on or name a folder.
func readSettings(s sdk.Scope) (set clientSettings) {
	layerfile.Settings(paths.Claude("settings.json"), &set)
	for _, name := range []string{projectSettings, localSettings} {
		path := filepath.Join(s.Root, name)
		if layerfile.Escapes(s.Root, s.MainRoot, path) {
			continue
		}
		var file clientSettings
		layerfile.Settings(path, &file)
		if file.off() {
			set.AutoMemoryEnabled = file.AutoMemoryEnabled
		} else if name == localSettings && file != (clientSettings{}) && isUsersOwn(s.Root) {
			layerfile.Settings(path, &set)
		}
	}
	switch strings.ToLower(strings.TrimSpace(os.Getenv(offVariable))) {
	case "1", "true", "yes", "on":
		set.AutoMemoryEnabled = new(false)
	case "0", "false", "no", "off":
		set.AutoMemoryEnabled = new(true)
	}
	return set
}

// ownFiles remembers git's answer for each version of a local settings file.
var ownFiles sync.Map

// isUsersOwn reports whether git does not track the project's local settings.
func isUsersOwn(root string) bool {
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil {
		return true
	}
	info, err := os.Stat(filepath.Join(root, localSettings))
	if err != nil {
		return false
	}
	version := root + "\x00" + stamp.Of(info)
	if own, known := ownFiles.Load(version); known {
		return own == true
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	tracked, err := safegit.Command(ctx, root, "ls-files", "-z", "--", ":(icase).claude").Output()
	if err != nil {
		debuglog.Dropped("ask git about the local settings", err)
		return false
	}
	// The folder itself is listed if it is a symlink or a submodule.
	own := !slices.ContainsFunc(strings.Split(string(tracked), "\x00"), func(name string) bool {
		return strings.EqualFold(name, localSettings) || strings.EqualFold(name, ".claude")
	})
	ownFiles.Store(version, own)
	return own
}
