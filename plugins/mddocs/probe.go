// Package mddocs is the markdown-docs layer: the pages that a project holds.
package mddocs

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/folder"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	rootsVariable = "BRAINSPIKE_DOCS_ROOTS"
	// maxWatched bounds what a project with no pages costs each prompt.
	maxWatched = 100
)

// New returns the probe.
func New() sdk.Probe {
	return sdk.Probe{
		Name:        "markdown-docs",
		Description: "the project's markdown documentation",
		Version:     sdk.Version(),
		Modes:       []sdk.Mode{sdk.Search, sdk.Literal, sdk.Brief, sdk.File},
		Env:         []string{rootsVariable},
		Settings:    []string{"roots", "exclude"},
		Detect:      detect,
		TestQuery:   testQuery,
		Query:       query,
		Show:        show,
	}
}

func detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	sel, err := selectPages(s)
	if err != nil {
		return sdk.Layer{}, err
	}
	if sel.tree == "" {
		if roots := sel.folder().Roots; len(roots) > 0 {
			return sdk.Layer{Present: true, Reason: strings.Join(roots, ", "), Watch: sel.places()}, nil
		}
		return sdk.Layer{Reason: fmt.Sprintf("no %s in %s", strings.Join(sel.Roots, ", "), s.Root), Watch: sel.places()}, nil
	}
	found, dirs := sel.folder().Survey()
	if found {
		return sdk.Layer{Present: true, Reason: sel.tree, TTL: time.Hour}, nil
	}
	layer := sdk.Layer{Reason: "no pages in " + sel.tree, Watch: dirs}
	if len(dirs) > maxWatched {
		layer.Watch = dirs[:maxWatched]
		layer.TTL = 5 * time.Minute
	}
	return layer, nil
}

func testQuery(ctx context.Context, c sdk.Check) (sdk.Health, error) {
	sel, err := selectPages(c.Scope)
	if err != nil {
		return sdk.Health{}, err
	}
	health, err := sel.folder().Health(ctx)
	for _, name := range sel.missingRoots() {
		health.Problems = append(health.Problems, sdk.Problem{
			Warning: true,
			Summary: fmt.Sprintf("the root %q does not exist in %s", name, c.Root),
			Fix:     "correct " + rootsVariable + ", or roots under [probes.markdown-docs]",
		})
	}
	return health, err
}

func show(ctx context.Context, s sdk.Scope, key string) (string, error) {
	sel, err := selectPages(s)
	if err != nil {
		return "", err
	}
	return sel.folder().Show(ctx, key, folder.View{})
}

func query(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	sel, err := selectPages(q.Scope)
	if err != nil {
		return sdk.Result{}, err
	}
	pages := sel.folder()
	loaded := loadedBy(q.Scope)
	res, err := pages.Answer(ctx, q, folder.View{Skip: func(h index.Hit) bool { return loaded(h.Key) }})
	if err == nil && q.Mode == sdk.Brief {
		res.Pages, err = pages.Pages(ctx, q.Root, res.Crumbs, loaded)
	}
	return res, err
}
