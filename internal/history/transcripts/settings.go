package transcripts

import (
	"bytes"
	"path/filepath"

	"github.com/tailscale/hujson"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/regular"
)

// readSettings lays an agent's settings files over v in turn. One that is missing or broken
// sets nothing, as for the agent.
func readSettings(v any, files ...string) {
	for _, path := range files {
		data, err := regular.Head(path, 4<<20)
		if err != nil {
			continue
		}
		if data, err = hujson.Standardize(bytes.TrimPrefix(data, byteOrderMark)); err == nil {
			decode(data, v)
		}
	}
}

// foldersAt gives the folders that a user's setting names. A relative one lies in the project.
func (s *search) foldersAt(setting string) (dirs []string) {
	setting = paths.Expand(setting)
	if filepath.IsAbs(setting) {
		return []string{filepath.Clean(setting)}
	}
	if setting != "" {
		for _, root := range s.project.Roots {
			dirs = append(dirs, filepath.Join(root, setting))
		}
	}
	return dirs
}
