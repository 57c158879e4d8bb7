package folder

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/safegit"
)

// ignoredEvenIfRefused is ignoredPaths, but also works where git refuses the repository,
// as it does another user's. The .gitignore files and info/exclude then still hold, since they
// often name what is private. Git reads them for an empty repository that stands in for the real one.
func ignoredEvenIfRefused(root string) (map[string]bool, error) {
	ignored, refusal := ignoredPaths(root)
	if refusal == nil || isExhaustion(refusal) {
		return ignored, refusal
	}
	empty, err := os.MkdirTemp("", "brainspike-git")
	if err != nil {
		return nil, refusal
	}
	defer os.RemoveAll(empty)
	err = errors.Join(
		os.Mkdir(filepath.Join(empty, "objects"), 0o700),
		os.Mkdir(filepath.Join(empty, "refs"), 0o700),
		os.Symlink(filepath.Join(root, ".git", "info"), filepath.Join(empty, "info")),
		os.WriteFile(filepath.Join(empty, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	)
	if err != nil {
		return nil, refusal
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	out, err := safegit.Command(ctx, root, "--git-dir="+empty, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").Output()
	if err != nil {
		return nil, refusal
	}
	ignored = map[string]bool{}
	for name := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }) {
		path := filepath.Join(root, name)
		ignored[path] = true
		delete(ignored, filepath.Dir(path))
	}
	return ignored, nil
}
