package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/internal/paths"
)

// Every prompt pays for what links into brainspike, so these do the heavy commands.
const (
	repoBinary    = "brainspike-repo"
	teamBinary    = "brainspike-team"
	archiveBinary = "brainspike-archive"
	mcpBinary     = "brainspike-mcp"
	authorBinary  = "brainspike-author"
	sourceBinary  = "brainspike-source-adapter"
	shellBinary   = "brainspike-shell-adapter"
)

// sideCommand hands its arguments, streams and exit status to another binary.
// first, if given, goes before the arguments.
func sideCommand(binary, use, short string, first ...string) *cobra.Command {
	run := func(args ...string) error {
		path, err := paths.Beside(binary)
		if err == nil {
			err = syscall.Exec(path, append([]string{path}, args...), os.Environ())
		}
		name, _, _ := strings.Cut(use, " ")
		return fmt.Errorf("%s needs %s: %w; install brainspike again, and keep all its binaries in one folder", name, path, err)
	}
	cmd := &cobra.Command{
		Use: use, Short: short, DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error { return run(slices.Concat(first, args)...) },
		ValidArgsFunction: func(_ *cobra.Command, args []string, partial string) ([]string, cobra.ShellCompDirective) {
			_ = run(slices.Concat([]string{cobra.ShellCompRequestCmd}, first, args, []string{partial})...)
			return nil, cobra.ShellCompDirectiveError
		},
	}
	cmd.SetHelpFunc(func(cmd *cobra.Command, _ []string) { warn(cmd, run(append(first, "--help")...).Error()) })
	return cmd
}
