// Package cli is the command line of brainspike: flags in, text out.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/version"
)

// New returns the root command.
func New() *cobra.Command {
	root := &cobra.Command{
		Use:   "brainspike",
		Short: "Breadcrumbs from your memory layers, for a coding agent",
		Long: `A coding agent forgets to look in the memory it already has. On each prompt and
search, brainspike looks in your docs, notes and memory tools, and shows the agent a
few titles, paths and ids. Start with "brainspike install" in a project.`,
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	group("Set up", installCommand(), uninstallCommand(), doctorCommand(), pluginsCommand())
	group("Look", searchCommand(), seenCommand(), showCommand(),
		sideCommand("brainspike-view", "view", "Look through what is remembered in your browser, and correct it", "view"))
	group("Watch", statusCommand(), logCommand(), lastCommand(), statsCommand())
	group("Steer", onCommand(), offCommand(), muteCommand(), unmuteCommand(), stopCommand())
	group("Keep",
		sideCommand("brainspike-lessons", "remember", "Save a rule or a fact, so that every agent is told at the right moment", "remember"),
		sideCommand("brainspike-lessons", "lessons", "List the lessons that hold in this project", "lessons"),
		sideCommand("brainspike-learn", "learn", "Find the lessons in what you have told your agents", "learn"),
		sideCommand(archiveBinary, "forget", "Remove conversations, parts of them or lessons, for good", "forget"),
		sideCommand(archiveBinary, "export", "Print this project's archive and lessons as JSON Lines, for a backup", "export"),
		sideCommand(archiveBinary, "import", "Add an export to the archive", "import"))
	group("Share",
		sideCommand(repoBinary, "repo", "Keep a repo's memory, handoff and secret gates"),
		sideCommand(teamBinary, "team", "Share pointers to your notes through PostgreSQL"))
	group("For agents", hookCommand(), sideCommand(mcpBinary, "mcp", "Serve search and lessons over MCP, on stdio"))
	root.AddCommand(&cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "brainspike", version.Number) },
	})
	return root
}

// Main runs the command line and returns the exit status: 2 for a mistake in the
// arguments, and otherwise 1 for an error.
func Main() int {
	root := New()
	// cobra words --version otherwise, and a template for it would link 2.4 MB more.
	if len(os.Args) == 2 && (os.Args[1] == "--version" || os.Args[1] == "-v") {
		root.SetArgs([]string{"version"})
	}
	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	exit, chosen := errors.AsType[*exitError](err)
	if !chosen {
		exit = &exitError{code: 1, err: err}
	}
	if exit.err != nil {
		warn(cmd, exit.err.Error())
	}
	switch {
	case cmd.Name() == "hook":
		return 0
	case !parsed:
		fmt.Fprintf(cmd.ErrOrStderr(), "Run \"%s --help\" for usage.\n", cmd.CommandPath())
		return 2
	}
	return exit.code
}

// exitError chooses the exit status. With no err, nothing is printed.
type exitError struct {
	code int
	err  error
}

func (e *exitError) Error() string { return fmt.Sprint("exit status ", e.code) }

// warn prints a message, which may quote a probe, without what would steer a terminal.
func warn(cmd *cobra.Command, message string) {
	prefix := "brainspike: "
	for line := range strings.Lines(strings.TrimSpace(message)) {
		fmt.Fprintln(cmd.ErrOrStderr(), prefix+render.Line(line, 2000))
		prefix = "  "
	}
}

// newSession is the probes as seen from the working directory.
func newSession(cmd *cobra.Command) *fanout.Session {
	session, err := fanout.NewSession(project.Current(""))
	if err != nil {
		warn(cmd, err.Error())
	}
	why, _ := switches.WhyOff(session.Project)
	session.Off = why != ""
	session.Interactive = true
	session.Conversation = client.RunningConversation()
	return session
}

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// agentFlag is the value of --agent.
type agentFlag struct{ agent **client.Client }

func (f agentFlag) String() string { return (*f.agent).Name }
func (agentFlag) Type() string     { return "NAME" }

func (f agentFlag) Set(name string) error {
	agent, err := client.Named(name)
	if err == nil {
		*f.agent = agent
	}
	return err
}

func addAgentFlag(cmd *cobra.Command, agent **client.Client) {
	*agent = client.Default()
	cmd.Flags().Var(agentFlag{agent}, "agent", "the coding agent: "+strings.Join(client.Names(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(client.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// wants checks the number of arguments, and names what is missing. A negative
// most allows any number.
func wants(what string, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || most >= 0 && len(args) > most || strings.TrimSpace(strings.Join(args, "")) == "" {
			return fmt.Errorf("%s takes %s", cmd.Name(), what)
		}
		return nil
	}
}
