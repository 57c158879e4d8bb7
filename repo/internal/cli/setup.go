package cli

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/doctor"
	"github.com/brainspike/brainspike/repo/internal/git"
	"github.com/brainspike/brainspike/repo/internal/setup"
)

func initCommand() *cobra.Command {
	var from, host string
	var dryRun, replace bool
	cmd := inRepo("init", "Opt a repository in: write its memory, handoff, laws, skills, hooks and CI jobs", func(cmd *cobra.Command, r git.Repo) (err error) {
		o := setup.Options{CI: setup.CIFiles[strings.ToLower(host)], Replace: func(parts []string) bool {
			cmd.Printf("A vendored Hippocampus runs here:\n  %s\n", strings.Join(parts, "\n  "))
			return replace || !dryRun && confirm(cmd, "Replace these with brainspike's wiring?")
		}}
		if host != "" && o.CI == "" {
			return fmt.Errorf("--ci %q: use github or gitlab, or none for any other CI", host)
		}
		if cmd.Flags().Changed("from") {
			if o.Pin, err = setup.ParsePin(from); err != nil {
				return err
			}
		}
		plan, err := setup.Init(cmd.Context(), r, o)
		if err != nil {
			return err
		}
		if err := carryOut(cmd, plan, dryRun); err != nil || dryRun || len(plan.Changes) == 0 {
			return err
		}
		cmd.Println("Commit the result. `brainspike repo doctor` proves the gates.")
		return nil
	})
	cmd.Flags().StringVar(&from, "from", "", "the git repository from which CI builds brainspike, as `URL[@REV]`")
	cmd.Flags().StringVar(&host, "ci", "", "the CI `HOST`, github, gitlab or none (default: from the remote)")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list the changes, and make none")
	cmd.Flags().BoolVar(&replace, "replace-vendored", false, "replace a vendored Hippocampus's wiring without asking")
	return cmd
}

// confirm takes the end of input, or an interrupt, for a no.
func confirm(cmd *cobra.Command, question string) bool {
	cmd.Print(question, " [y/N] ")
	defer cmd.Println()
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes"
	case <-cmd.Context().Done():
		return false
	}
}

func carryOut(cmd *cobra.Command, plan *setup.Plan, dryRun bool) error {
	prefix := "would "
	if !dryRun {
		prefix = ""
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	for _, change := range plan.Changes {
		cmd.Println(prefix + change.String())
	}
	if len(plan.Changes) == 0 {
		cmd.Println("Nothing to change.")
	}
	for _, note := range slices.Concat(plan.Notes, plan.Warnings) {
		cmd.Println("Note:", note)
	}
	return nil
}

func syncCommand() *cobra.Command {
	var check bool
	cmd := inRepo("sync", "Regenerate the hooks, skills and CI jobs from the config", func(cmd *cobra.Command, r git.Repo) error {
		plan, err := setup.Sync(cmd.Context(), r, !check)
		switch {
		case err != nil:
			return err
		case !check:
			return carryOut(cmd, plan, false)
		case len(plan.Changes) == 0:
			cmd.Println("No drift.")
			for _, warning := range plan.Warnings {
				cmd.Println("Note:", warning)
			}
			return nil
		}
		for _, change := range plan.Changes {
			cmd.Println("drift:", change.Name)
		}
		cmd.Println("Run `brainspike repo sync`, and commit the result.")
		return errFound
	})
	cmd.Flags().BoolVar(&check, "check", false, "change nothing, and exit 1 on drift")
	return cmd
}

func uninstallCommand() *cobra.Command {
	var dryRun bool
	cmd := inRepo("uninstall", "End the gates, here and for everyone who pulls the result; the memory stays", func(cmd *cobra.Command, r git.Repo) error {
		plan, err := setup.Uninstall(cmd.Context(), r)
		if err != nil {
			return err
		}
		if err := carryOut(cmd, plan, dryRun); err != nil || dryRun || len(plan.Changes) == 0 {
			return err
		}
		cmd.Printf("Commit and push the result, with %s: it ends the gates in your teammates' clones.\n", config.File)
		return nil
	})
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list the changes, and make none")
	return cmd
}

func doctorCommand() *cobra.Command {
	var hookOnly bool
	cmd := inRepo("doctor", "Prove each gate by tripping it in a scratch clone", func(cmd *cobra.Command, r git.Repo) error {
		if hookOnly {
			return reportGitHook(cmd, r)
		}
		var outcome error
		if err := doctor.Run(cmd.Context(), r, func(c doctor.Check) {
			cmd.Printf("%-4s  %s: %s\n", c.Status, c.Name, c.Detail)
			if c.Status == doctor.Fail {
				outcome = errFound
			}
		}); err != nil {
			return err
		}
		return outcome
	})
	cmd.Flags().BoolVar(&hookOnly, "git-hook", false, "only say whether git runs the push gate in this clone")
	return cmd
}

// reportGitHook prints one line for `brainspike doctor`, or none in a repo that has not opted in.
func reportGitHook(cmd *cobra.Command, r git.Repo) error {
	if !setup.GatesPushes(cmd.Context(), r) {
		return nil
	}
	if err := setup.CheckGitHook(cmd.Context(), r); err != nil {
		cmd.Println(err)
		return errFound
	}
	cmd.Println("git runs it before each push")
	return nil
}
