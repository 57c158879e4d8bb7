package switches

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

const maxMuted = 10_000

// Muted lists what is never shown. An entry is a crumb's key, or the absolute path of a
// file or folder, which may be a glob. With "probe:" before it, it holds for that probe alone.
type Muted []string

type muteFile struct {
	Keys Muted `json:"keys"`
}

func mutePath() string { return paths.Data("muted.json") }

// LoadMuted reads the list.
func LoadMuted() (Muted, error) {
	var file muteFile
	err := statefile.ReadJSON(mutePath(), &file)
	return file.Keys, err
}

// Has reports whether a probe's crumb is muted.
func (m Muted) Has(probe, key, location string) bool {
	prefix := probe + ":"
	return slices.ContainsFunc(m, func(entry string) bool {
		target := strings.TrimPrefix(entry, prefix)
		return entry == key || target == key || isPartOf(target, key) || filepath.IsAbs(target) && covers(target, location)
	})
}

// isPartOf reports whether key names a part of an item, as "ID.12" does of "ID". In a path
// or a URL, a dot means no such thing.
func isPartOf(item, key string) bool {
	return strings.HasPrefix(key, item+".") && !filepath.IsAbs(item) && !strings.Contains(item, "://")
}

// covers reports whether the pattern names the file at path, or a folder above it.
func covers(pattern, path string) bool {
	pattern = norm.NFC.String(pattern)
	path = norm.NFC.String(path)
	if paths.Within(pattern, path) {
		return true
	}
	return isGlob(pattern) && (doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path))
}

func isGlob(s string) bool { return strings.ContainsAny(s, globSigns) }

const globSigns = "*?[{"

// SetMuted adds or removes a key, and reports whether that changed anything.
func SetMuted(key string, muted bool) (changed bool, err error) {
	unlock, err := statefile.Lock(paths.Data("muted.lock"), 10*time.Second)
	if err != nil {
		return false, err
	}
	defer unlock()
	keys, err := LoadMuted()
	if err != nil || slices.Contains(keys, key) == muted {
		return false, err
	}
	switch {
	case !muted:
		keys = slices.DeleteFunc(keys, func(k string) bool { return k == key })
	case len(keys) >= maxMuted:
		return false, fmt.Errorf("%d keys are muted, which is the limit; unmute some first", maxMuted)
	default:
		keys = append(keys, key)
	}
	return true, statefile.SaveJSON(mutePath(), muteFile{keys})
}
