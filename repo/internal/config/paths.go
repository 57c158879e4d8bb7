package config

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/repo/internal/git"
)

// reference is a path in the config, under its key in a file.
type reference struct {
	doc  *document
	key  string
	path *string
}

func (c *Config) references(doc *document) []reference {
	refs := []reference{
		{doc, "scan.extra_pattern_file", &c.Scan.PatternFile},
		{doc, "auditor.threat_model", &c.Auditor.ThreatModel},
		{doc, "paths.decision_log", &c.Paths.DecisionLog},
		{doc, "paths.onboarding_doc", &c.Paths.OnboardingDoc},
	}
	for i := range c.Scan.Fixtures {
		refs = append(refs, reference{doc, fmt.Sprint("scan.fixture_allowlist.", i), &c.Scan.Fixtures[i]})
	}
	for i := range c.Gates.Custom {
		refs = append(refs, reference{doc, fmt.Sprint("gates.custom.", i, ".path"), &c.Gates.Custom[i].Path})
	}
	for i, n := range c.Nudges {
		// A source may also be a URL or a few words.
		if file, _, _ := strings.Cut(n.Source, "#"); path.Ext(file) == ".md" && !strings.ContainsAny(file, ": ") {
			refs = append(refs, reference{doc, fmt.Sprint("nudges.", i, ".source"), &file})
		}
	}
	return slices.DeleteFunc(refs, func(ref reference) bool { return *ref.path == "" })
}

// Files lists the paths that the config names.
func (c *Config) Files() (files []string) {
	for _, ref := range c.named {
		files = append(files, *ref.path)
	}
	return files
}

func (c *Config) checkPaths(ctx context.Context, r git.Repo, fresh []string) error {
	for _, ref := range c.named {
		name := path.Clean(*ref.path)
		if slices.Contains(fresh, name) {
			continue
		}
		staged, err := r.Run(ctx, "ls-files", "-t", "--stage", "--", ":(literal)"+name)
		if err != nil {
			return err
		}
		info, err := os.Stat(filepath.Join(r.Root, name))
		switch {
		case err != nil && strings.HasPrefix(staged, "S "): // tracked, and outside a sparse checkout
		case err != nil && strings.ContainsAny(name, "*?["):
			ref.doc.report(ref.key, "%q is a pattern; name each file by its path", name)
		case err != nil:
			ref.doc.report(ref.key, "%q does not exist", name)
		case info.IsDir() && !strings.HasPrefix(ref.key, "paths."):
			ref.doc.report(ref.key, "%q is a folder; name a file", name)
		case staged == "" && name != ThreatModel: // `init` writes that one, and does not stage it
			ref.doc.report(ref.key, "%q is not tracked by git; run `git add %s`", name, name)
		case strings.HasPrefix(ref.key, "gates.") && (info.Mode()&0o100 == 0 || strings.Contains(staged, " 100644 ")):
			ref.doc.report(ref.key, "%q is not executable; run `chmod +x %s`, and `git add` it again", name, name)
		}
	}
	var errs []error
	for _, ref := range slices.CompactFunc(slices.Clone(c.named), func(a, b reference) bool { return a.doc == b.doc }) {
		errs = append(errs, ref.doc.err())
	}
	return errors.Join(errs...)
}
