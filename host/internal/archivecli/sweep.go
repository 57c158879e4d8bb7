package archivecli

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/importer"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// sweepCommand is run in the background: by `install --global`, and once a day by the hook,
// so that `keep` also reaches the projects that are no longer opened.
func sweepCommand() *cobra.Command {
	var discover bool
	cmd := &cobra.Command{
		Use: "sweep", Short: "Bring every archived project up to date", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var a archive.Archive
			defer a.Close()
			return sweep(&a, discover)
		},
	}
	cmd.Flags().BoolVar(&discover, "discover", false, "also import the projects that are not archived yet")
	return cmd
}

func sweep(a *archive.Archive, discover bool) error {
	keys, err := a.ProjectKeys()
	if err != nil {
		return err
	}
	var errs []error
	for _, key := range keys {
		errs = append(errs, keeper.CatchUp(a, key))
	}
	if !discover {
		return errors.Join(errs...)
	}
	// Folders that are gone come last, since a project may claim them as its worktrees.
	for _, isWanted := range []func(string) bool{paths.Exists, isAbandoned} {
		folders, err := importer.Unarchived(a)
		errs = append(errs, err)
		for _, folder := range folders {
			if key := project.Current(folder).Key(); isWanted(folder) && !slices.Contains(keys, key) {
				keys = append(keys, key)
				errs = append(errs, keeper.CatchUp(a, key))
			}
		}
	}
	return errors.Join(errs...)
}

// isAbandoned is true of a folder that is gone, unless it may have been a worktree of a project
// that is off. Only its name can still tell: people and agents name a worktree for its project.
func isAbandoned(folder string) bool {
	below := strings.TrimPrefix(folder, paths.Home())
	return !paths.Exists(folder) && !slices.ContainsFunc(switches.OffInside("/"), func(off string) bool { return strings.Contains(below, filepath.Base(off)) })
}
