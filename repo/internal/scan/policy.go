package scan

import (
	"context"
	"fmt"
	"slices"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// policy is what a repo adds to the built-in rules, and what it exempts.
type policy struct {
	patterns []config.Pattern
	heads    []head
	// fromBase is true when the fixtures are those of the range's start.
	fromBase bool
	warnings []string
}

// head is the newest commit of a branch that is scanned, and what it exempts.
type head struct {
	commit   string
	fixtures []string
	// reasons holds the reason for each exempt fingerprint.
	reasons map[string]string
}

type policyLoader func(ctx context.Context, r git.Repo, in git.Range, commits []git.Commit) (policy, error)

// pushPolicy reads the config that is being pushed. The worktree can add patterns,
// which only makes the scan stricter, and nothing else.
func pushPolicy(ctx context.Context, r git.Repo, _ git.Range, commits []git.Commit) (p policy, err error) {
	heads := git.Heads(commits)
	if len(heads) == 0 { // only the messages of tags are new
		heads = git.Split(r.Resolve(ctx, "HEAD"), '\n')
	}
	for _, commit := range heads {
		c, err := config.At(ctx, r, commit)
		if err != nil {
			return p, fmt.Errorf("mend the config, and commit it:\n%w", err)
		}
		h := head{commit, c.Scan.Fixtures, map[string]string{}}
		for _, e := range c.Exemptions {
			h.reasons[e.Fingerprint] = e.Reason
		}
		p.heads = append(p.heads, h)
		p.addPatterns(c)
	}
	worktree, err := config.Load(ctx, r)
	debuglog.Dropped("read the worktree's patterns", err)
	if err == nil {
		p.addPatterns(worktree)
	}
	return p, nil
}

// basePolicy lets a range add patterns, but neither drop one nor exempt a file.
func basePolicy(ctx context.Context, r git.Repo, in git.Range, commits []git.Commit) (policy, error) {
	p, err := pushPolicy(ctx, r, in, commits)
	if err != nil {
		return p, err
	}
	p.fromBase = true
	var fixtures []string
	for _, commit := range in.Known {
		base, err := config.At(ctx, r, commit)
		if err != nil {
			// Failing here would also fail the change that mends the config.
			p.warnings = append(p.warnings, "No file is allowlisted, since the config at the start of the range is broken: "+err.Error())
			continue
		}
		fixtures = base.Scan.Fixtures
		p.addPatterns(base)
	}
	for i := range p.heads {
		p.heads[i].fixtures = fixtures
	}
	return p, nil
}

func (p *policy) addPatterns(c *config.Config) {
	for _, pattern := range c.Patterns {
		known := slices.ContainsFunc(p.patterns, func(q config.Pattern) bool { return q.Source == pattern.Source })
		if !known {
			p.patterns = append(p.patterns, pattern)
		}
	}
}

func (p policy) fixtures() (files []string) {
	for _, h := range p.heads {
		files = append(files, h.fixtures...)
	}
	return files
}

// judge sets the exempt findings apart from the others.
func (p policy) judge(ctx context.Context, r git.Repo, findings []Finding) Result {
	result := Result{Warnings: p.warnings}
	var fixtures []string
	for _, f := range findings {
		// One branch's exemption must not cover another branch of the same push.
		i := slices.IndexFunc(p.heads, func(h head) bool {
			exempts := h.reasons[f.Fingerprint] != "" || slices.Contains(h.fixtures, f.File)
			return exempts && (len(p.heads) == 1 || r.Contains(ctx, h.commit, f.Commit))
		})
		switch {
		case i < 0:
			result.Findings = append(result.Findings, f)
		case p.heads[i].reasons[f.Fingerprint] != "":
			result.Skipped = append(result.Skipped, Skipped{f, "exempt: " + p.heads[i].reasons[f.Fingerprint]})
		default:
			result.Skipped = append(result.Skipped, Skipped{f, "fixture_allowlist"})
			fixtures = append(fixtures, f.File)
		}
	}
	if len(fixtures) > 0 && !p.fromBase {
		slices.Sort(fixtures)
		result.Warnings = append(result.Warnings, unmergedFixtures(ctx, r, slices.Compact(fixtures))...)
	}
	return result
}

// unmergedFixtures warns of each file that CI will not yet take for a fixture.
func unmergedFixtures(ctx context.Context, r git.Repo, files []string) (warnings []string) {
	var merged []string
	if tip := r.Tracking(ctx, r.Remote(ctx), r.DefaultBranch(ctx)); tip != "" {
		base, err := config.At(ctx, r, tip)
		debuglog.Dropped("read the default branch's config", err)
		if err == nil {
			merged = base.Scan.Fixtures
		}
	}
	for _, file := range files {
		if !slices.Contains(merged, file) {
			warnings = append(warnings, fmt.Sprintf("CI will refuse %s until its fixture_allowlist entry is on the default branch. "+
				"An exemption by fingerprint counts at once.", printed(file)))
		}
	}
	return warnings
}
