// Package keeper does what a person asks of the archive, for the commands and the page. It
// links SQLite, so the hook must not import it.
package keeper

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/scrub"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/importer"
	"github.com/brainspike/brainspike/internal/project"
)

// Probe is the name of the probe that answers from the archive.
const Probe = "conversations"

// ParseKey is [archive.ParseKey] for a key that may start with the probe's name.
func ParseKey(key string) (id string, line int) {
	return archive.ParseKey(strings.TrimPrefix(key, Probe+":"))
}

// CatchUp imports what is new in a project, and removes what must go. It does nothing in a
// project whose conversations the user has not turned on.
func CatchUp(a *archive.Archive, key string) error {
	p := project.Find(key)
	c := config.Load().For(p)
	probes, _ := registry.List(c) // without the record, the probe counts as off
	probe, _ := registry.Find(probes, Probe)
	if probe.Enabled == nil || !*probe.Enabled {
		return nil
	}
	keep, err := importer.KeepIn([]byte(probe.Config.SettingsJSON()))
	if err != nil {
		return err
	}
	whyOff, _ := switches.WhyOff(p)
	im := importer.Importer{Settings: importer.Settings{
		Project: key, Keep: keep, Isolate: c.Isolate, Exclude: c.Exclude, CacheDir: registry.CacheDir(Probe),
		Off: whyOff != "", OffFolders: switches.OffInside(key),
	}}
	removed, err := im.Run(a)
	if len(removed) > 0 {
		err = errors.Join(err, removeTraces(removed))
	}
	return err
}

// removeTraces takes conversations, each named by its ID and its session, out of all files
// but the archive. The indexes go whole, since a project may have several, and are built again.
func removeTraces(names []string) error {
	err := scrub.Item(Probe, names...)
	if cache := registry.CacheDir(Probe); cache != "" {
		err = errors.Join(err, os.RemoveAll(filepath.Join(cache, "index")))
	}
	return err
}
