// Package cli is the command line of `brainspike repo`.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// errFound ends a command that ran to its end, and has printed what is wrong.
var errFound = errors.New("found problems")

// Main returns the exit status: 1 for what a check found, and 2 for a command
// that could not do its work.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := &cobra.Command{
		Use:               "repo",
		Short:             "Give a git repository memory, a handoff, and gates against pushed secrets",
		Annotations:       map[string]string{cobra.CommandDisplayNameAnnotation: "brainspike repo"},
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	// Messages quote a clone's files and a model's answers.
	root.SetOut(words.VisibleWriter{To: os.Stdout})
	root.SetErr(words.VisibleWriter{To: os.Stderr})
	root.AddCommand(initCommand(), syncCommand(), uninstallCommand(), doctorCommand(), scanCommand(), auditCommand(),
		landCommand(), consolidateCommand(), hookCommand(), prePushCommand())
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	} else if errors.Is(err, errFound) {
		return 1
	}
	root.PrintErrln("brainspike repo:", err)
	return 2
}

// inRepo makes a command that works on the repository of its optional argument.
func inRepo(name, short string, run func(cmd *cobra.Command, r git.Repo) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " [DIR]", Short: short, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := git.Open(append(args, ".")[0])
			if err != nil {
				return err
			}
			// Git says best why it will not work here, as in a repository of another owner.
			if _, err := r.Run(cmd.Context(), "rev-parse", "--git-dir"); err != nil {
				return err
			}
			return run(cmd, r)
		},
	}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
