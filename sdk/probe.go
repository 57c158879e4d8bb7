package sdk

import (
	"context"
	"errors"

	"github.com/brainspike/brainspike/internal/version"
)

// Probe describes one memory layer. Only Name and Query are required.
type Probe struct {
	// Name is lower-case letters, digits, "-" and "_", at most 40 of them.
	Name string
	// Description names the layer in one line.
	Description string
	// Version is the probe's own version.
	Version string
	// Modes lists the kinds of query that Query answers. The default is Search.
	Modes []Mode
	// Env lists the environment variables that the probe reads. The host
	// replaces a running probe when one of them changes.
	Env []string
	// Settings lists the probe's own keys in config.toml. See [Scope.Decode].
	Settings []string
	// OptIn keeps a probe that ships beside the host off until it is enabled.
	OptIn bool
	// OneShot starts a new process for each event, where by default one stays.
	OneShot bool

	// Detect says cheaply whether the layer exists here. By default it does.
	Detect func(context.Context, Scope) (Layer, error)
	// TestQuery does one real, cheap read. The default runs a sample Query.
	TestQuery func(context.Context, Check) (Health, error)
	// Query finds crumbs. The SDK sorts them by score and cuts them to the limit.
	Query func(context.Context, Query) (Result, error)
	// Breadcrumb gives the command that searches further, with the literal text
	// <query> in it. The default is `brainspike search` for this probe.
	Breadcrumb func(context.Context, Scope) (string, error)
	// Show, if set, gives the item with a crumb's key as readable text, for
	// `brainspike show`. An agent may type the key, so give only what Query could
	// have found, and otherwise [ErrNoItem]. The host masks secrets and bounds the text.
	Show func(ctx context.Context, s Scope, key string) (string, error)
}

// Version is the release of this SDK. The built-in probes give it as their own.
func Version() string { return version.Number }

// ErrUnavailable says that the layer's server is down or refuses us. When a
// probe's error wraps it, the host rests the probe at once, so the next prompts
// do not wait for it.
var ErrUnavailable = errors.New("unavailable")

// ErrNoItem is what Show returns, wrapped or not, for a key that it does not know.
var ErrNoItem = errors.New("no item has that key")

// Check asks for a layer's health.
type Check struct {
	Scope
	// Warm also asks to start or continue building the index. Return within a
	// fraction of a second: the host asks again while Health.Pending is above 0.
	Warm bool
}

// Health is the answer to a Check.
type Health struct {
	// Items is how many items can be searched now.
	Items int
	// Pending is how many more wait to be indexed.
	Pending int
	// Noun is what one item is called, such as "page". The plural adds an s.
	Noun string
	// Detail is a few more words for `brainspike status`, such as the layer's size.
	Detail string
	// Problems are shown by `brainspike install` and `brainspike doctor`.
	Problems []Problem
}

// Problem is something wrong with a layer, and the way out.
type Problem struct {
	// Warning is true if the layer works in spite of it.
	Warning bool
	Summary string
	Fix     string
}
