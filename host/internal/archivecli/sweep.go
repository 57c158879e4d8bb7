package archivecli

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/importer"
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
	for _, folder := range importer.Folders() {
		// Of a folder that is gone, we cannot tell whether its project was turned off.
		if _, err := os.Stat(folder); err != nil {
			continue
		}
		if key := project.Current(folder).Key(); !slices.Contains(keys, key) {
			keys = append(keys, key)
			errs = append(errs, keeper.CatchUp(a, key))
		}
	}
	return errors.Join(errs...)
}
