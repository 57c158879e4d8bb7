// Package author is the commands for people who write probes. They live in a
// side binary, to which the host passes `plugins new` and `plugins test`.
package author

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/sidecmd"
)

// Main runs the command line, and returns an exit status that means what the host's does.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	root := &cobra.Command{
		Use:         "plugins",
		Short:       "Write and check probes",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "brainspike plugins"},
	}
	root.AddCommand(newCommand(), testCommand())
	return sidecmd.Main(ctx, root)
}

func oneArgument(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("expected one argument: %s", cmd.UseLine())
	}
	return nil
}

func newCommand() *cobra.Command {
	var sdk, lang string
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write ./NAME, a folder with a working probe",
		Long: `Write ./NAME, a folder with a small working probe and a README. The probe finds
the open items in TODO.md until you change it.

In Python, Node.js or sh it is a source probe: one file that lists its items. In Go
it is a module with a test, and needs a checkout of brainspike for the SDK.`,
		Example: "  brainspike plugins new tickets --lang python\n  brainspike plugins install ./tickets",
		Args: cobra.MatchAll(oneArgument, func(*cobra.Command, []string) error {
			lang = strings.ToLower(lang)
			if _, known := mainFiles[lang]; !known {
				return fmt.Errorf("--lang is %.40q; give go, python, node or sh", lang)
			}
			if lang != "go" && sdk != "" {
				return errors.New("--sdk is only for --lang go")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, args []string) error {
			p := newProbe{Name: args[0], Lang: lang}
			if err := p.write(cmd.Context(), sdk); err != nil {
				return err
			}
			return p.printNextSteps(cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "go", "the `LANGUAGE`: go, python, node or sh")
	cmd.Flags().StringVar(&sdk, "sdk", "", "the `PATH` of a brainspike checkout (default: the one that brainspike was built in)")
	_ = cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(slices.Sorted(maps.Keys(mainFiles)), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
