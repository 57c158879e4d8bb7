package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/gate"
	"github.com/brainspike/brainspike/repo/internal/git"
	"github.com/brainspike/brainspike/repo/internal/scan"
)

const rangeUsage = "the commits in `A..B`, with fixture_allowlist as it is at A (default: those not pushed yet)"

const scanHelp = `Look for secrets and personal data in every outgoing commit.

When you have checked that a finding is a false alarm, exempt it in ` + config.File + `
and commit that file. An exemption that is not committed counts for nothing.

  [[exempt]]
  fingerprint = "0123456789abcdef"
  reason = "a made-up key for the parser's tests"

The fingerprint stands for one value in one file, on any line and in any commit.`

// scanRange scans the range that the flag spells, or else what is not pushed yet.
func scanRange(cmd *cobra.Command, r git.Repo, spelled string) (git.Range, scan.Result, error) {
	ctx := cmd.Context()
	if cmd.Flags().Changed("range") {
		in, err := r.ParseRange(ctx, spelled)
		if err != nil {
			return in, scan.Result{}, err
		}
		result, err := scan.RunFromBase(ctx, r, in)
		return in, result, err
	}
	in, err := r.Unpushed(ctx)
	if err != nil {
		return in, scan.Result{}, err
	}
	result, err := scan.Run(ctx, r, in)
	return in, result, err
}

// report prints what a scan skipped and found, and returns errFound for a finding.
func report(cmd *cobra.Command, result scan.Result, scanned string) error {
	if notes := result.Notes(); notes != "" {
		cmd.Println(notes)
	}
	n := len(result.Findings)
	if n == 0 {
		return nil
	}
	cmd.Printf("%s in %s:\n%s\n%s\n", plural(n, "finding"), scanned, result.Report(n), falseAlarmHint)
	return errFound
}

const falseAlarmHint = "For the user: `brainspike repo scan --help` says how to record a false alarm."

func scanCommand() *cobra.Command {
	var spelled string
	var staged bool
	cmd := inRepo("scan", "Look for secrets and personal data in every outgoing commit", func(cmd *cobra.Command, r git.Repo) error {
		if _, err := config.Load(cmd.Context(), r); err != nil {
			return err
		}
		var result scan.Result
		var err error
		scanned := "the staged changes"
		if staged {
			result, err = scan.Staged(cmd.Context(), r)
		} else {
			_, result, err = scanRange(cmd, r, spelled)
			scanned = plural(result.Commits, "commit")
		}
		if err != nil {
			return err
		}
		if err := report(cmd, result, scanned); err != nil {
			return err
		}
		cmd.Printf("No findings in %s.\n", scanned)
		return nil
	})
	cmd.Long = scanHelp
	cmd.Flags().StringVar(&spelled, "range", "", "scan "+rangeUsage)
	cmd.Flags().BoolVar(&staged, "staged", false, "scan what is staged for the next commit, as from a pre-commit hook")
	cmd.MarkFlagsMutuallyExclusive("range", "staged")
	return cmd
}

func auditCommand() *cobra.Command {
	var spelled string
	cmd := inRepo("audit", "Have `claude` review the outgoing diff against the threat model", func(cmd *cobra.Command, r git.Repo) error {
		c, err := config.Load(cmd.Context(), r)
		if err != nil {
			return err
		}
		model := gate.ThreatModel(r, c)
		if model == "" {
			cmd.Printf("The auditor is off until you write %s.\n", c.ThreatModelPath())
			return nil
		}
		in, result, err := scanRange(cmd, r, spelled)
		if err == nil {
			err = report(cmd, result, plural(result.Commits, "commit"))
		}
		if err != nil {
			cmd.PrintErrln("Nothing was sent for review: the diff must pass the secret scan first.")
			return err
		}
		commits, err := r.Commits(cmd.Context(), in)
		if err != nil {
			return err
		}
		if len(commits) == 0 {
			cmd.Println("No commits to review.")
			return nil
		}
		advice, err := gate.Audit(cmd.Context(), r, model, commits)
		if err != nil {
			return fmt.Errorf("the auditor did not run: %w", err)
		}
		cmd.Println(advice)
		return nil
	})
	cmd.Flags().StringVar(&spelled, "range", "", "review "+rangeUsage)
	return cmd
}
