package githistory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/sdk"
)

// show gives a commit's message and paths. It leaves the patch to `git show`, because
// making one can run programs that the repository names.
func show(ctx context.Context, s sdk.Scope, key string) (string, error) {
	r, err := openRepository(s.Root)
	if err != nil {
		return "", fmt.Errorf("%w: %w", sdk.ErrNoItem, err)
	}
	c, err := r.find(ctx, strings.ToLower(key))
	if err != nil {
		return "", err
	}
	var b strings.Builder
	fmt.Fprintf(&b, "commit %s\nAuthor: %s\nDate: %s\n\n%s\n", c.hash, c.author, c.time.Format("2006-01-02 15:04 -0700"), c.subject)
	if c.body != "" {
		fmt.Fprintf(&b, "\n%s\n", c.body)
	}
	if c.changed > 0 && !slices.Contains(r.shallowCommits(), c.hash) {
		fmt.Fprintf(&b, "\nFiles:\n  %s\n", strings.Join(c.files, "\n  "))
		if more := c.changed - len(c.files); more > 0 {
			fmt.Fprintf(&b, "  and %d more\n", more)
		}
	}
	fmt.Fprintf(&b, "\nThe patch: git show %s\n", c.key())
	return b.String(), nil
}

// find reads the commit of this branch whose hash starts with key.
func (r repository) find(ctx context.Context, key string) (commit, error) {
	if !isHash(key) {
		return commit{}, sdk.ErrNoItem
	}
	hash, err := r.resolve(ctx, key)
	if err != nil {
		return commit{}, err
	}
	if !strings.HasPrefix(hash, key) { // a branch may be named like a hash
		return commit{}, sdk.ErrNoItem
	}
	onBranch, err := r.isAncestor(ctx, hash, "HEAD")
	if err != nil {
		return commit{}, err
	}
	commits, err := r.read(ctx, []string{hash})
	if err != nil {
		return commit{}, err
	}
	if !onBranch || len(commits) == 0 {
		return commit{}, sdk.ErrNoItem
	}
	return commits[0], nil
}
