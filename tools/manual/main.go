// Command manual writes the man pages and shell completions of a release into
// the folder that it is given. It asks the built commands for their own help,
// so the pages cover the side binaries and no generator links into brainspike.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage, from the top of the checkout: go run tools/manual/*.go BRAINSPIKE FOLDER")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("manual: ", err)
	}
}

func run(host, out string) error {
	for shell, file := range map[string]string{"bash": "brainspike", "zsh": "_brainspike", "fish": "brainspike.fish"} {
		script, err := output(host, "completion", shell)
		if err != nil {
			return err
		}
		if err := write(filepath.Join(out, "completions", file), []byte(script)); err != nil {
			return err
		}
	}
	return writePages(filepath.Join(out, "man"), host, nil, "point coding agents to what your memory layers already hold")
}

func output(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return string(out), nil
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
