// Package registry knows which probes there are: those beside the host, and
// those that the user installed.
package registry

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/program"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/plugin/wire"
	"github.com/brainspike/brainspike/internal/stamp"
	"github.com/brainspike/brainspike/internal/statefile"
)

// Prefix starts the file name of a probe that ships beside the host.
const Prefix = "brainspike-probe-"

// The values of Probe.Source.
const (
	BuiltIn   = "built-in"
	Installed = "installed"
	Shell     = "shell"
	Source    = "source"
)

// Probe is one probe that the host could run.
type Probe struct {
	Name   string
	Source string
	// Enabled is nil where the user has not chosen, and the probe's default holds.
	Enabled *bool
	Config  config.Probe
	// Entry is set for a probe that the user installed.
	Entry *Entry

	file string
}

// Program is a probe's file, checked and ready to run.
type Program struct {
	Command []string
	// Identity changes whenever the file does.
	Identity string
}

// List returns every probe, by name. If the record of installed probes cannot be
// read, it returns those that it still knows along with the error.
func List(c *config.Config) ([]Probe, error) {
	probes := builtIns()
	record, err := load()
	for name, entry := range record.Probes {
		// A later release may ship a probe of the same name. The user's own wins.
		probes = slices.DeleteFunc(probes, func(p Probe) bool { return p.Name == name })
		p := Probe{Name: name, Source: Installed, Entry: entry, file: entry.path(name)}
		switch entry.Kind {
		case program.Shell:
			p.Source = Shell
		case program.Source:
			p.Source = Source
		}
		probes = append(probes, p)
	}
	for i := range probes {
		p := &probes[i]
		p.Config = c.Probe(p.Name)
		if enabled, chosen := record.Enabled[p.Name]; chosen {
			p.Enabled = &enabled
		}
		p.Enabled = cmp.Or(p.Config.Enabled, p.Enabled)
	}
	slices.SortFunc(probes, func(a, b Probe) int { return strings.Compare(a.Name, b.Name) })
	return probes, err
}

// Find returns the probe of that name.
func Find(probes []Probe, name string) (Probe, error) {
	var names []string
	for _, p := range probes {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Probe{}, fmt.Errorf("no probe is named %q; there are: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}

func builtIns() (probes []Probe) {
	dir, err := paths.Beside("")
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry.Name(), Prefix); ok && !entry.IsDir() && wire.CheckName(name) == nil {
			probes = append(probes, Probe{Name: name, Source: BuiltIn, file: filepath.Join(dir, entry.Name())})
		}
	}
	return probes
}

// IsBuiltIn reports whether a probe of that name ships beside the host.
func IsBuiltIn(name string) bool {
	return slices.ContainsFunc(builtIns(), func(p Probe) bool { return p.Name == name })
}

// Program says how to run the probe, or why it must not be run.
func (p Probe) Program() (Program, error) {
	if p.Entry == nil {
		fileStamp, _ := stamp.Settled(p.file, time.Time{})
		return Program{Command: []string{p.file}, Identity: statefile.Digest(p.file, fileStamp)}, nil
	}
	entry := p.Entry
	sum, err := entry.verify(p.Name)
	if err != nil {
		// An upgrade may have come between reading the record and the file.
		if record, _ := load(); record.Probes[p.Name] != nil {
			entry = record.Probes[p.Name]
			sum, err = entry.verify(p.Name)
		}
	}
	if err != nil {
		return Program{}, err
	}
	command, err := program.Prepared{Kind: entry.Kind, File: entry.path(p.Name), Described: entry.Described}.Command()
	if err != nil {
		return Program{}, err
	}
	fileStamp, _ := stamp.Settled(command[0], time.Time{})
	return Program{Command: command, Identity: statefile.Digest(sum, fileStamp+entry.Described)}, nil
}
