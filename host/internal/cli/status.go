package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/install"
	"github.com/brainspike/brainspike/host/internal/journal"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/engine/words"
)

// latestTurns is how many turns with crumbs `status` lists.
const latestTurns = 3

// status is the value of `status --json`.
type status struct {
	Project string `json:"project"`
	On      bool   `json:"on"`
	// Off says which switch is set, and how to undo it.
	Off            string                 `json:"off,omitempty"`
	Agents         []install.Registration `json:"agents"`
	Layers         []layerStatus          `json:"layers"`
	Config         string                 `json:"config"`
	ConfigExists   bool                   `json:"config_exists"`
	ConfigProblems []string               `json:"config_problems,omitempty"`
	Latest         []loggedTurn           `json:"latest"`
}

type layerStatus struct {
	Name string `json:"name"`
	// State is "on", "absent", "disabled" or "failed".
	State   string `json:"state"`
	Items   int    `json:"items"`
	Pending int    `json:"pending,omitempty"`
	Detail  string `json:"detail"`
}

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show what is on here: the agents, the layers and the latest crumbs",
		Long: `Show the project, the agents that have the hook, each layer with its number of items,
where the config is, and the latest crumbs. "brainspike doctor" looks for faults.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			session := newSession(cmd)
			s := statusOf(session, session.Check(cmd.Context(), nil))
			if asJSON {
				return printJSON(cmd.OutOrStdout(), s)
			}
			s.print(cmd.OutOrStdout())
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the status as JSON")
	return cmd
}

func statusOf(session *fanout.Session, answers []fanout.Answer) status {
	p := session.Project
	_, err := os.Stat(config.Path())
	s := status{
		Project: p.Root, On: true, Agents: append([]install.Registration{}, install.Registered(p)...),
		Layers: []layerStatus{}, Config: config.Path(), ConfigExists: err == nil,
		Latest: recentTurns(p, latestTurns, func(e journal.Entry) bool { return len(e.Crumbs) > 0 }),
	}
	if why, undo := switches.WhyOff(p); why != "" {
		s.On = false
		s.Off = why + "; " + undo
	}
	for _, problem := range session.ConfigProblems(answers) {
		s.ConfigProblems = append(s.ConfigProblems, problem.Error())
	}
	for _, a := range answers {
		layer := layerStatus{Name: a.Probe, State: "on", Items: a.Health.Items, Pending: a.Health.Pending, Detail: a.Status()}
		switch a.State {
		case crumb.Failed:
			layer.State = "failed"
		case crumb.Disabled:
			layer.State = "disabled"
		case crumb.Absent:
			layer.State = "absent"
		default:
			if a.Health.Items > 0 || a.Health.Noun != "" {
				layer.Detail = a.Health.Count()
			}
			if a.Health.Detail != "" {
				layer.Detail += ", " + a.Health.Detail
			}
		}
		s.Layers = append(s.Layers, layer)
	}
	return s
}

func (s status) print(out io.Writer) {
	section := func(label string, lines ...string) {
		for _, line := range lines {
			fmt.Fprintf(out, "%-9s%s\n", label, strings.ReplaceAll(words.Visible(line), "\n", " "))
			label = ""
		}
	}
	section("Project", s.Project)
	if !s.On {
		section("Off", s.Off)
	}
	var agents []string
	for _, r := range s.Agents {
		agents = append(agents, fmt.Sprintf("%-16s %s", r.Agent, r.Path))
	}
	if agents == nil {
		agents = []string{"none has the hook; run `brainspike install`"}
	}
	section("Agents", agents...)
	section("Layers", s.layerLines()...)
	where := s.Config
	if !s.ConfigExists {
		where += " (not written, so the defaults hold)"
	}
	section("Config", append([]string{where}, s.ConfigProblems...)...)
	if len(s.Latest) == 0 {
		section("Crumbs", "none shown yet; `brainspike log` says why")
		return
	}
	fmt.Fprintln(out, "\nLatest crumbs:")
	for _, turn := range s.Latest {
		turn.print(out)
	}
}

// layerLines gives a line to each layer that is on or has failed, and one to all others of a state.
func (s status) layerLines() (lines []string) {
	others := map[string][]string{}
	for _, l := range s.Layers {
		detail := render.Line(l.Detail, 120)
		switch {
		case l.State == "failed":
			detail = "failed: " + detail
		case l.State != "on":
			others[l.State] = append(others[l.State], l.Name)
			continue
		case l.Pending > 0:
			detail += ", and still indexing"
		}
		lines = append(lines, fmt.Sprintf("%-16s %s", l.Name, detail))
	}
	for _, state := range []string{"disabled", "absent"} {
		if names := others[state]; names != nil {
			lines = append(lines, state+": "+strings.Join(names, ", "))
		}
	}
	return lines
}
