package archivecli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/sidecmd"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/project"
)

type forgetOptions struct {
	request          keeper.Request
	before           string
	all, dryRun, yes bool
}

func forgetCommand() *cobra.Command {
	var o forgetOptions
	cmd := &cobra.Command{
		Use:   "forget KEY... | --matching TEXT | --before DATE | --project",
		Short: "Remove conversations, parts of them or lessons, for good",
		Long: `Remove text from this project's archive, and from every other file of brainspike's. It is
never imported again. A KEY names an exchange, a whole conversation or a lesson. The command
lists what will go, and asks first. It never touches an agent's own transcripts.`,
		Example: "  brainspike forget conversations:kq3w7ab2\n  brainspike forget --matching \"Project Heron\" --all",
		Args:    o.check,
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.request.Matching, "matching", "", "every exchange and lesson that holds this `TEXT`, in any letter case")
	flags.StringVar(&o.before, "before", "", "every exchange and lesson before this `DATE`, as in 2026-03-04")
	flags.BoolVar(&o.request.Everything, "project", false, "everything of this project")
	flags.BoolVar(&o.all, "all", false, "apply --matching or --before to every project")
	flags.BoolVar(&o.dryRun, "dry-run", false, "only list what would go")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	return cmd
}

func (o *forgetOptions) check(cmd *cobra.Command, keys []string) error {
	o.request.Keys = keys
	given := 0
	for _, isGiven := range []bool{len(keys) > 0, cmd.Flags().Changed("matching"), cmd.Flags().Changed("before"), o.request.Everything} {
		if isGiven {
			given++
		}
	}
	switch {
	case given != 1:
		return errors.New("forget takes one of KEY..., --matching TEXT, --before DATE and --project")
	case o.all && (len(keys) > 0 || o.request.Everything):
		return errors.New("--all goes only with --matching or --before")
	case cmd.Flags().Changed("matching") && strings.TrimSpace(o.request.Matching) == "":
		return errors.New("--matching needs some text")
	case cmd.Flags().Changed("before"):
		var err error
		if o.request.Before, err = time.ParseInLocation(time.DateOnly, strings.TrimSpace(o.before), time.Local); err != nil {
			return fmt.Errorf("--before is %.40q; give a date such as 2026-03-04", o.before)
		}
	}
	return nil
}

func (o *forgetOptions) run(cmd *cobra.Command) error {
	var a archive.Archive
	defer a.Close()
	out := cmd.OutOrStdout()
	here := project.Current("").Key()
	// What is not in the archive yet would come in afterwards.
	if err := keeper.CatchUp(&a, here); err != nil {
		return err
	}
	all, err := keeper.Projects(&a)
	if err != nil {
		return err
	}
	all = append(all, "") // the global lessons
	chosen := []string{here}
	if o.all {
		if err := sweep(&a, false); err != nil {
			return err
		}
		chosen = all
	}
	plan, err := keeper.Plan(&a, chosen, o.request)
	if err != nil {
		return err
	}
	if o.request.Matching != "" && !o.all {
		if everywhere, err := keeper.Plan(&a, all, o.request); err == nil && len(everywhere.Parts)+len(everywhere.Removals) > len(plan.Parts)+len(plan.Removals) {
			warn(cmd, "other projects hold this text too; add --all to forget it there")
		}
	}
	printPlan(out, plan, here)
	switch {
	case o.dryRun:
		return nil
	case !plan.IsEmpty() && !o.yes && !sidecmd.Confirm(cmd, "Forget this for good?"):
		return errors.New("nothing was forgotten; answer y, or add --yes")
	}
	// Even with nothing in the archive, a log may hold the text.
	if err := plan.Apply(&a); err != nil {
		return err
	}
	if !plan.IsEmpty() {
		fmt.Fprintln(out, "Forgotten. The agents' own transcripts were not touched.")
	}
	for _, file := range archive.SetAside() {
		warn(cmd, "the damaged archive %s has parts that cannot be checked for the text; delete it when you no longer need it", file)
	}
	return nil
}

func printPlan(out io.Writer, plan keeper.Forgetting, here string) {
	if plan.IsEmpty() {
		fmt.Fprintln(out, "Nothing that is kept matches.")
		return
	}
	fmt.Fprintln(out, "This will go:")
	item := func(line, project string) {
		if project != here && project != "" {
			line += ", in " + project
		}
		fmt.Fprintln(out, " ", render.Line(line, 400))
	}
	for _, part := range plan.Parts {
		item(part.String(), part.Project)
	}
	for _, removal := range plan.Removals {
		item(removal.What, removal.Project)
	}
}
