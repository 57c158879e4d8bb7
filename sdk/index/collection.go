package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/sdk"
)

// Entry is one item of a Collection.
type Entry struct {
	// Key names the entry, the same after edits. If it is an id, such as T-9, bd-kqzx
	// or #12, a prompt that gives it finds the entry. Of entries that share a key,
	// the first counts.
	Key   string
	Title string
	// Body is searched as Markdown, and is what `brainspike show` prints.
	Body string
	// Location is a path, a URL or an id. The default is the Key. A relative path of
	// a file in the project starts at the project's root.
	Location string
	// Line counts from 1.
	Line int
	// Time is shown as a date, and makes a new entry worth a briefing.
	Time time.Time
	// Labels, Author, ByKey and Summary go into the crumb, and are not searched. See [sdk.Crumb].
	Labels  []string
	Author  string
	ByKey   bool
	Summary string
}

// Collection is a layer that is listed whole.
type Collection struct {
	// Watch holds the files and folders that the entries come from, relative to the
	// project's root or absolute. List runs again when one of them changes. If there
	// are some and none exists, the layer is absent.
	Watch []string
	// Refresh, if set, is how long a listing holds. The first query after that is
	// answered from it, while List runs again in the background.
	Refresh time.Duration
	// List gives all entries, within [ListTimeout]. After an error other than
	// [Warnings] the last good listing still answers, and `brainspike doctor` shows
	// the error.
	List func(context.Context, sdk.Scope) ([]Entry, error)
	// ID holds whatever chooses the entries beside the project and the probe's
	// settings, such as a server's address. Each ID has an index of its own.
	ID string
	// Version makes List run again when it changes. So does a rebuilt probe.
	Version string
}

// ListTimeout bounds one call of Collection.List. It is below the minute for which
// a command waits on an index that makes no progress.
const ListTimeout = 45 * time.Second

// Warnings is an error that Collection.List may return beside its entries, to say
// what it had to leave out. The entries are used.
type Warnings []string

func (w Warnings) Error() string { return strings.Join(w, "; ") }

// Probe returns a whole probe for the collection. Set its other fields, such as
// Description, before serving it.
func (c Collection) Probe(name string) sdk.Probe {
	return sdk.Probe{
		Name: name, Modes: []sdk.Mode{sdk.Search, sdk.Literal, sdk.Brief},
		Detect: c.detect, TestQuery: c.health, Query: c.answer, Show: c.show,
	}
}

func (c Collection) watched(s sdk.Scope) (list []string) {
	for _, name := range c.Watch {
		if path := s.Path(name); path != "" {
			list = append(list, path)
		}
	}
	return list
}

func (c Collection) detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	watched := c.watched(s)
	if len(watched) == 0 {
		return sdk.Layer{Present: true, TTL: time.Hour}, nil
	}
	if reason := whyUnsafe(s, watched); reason != "" {
		return sdk.Layer{Reason: reason, Watch: watched}, nil
	}
	for _, path := range watched {
		if _, err := os.Stat(path); err == nil {
			return sdk.Layer{Present: true, Reason: path, Watch: watched}, nil
		}
	}
	return sdk.Layer{Reason: "no " + strings.Join(watched, ", "), Watch: watched}, nil
}

// whyUnsafe names a watched path that List must not read. A cloned repository could
// link one to a file of the user's, and an unpacked archive could hold a FIFO.
func whyUnsafe(s sdk.Scope, watched []string) string {
	for _, path := range watched {
		if layerfile.Escapes(s.Root, s.MainRoot, path) {
			return path + " is a link that leads out of the project"
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return path + " is neither a regular file nor a folder"
		}
	}
	return ""
}

func (c Collection) layer(s sdk.Scope) Layer {
	return Layer{
		CacheDir: s.CacheDir, ID: fmt.Sprintf("collection 2 %q %q %s", s.Root, c.ID, s.Settings),
		NewReader: func() Reader { return newLister(c, s) },
	}
}

func (c Collection) health(ctx context.Context, check sdk.Check) (sdk.Health, error) {
	health := sdk.Health{Noun: "item"}
	var last attempt
	// Without Warm the host asks only once, for a person who wants the present state.
	pending, err := c.layer(check.Scope).serve(ctx, newRequest(!check.Warm), func(s *store) error {
		sums, err := s.totals()
		if err != nil {
			return err
		}
		health.Items = sums.items
		last, err = s.lastAttempt()
		return err
	})
	health.Pending = pending
	if err != nil || pending > 0 && check.Warm {
		return health, err
	}
	if last.Error != "" {
		problem := sdk.Problem{Warning: last.Listed, Summary: last.failure().Error()}
		if last.Listed {
			problem.Fix = "the last good listing still answers"
		}
		health.Problems = append(health.Problems, problem)
	}
	for _, warning := range last.Warnings {
		health.Problems = append(health.Problems, sdk.Problem{Warning: true, Summary: warning})
	}
	return health, nil
}

func (a attempt) failure() error { return errors.New("its listing failed: " + a.Error) }
