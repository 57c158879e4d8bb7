package view

import (
	"github.com/brainspike/brainspike/host/internal/search"
	"github.com/brainspike/brainspike/internal/client"
)

// filterForm is the filters as they were typed, and what they mean.
type filterForm struct {
	Agent, Since, Until string
	// Agents are the choices.
	Agents []string
	Err    error
	parsed search.Filter
}

func (r *request) filterForm() filterForm {
	f := filterForm{Agent: r.Form.Get("agent"), Since: r.Form.Get("since"), Until: r.Form.Get("until"), Agents: client.Names()}
	f.parsed, f.Err = search.ParseFilter(f.Since, f.Until, f.Agent)
	return f
}

// IsSet reports whether something is filtered out.
func (f filterForm) IsSet() bool { return f.Agent+f.Since+f.Until != "" }
