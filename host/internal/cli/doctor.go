package cli

import (
	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/doctor"
	"github.com/brainspike/brainspike/internal/client"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	var agent *client.Client
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that everything works here, and say how to mend what does not",
		Long: `Check the registration, the client's version, the binaries, the config and every probe,
then send a real, a novel, an empty and a malformed event through the registered command.

Without --agent it checks every agent that has the hook.

It exits 1 if any check fails, so a nightly job can run it. An absent layer is no failure.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			session := newSession(cmd)
			session.Redetect = true
			report := doctor.Run(cmd.Context(), session, agent, []string{
				repoBinary, teamBinary, archiveBinary, mcpBinary, authorBinary, shellBinary, sourceBinary,
				"brainspike-lessons", "brainspike-learn", "brainspike-view",
			})
			if asJSON {
				if err := printJSON(cmd.OutOrStdout(), report); err != nil {
					return err
				}
			} else {
				report.Print(cmd.OutOrStdout())
			}
			if !report.OK {
				return &exitError{code: 1}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	addAgentsFlag(cmd, &agent)
	return cmd
}
