package main

import (
	"debug/buildinfo"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/stamp"
)

//go:embed pipeline.sh
var pipelineScript []byte

// floorProbes names as many probes as the product is timed with.
func floorProbes() []string { return []string{"empty0", "empty1", "empty2", "empty3", "empty4"} }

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
	for _, name := range floorProbes() {
		errs = append(errs, copyBinary(filepath.Join(work, "empty"), filepath.Join(work, "floor", "brainspike-probe-"+name)))
	}
	errs = append(errs, copyProduct(from, filepath.Join(work, "bin")))
	if *base != "" {
		errs = append(errs, copyProduct(*base, filepath.Join(work, "base")))
	}
	return errors.Join(errs...)
}

// copyProduct copies a build's programs. Names that share a file still do afterwards,
// since their processes then share its pages.
func copyProduct(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	copies := map[uint64]string{} // by the original's inode
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "brainspike") {
			continue
		}
		source := filepath.Join(from, entry.Name())
		target := filepath.Join(to, entry.Name())
		info, err := os.Stat(source)
		if err != nil {
			return err
		}
		if first, ok := copies[stamp.Inode(info)]; ok {
			err = os.Link(first, target)
		} else {
			copies[stamp.Inode(info)] = target
			err = copyBinary(source, target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyBinary(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data, 0o755)
}
