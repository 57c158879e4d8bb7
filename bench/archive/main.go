// Command archive measures the archive of conversations at two sizes: its size, the first
// import, `seen`, and warm and cold prompts. It prints a markdown table. A missed target is
// reported, and is no failure. It needs Linux and ripgrep.
//
//	cd bench && go run ./archive -bin DIR
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"
)

var (
	bin       = flag.String("bin", "", "the `folder` that holds brainspike and its probes")
	base      = flag.String("base", "", "the `folder` of another build, to compare the first import and a warm prompt with")
	samples   = flag.String("transcripts", "", "real Claude Code transcripts, as a `glob`, to repeat in place of generated ones")
	megabytes = flag.Int("mb", 300, "the size of the transcripts, in `megabytes`")
	times     = flag.Int("times", 10, "the `multiple` of that size to measure too, or 1 for none")
	runs      = flag.Int("runs", 40, "runs of each prompt")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("archive: ")
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if *bin == "" || *megabytes < 1 || *times < 1 || *runs < 1 || flag.NArg() > 0 {
		return errors.New("give -bin DIR; -h lists the flags")
	}
	// Short, because it holds sockets.
	work, err := os.MkdirTemp("/tmp", "archive")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	fmt.Print("\n| Measure | Figures | Result | At most |\n|---|---|---|---|\n")
	var firstCPU time.Duration
	for _, multiple := range slices.Compact([]int{1, *times}) {
		c, err := newCorpus(filepath.Join(work, fmt.Sprint(multiple, "x")), int64(multiple**megabytes)*1e6)
		if err != nil {
			return err
		}
		m := measurement{corpus: c, label: fmt.Sprint(multiple, "x")}
		cpu, err := m.run()
		if err != nil {
			return err
		}
		if multiple == 1 {
			firstCPU = cpu
		} else {
			m.printRatio("First import's CPU over that at 1x", cpu, firstCPU, 1.1*float64(multiple))
		}
		if err := os.RemoveAll(c.top); err != nil {
			return err
		}
	}
	return nil
}
