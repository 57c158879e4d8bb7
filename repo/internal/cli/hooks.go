package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/repo/internal/gate"
	"github.com/brainspike/brainspike/repo/internal/git"
	"github.com/brainspike/brainspike/repo/internal/hook"
	"github.com/brainspike/brainspike/repo/internal/setup"
)

func hookCommand() *cobra.Command {
	var o hook.Options
	cmd := &cobra.Command{
		Use: "hook [DIR]", Short: "Answer one Claude Code event from stdin", Args: cobra.MaximumNArgs(1),
		Run: func(cmd *cobra.Command, args []string) {
			// Exit status 2 would block whatever the event was about.
			defer func() {
				if p := recover(); p != nil {
					cmd.PrintErrln("brainspike repo:", p)
				}
			}()
			o.Dir = append(args, ".")[0]
			if err := hook.Run(cmd.Context(), cmd.InOrStdin(), os.Stdout, o); err != nil {
				cmd.PrintErrln("brainspike repo:", err)
			}
		},
	}
	cmd.Flags().BoolVar(&o.Project, "project", false, "the project's own settings ran this hook, so its config may run commands")
	return cmd
}

func prePushCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pre-push -- REMOTE [URL]", Short: "Run the push gate as git's pre-push hook",
		Args: cobra.MinimumNArgs(1), // lefthook splits a URL at its spaces
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			// Git runs a hook at the top of the worktree, unless --git-dir named another.
			r := git.Repo{Root: project.Find("").Root}
			if dir := os.Getenv("GIT_DIR"); filepath.Base(dir) == ".git" {
				r.Root = project.Find(dir).Root
			}
			updates, err := setup.ReadUpdates(cmd.InOrStdin())
			if err != nil || !setup.GatesPushes(ctx, r) {
				return err
			}
			if len(updates) == 0 {
				updates = setup.PreCommitUpdates(ctx, r)
			}
			advice, err := gate.Push{Repo: r, Range: r.Outgoing(ctx, args[0], updates), Accepted: setup.Accepted(ctx, r)}.Check(ctx)
			if err != nil {
				cmd.PrintErrln("brainspike refused this push:", err)
				if errors.Is(err, gate.ErrSecret) {
					cmd.PrintErrln(falseAlarmHint)
				}
				return errFound
			}
			if advice != "" {
				cmd.PrintErrln(advice)
			}
			return nil
		},
	}
}
