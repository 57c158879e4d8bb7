// Package claudetest is a short way to run Claude Code with package agenttest.
package claudetest

import (
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
)

// Turn is one reply of the model.
type Turn = agenttest.Turn

// Bash is a Turn that runs a command.
func Bash(command string) Turn { return agenttest.Shell("claude", command) }

// Model is an agent that is made for the user who first runs it.
type Model struct {
	*agenttest.Agent
	turns []Turn
}

// NewModel answers with the turns in order.
func NewModel(_ testing.TB, turns ...Turn) *Model { return &Model{turns: turns} }

// Run starts the client in the user's project, and returns what it printed.
func (m *Model) Run(u *testkit.User, args ...string) string {
	u.T.Helper()
	if m.Agent == nil {
		m.Agent = agenttest.New(u, "claude", m.turns...)
	}
	return m.Agent.Run(args...)
}
