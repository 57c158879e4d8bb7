// Package notes is notes, which searches the user's own note folders.
package notes

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/folder"
)

const (
	variable = "BRAINSPIKE_NOTES"
	how      = variable + ", or folders under [probes.notes]"
)

// New returns the probe.
func New() sdk.Probe {
	return sdk.Probe{
		Name:        "notes",
		Description: "your note folders",
		Version:     sdk.Version(),
		Modes:       []sdk.Mode{sdk.Search, sdk.Literal, sdk.Brief},
		Env:         []string{variable},
		Settings:    []string{"folders"},
		Detect:      detect,
		TestQuery:   testQuery,
		Query: func(ctx context.Context, q sdk.Query) (sdk.Result, error) {
			f, err := files(q.Scope)
			if err != nil {
				return sdk.Result{}, err
			}
			return f.Answer(ctx, q, folder.View{})
		},
		Show: show,
	}
}

// typedFolders gives the folders as the user wrote them.
func typedFolders(s sdk.Scope) ([]string, error) {
	if list := strings.TrimSpace(os.Getenv(variable)); list != "" {
		return filepath.SplitList(list), nil
	}
	var one struct{ Folders string }
	if s.Decode(&one) == nil {
		return []string{one.Folders}, nil
	}
	var set struct{ Folders []string }
	err := s.Decode(&set)
	return set.Folders, err
}

func files(s sdk.Scope) (folder.Folder, error) {
	typed, err := typedFolders(s)
	f := folder.Folder{CacheDir: s.CacheDir, ID: "notes 2", Personal: true, Configured: true}
	inProject := map[string]bool{}
	for _, name := range typed {
		root := s.Path(name)
		// A relative folder is whatever the project put there, symlinks included.
		relative := !filepath.IsAbs(paths.Expand(strings.TrimSpace(name)))
		if root == "" || slices.Contains(f.Roots, root) || relative && layerfile.Escapes(s.Root, s.MainRoot, root) {
			continue
		}
		f.Roots = append(f.Roots, root)
		f.ID += fmt.Sprint(" ", relative)
		inProject[root] = relative
	}
	f.Skip = func(file folder.File, _ bool) bool {
		return inProject[file.Root] && layerfile.Escapes(s.Root, s.MainRoot, file.Path)
	}
	return f, err
}

func detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	f, err := files(s)
	if len(f.Roots) == 0 {
		return sdk.Layer{Reason: "no note folders; set " + how, TTL: 24 * time.Hour}, err
	}
	found := slices.DeleteFunc(slices.Clone(f.Roots), isMissing)
	if len(found) == 0 {
		return sdk.Layer{Reason: "no " + strings.Join(f.Roots, ", "), Watch: f.Roots}, nil
	}
	layer := sdk.Layer{Present: true, Reason: strings.Join(found, ", "), Watch: f.Roots}
	// Notes that are the project, or that all lie inside it, are about the project.
	layer.Personal = !slices.ContainsFunc(found, func(root string) bool { return root == s.Root }) &&
		slices.ContainsFunc(found, func(root string) bool { return !paths.Within(s.Root, root) || s.Root == paths.Home() })
	for _, root := range found {
		// Writing code in a project that lies among the notes saves no memory.
		if info, err := os.Stat(root); err == nil && info.IsDir() && (root == s.Root || !paths.Within(root, s.Root)) {
			layer.Store.Paths = append(layer.Store.Paths, root)
			layer.Store.How = "a note in " + layer.Store.Paths[0]
		}
	}
	return layer, nil
}

func testQuery(ctx context.Context, c sdk.Check) (sdk.Health, error) {
	f, err := files(c.Scope)
	if err != nil {
		return sdk.Health{}, err
	}
	health, err := f.Health(ctx)
	health.Noun = "note"
	for _, root := range f.Roots {
		if isMissing(root) {
			health.Problems = append(health.Problems, sdk.Problem{Warning: true, Summary: "no " + root, Fix: "correct " + how})
		}
	}
	return health, err
}

func show(ctx context.Context, s sdk.Scope, key string) (string, error) {
	f, err := files(s)
	if err != nil {
		return "", err
	}
	return f.Show(ctx, key, folder.View{})
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}
