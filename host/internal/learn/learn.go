// Package learn is `brainspike learn`. It puts what the user said before a model, and keeps
// the lessons that the model finds there. No rule here judges what is a lesson.
package learn

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/sidecmd"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/project"
)

// Main runs the command line, and returns its exit status. Only the hook starts `watch` and `count`.
func Main() int {
	root := &cobra.Command{Use: "brainspike"}
	root.AddCommand(learnCommand(), &cobra.Command{
		Use: "watch AGENT", Short: "Learn from an agent's conversations as they go quiet", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return watch(cmd.Context(), project.Current(""), args[0])
		},
	}, &cobra.Command{
		Use: "count", Short: "Note how much there is to learn", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			s, err := open(project.Current(""), false)
			if err == nil {
				s.saveStatus("")
			}
			return err
		},
	})
	return sidecmd.Main(context.Background(), root)
}

type options struct {
	run, yes, again, all bool
	agent, after         string
}

func learnCommand() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Find the lessons in what you have told your agents",
		Long: `Print the next part of what you said in this project, with a task for the agent that reads
it: to save what you should not have to repeat. Each part is printed once. With --run, your
own agent reads all the parts, without tools, and you accept, edit or skip what it proposes.`,
		Example: "  brainspike learn --run\n  brainspike learn --run --agent codex --yes",
		Args:    o.check,
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.learn(cmd) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.run, "run", false, "send the parts to your agent, and review its proposals")
	flags.StringVar(&o.agent, "agent", "", "the `NAME` of that agent: claude, codex or gemini (default: the one last used here)")
	flags.BoolVarP(&o.yes, "yes", "y", false, "with --run, send without asking and accept every proposal")
	flags.BoolVar(&o.again, "again", false, "go back to the last part")
	flags.BoolVar(&o.all, "all", false, "go back to the first part")
	flags.StringVar(&o.after, "after", "", "in a sandbox, go on from the `POSITION` that the last part ended with")
	return cmd
}

func (o *options) check(cmd *cobra.Command, args []string) error {
	switch {
	case !o.run && (o.yes || o.agent != ""):
		return errors.New("--agent and --yes go only with --run")
	case o.again && o.all, o.after != "" && (o.again || o.all || o.run):
		return errors.New("give only one of --again, --all and --after, and --after only without --run")
	case o.agent != "":
		if _, err := client.Named(o.agent); err != nil {
			return err
		}
	}
	return cobra.NoArgs(cmd, args)
}

func (o *options) learn(cmd *cobra.Command) error {
	if o.run {
		unlock, err := lockRun(5 * time.Second)
		if err != nil {
			return err
		}
		defer unlock()
	}
	// A position is enough to go on from, also after an --all that could not be noted.
	s, err := open(project.Current(""), o.all || o.after != "")
	if err != nil {
		return err
	}
	if s.stale != nil {
		warn(cmd, "the latest conversations may be missing", s.stale)
	}
	if o.again || o.all {
		if err := s.rewind(o.all); err != nil {
			warn(cmd, "this start could not be noted", err)
		}
	}
	if !o.run {
		return s.print(cmd.OutOrStdout(), o.after)
	}
	err = o.runAndReview(cmd, s)
	if pending, _ := s.store.Proposals(); len(pending) > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "%s for you in `brainspike learn --run` and `brainspike view`.\n",
			render.Count(len(pending), "proposal waits", "proposals wait"))
	}
	if errors.Is(err, errStopped) {
		return nil
	}
	return err
}

func (o *options) runAndReview(cmd *cobra.Command, s *session) error {
	out := cmd.OutOrStdout()
	r := reviewer{store: s.store, in: bufio.NewReader(cmd.InOrStdin()), out: out, acceptAll: o.yes}
	pending, broken := s.store.Proposals()
	for _, err := range broken {
		warn(cmd, "a proposal cannot be read", err)
	}
	unread := s.unread()
	parts := countParts(unread)
	mayDecide := o.yes || isTerminal(cmd.InOrStdin())
	if mayDecide {
		if err := r.review(pending); err != nil {
			return err
		}
	}
	if parts == 0 {
		fmt.Fprintln(out, nothingLeft)
		return nil
	}
	a, err := o.chooseAgent(s)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "This sends %s of yours, in about %s, to %s and so to its model.\n"+
		"With them go the end of the reply before each, your lessons and some file names. Secrets are masked.\n",
		render.Count(len(unread), "message", "messages"), render.Count(parts, "part", "parts"), a.program)
	if !mayDecide {
		return errors.New("there is no terminal to ask on, so nothing was sent or saved; add --yes to send and accept without asking")
	}
	if !o.yes {
		if answer, _ := r.ask("Send them? [y/N]"); !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
			return errors.New("nothing was sent")
		}
	}
	if err := s.run(cmd.Context(), a, out, r.review); err != nil {
		return err
	}
	list, _ := s.store.List() // `brainspike lessons` names the broken files
	fmt.Fprintf(out, "All is read. This project has %s; `brainspike lessons` lists them.\n", render.Count(len(list), "lesson", "lessons"))
	return nil
}

// chooseAgent prefers the installed agent that the user last talked to in this project.
func (o *options) chooseAgent(s *session) (agent, error) {
	if o.agent != "" {
		return findAgent(o.agent, s.project)
	}
	var names []string
	for _, m := range slices.Backward(s.messages) {
		if !slices.Contains(names, m.conversation.Agent) {
			names = append(names, m.conversation.Agent)
		}
	}
	for _, name := range append(names, client.Names()...) {
		if a, err := findAgent(name, s.project); err == nil {
			return a, nil
		}
	}
	return agent{}, errors.New("none of claude, codex and gemini is on PATH; ask the agent that you use to run `brainspike learn`")
}

func isTerminal(in io.Reader) bool {
	file, isFile := in.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func warn(cmd *cobra.Command, what string, err error) {
	fmt.Fprintf(cmd.ErrOrStderr(), "brainspike: %s: %s\n", what, render.Line(err.Error(), 2000))
}
