package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/brainspike/brainspike/sdk"
)

type commit struct {
	hash, subject, body string
	time                time.Time
}

// history reads the newest commits of the checked-out branch.
func history(ctx context.Context, s sdk.Scope) ([]commit, error) {
	settings := struct {
		Depth uint `json:"depth"`
	}{Depth: 500}
	if err := s.Decode(&settings); err != nil {
		return nil, err
	}
	// --no-show-signature: a repository's own config could name a program to
	// check them. --ignore-missing: a new repository has no HEAD yet.
	cmd := exec.CommandContext(ctx, "git", "log", "-z", "--no-merges", "--no-show-signature", "--format=%H%n%at%n%s%n%b",
		fmt.Sprint("--max-count=", settings.Depth), "--ignore-missing", "HEAD", "--")
	cmd.Dir = s.Root
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("git log in %s: %w: %s", s.Root, err, exit.Stderr)
	}
	var commits []commit
	for record := range strings.SplitSeq(string(out), "\x00") {
		if f := strings.SplitN(record, "\n", 4); len(f) == 4 && f[2] != "" {
			seconds, _ := strconv.ParseInt(f[1], 10, 64)
			commits = append(commits, commit{hash: f[0], time: time.Unix(seconds, 0), subject: f[2], body: f[3]})
		}
	}
	return commits, err
}
