// Package graphify is graphify, which searches the nodes of a project's graph.json.
// The file often comes with a clone, so nothing in it is trusted.
package graphify

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	graphVariable = "GRAPHIFY_GRAPH"
	outVariable   = "GRAPHIFY_OUT"
	outFolder     = "graphify-out"
)

// New returns the probe.
func New() sdk.Probe {
	return sdk.Probe{
		Name:        "graphify",
		Description: "the project's graphify knowledge graph",
		Version:     sdk.Version(),
		Modes:       []sdk.Mode{sdk.Search, sdk.Brief},
		Env:         []string{graphVariable, outVariable},
		Detect: func(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
			_, layer := locate(s)
			return layer, nil
		},
		TestQuery: func(ctx context.Context, c sdk.Check) (sdk.Health, error) {
			path, layer := locate(c.Scope)
			if !layer.Present {
				return sdk.Health{}, errors.New(layer.Reason)
			}
			health, err := indexOf(c.Scope, path).Health(ctx)
			health.Noun = "node"
			return health, err
		},
		Query: query,
	}
}

// locate finds the nearest graph from the working directory up. A worktree
// without one uses the main checkout's.
func locate(s sdk.Scope) (string, sdk.Layer) {
	env := func(name string) string { return paths.Expand(strings.TrimSpace(os.Getenv(name))) }
	name := cmp.Or(env(graphVariable), filepath.Join(cmp.Or(env(outVariable), outFolder), "graph.json"))
	candidates := []string{filepath.Clean(name)}
	if !filepath.IsAbs(name) {
		candidates = nil
		for dir := s.Cwd; dir != s.Root && paths.Within(s.Root, dir); dir = filepath.Dir(dir) {
			candidates = append(candidates, filepath.Join(dir, name))
		}
		for _, root := range slices.Compact([]string{s.Root, s.MainRoot}) {
			candidates = append(candidates, filepath.Join(root, name), filepath.Join(root, "docs", name))
		}
	}
	reason := "no " + name
	for i, path := range candidates {
		switch info, err := os.Stat(path); {
		case err != nil:
		case !info.Mode().IsRegular():
			reason = path + " is not a regular file"
		case !filepath.IsAbs(name) && layerfile.Escapes(s.Root, s.MainRoot, path):
			reason = path + " leads out of the project; name it in " + graphVariable + " if you trust it"
		default:
			return path, sdk.Layer{Present: true, Reason: path, Watch: candidates[:i+1]}
		}
	}
	return "", sdk.Layer{Reason: reason, Watch: candidates}
}

func indexOf(s sdk.Scope, path string) index.Layer {
	return index.Layer{CacheDir: s.CacheDir, ID: "graphify 4 " + path, NewReader: func() index.Reader { return &reader{path: path} }}
}

func query(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	path, layer := locate(q.Scope)
	if !layer.Present {
		return sdk.Result{}, nil
	}
	bases := sourceBases(q.Scope, path)
	located := 0
	return indexOf(q.Scope, path).Answer(ctx, q, index.View{
		Group: func(name string) index.Visibility {
			if name == testGroup {
				return index.Other
			}
			return index.Own
		},
		Crumb: func(h index.Hit, c *sdk.Crumb) bool {
			// Finding a node's file costs system calls, so stop at the limit.
			located++
			if located > q.Limit {
				return false
			}
			file, line := parseMeta(h.Meta)
			c.Line = line
			c.Location = whereIs(bases, file, h.Key)
			return true
		},
	})
}
