package main

import (
	"debug/buildinfo"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed pipeline.sh
var pipelineScript []byte

// floorProbes is as many as the layers that the product is timed with.
const floorProbes = 5

// installBinaries fills work with bin (a copy of the product, so that a rebuild
// cannot disturb the run), floor, nothing and pipeline.sh.
func installBinaries(from, work string) error {
	host := filepath.Join(from, "brainspike")
	info, err := buildinfo.ReadFile(host)
	if err != nil {
		return fmt.Errorf("-bin must name the folder that holds brainspike and its probes: %w", err)
	}
	// The yardsticks are built as the product was.
	args := []string{"build", "-o", work + "/"}
	for _, setting := range info.Settings {
		if setting.Key == "-tags" || setting.Key == "-ldflags" || setting.Key == "-trimpath" {
			args = append(args, setting.Key+"="+setting.Value)
		}
	}
	const here = "github.com/brainspike/brainspike/bench/speed/"
	build := exec.Command("go", append(args, here+"nothing", here+"empty")...)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build, which must run in the bench folder: %w\n%s", err, out)
	}

	errs := []error{
		writeFile(filepath.Join(work, "pipeline.sh"), pipelineScript, 0o644),
		copyBinary(host, filepath.Join(work, "floor", "brainspike")),
	}
	for i := range floorProbes {
		errs = append(errs, copyBinary(filepath.Join(work, "empty"), filepath.Join(work, "floor", fmt.Sprint("brainspike-probe-empty", i))))
	}
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if ours, _ := filepath.Match("brainspike*", entry.Name()); ours {
			errs = append(errs, copyBinary(filepath.Join(from, entry.Name()), filepath.Join(work, "bin", entry.Name())))
		}
	}
	return errors.Join(append(errs, err)...)
}

func copyBinary(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data, 0o755)
}
