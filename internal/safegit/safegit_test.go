package safegit

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestABrokenRepositoryIsNotTakenForTheOneAboveIt(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", top)
	if out, err := exec.Command("git", "init", "-q", top).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.MkdirAll(top+"/inner/.git", 0o700); err != nil {
		t.Fatal(err)
	}
	for root, works := range map[string]bool{top: true, top + "/inner": false} {
		if out, err := Command(t.Context(), root, "ls-files").CombinedOutput(); (err == nil) != works {
			t.Errorf("in %s: %v: %s", root, err, out)
		}
	}
}

func TestGitIsMissingOnAMacWithoutDeveloperTools(t *testing.T) {
	hasDeveloperTools.Store(false)
	for _, status := range []string{"2", "0"} {
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		if err := os.WriteFile(dir+"/xcode-select", []byte("#!/bin/sh\nexit "+status), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := checkDeveloperTools(t.Context()); errors.Is(err, exec.ErrNotFound) != (status != "0") {
			t.Errorf("with status %s: %v", status, err)
		}
	}
}
