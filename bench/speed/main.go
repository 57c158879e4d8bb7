// Command speed times whole `brainspike hook` processes beside their floors and
// rivals, on generated memories. It prints markdown tables, and fails if a hook
// does not really answer. A missed target is reported, and is no failure.
//
//	cd bench && go run ./speed -bin DIR
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	bin     = flag.String("bin", "", "the `folder` that holds brainspike and its probes")
	base    = flag.String("base", "", "the `folder` of another build, to compare a silent Read with")
	only    = flag.String("cases", "", "time only the cases whose names match this `regexp`, such as 'Floor|Warm'")
	sizes   = flag.String("sizes", "1,10", "multiples of the usual size: 500 docs, 200 memory files, 10,000 observations, 5,000 graph nodes")
	hundred = flag.Bool("100x", false, "add the size 100, which needs some GB of disk and many minutes")
	runs    = flag.Int("runs", 200, "runs of each quick case; the slow ones get a fifth, and the first builds three")
	idle    = flag.Duration("idle", 10*time.Second, "how long to watch the idle residents")
	svg     = flag.String("svg", "", "write a plot of latency against size to this `file`")
	soak    = flag.Int("soak", 0, "in place of the timings, send this many `prompts` at the smallest size and show what grows")
	keep    = flag.Bool("keep", false, "leave the generated files, for profiling")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("speed: ")
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	multiples, err := checkFlags()
	if err != nil {
		return err
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-cases: %w", err)
	}
	// Short, because it holds sockets.
	work, err := os.MkdirTemp("/tmp", "speed")
	if err == nil {
		work, err = filepath.EvalSymlinks(work)
	}
	if err != nil {
		return err
	}
	b := &bench{work: work, runs: *runs}
	defer b.cleanUp()
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt)
	go func() {
		<-interrupt
		_ = os.RemoveAll(work) // a resident ends when its socket is gone
		os.Exit(1)
	}()

	printMachine()
	if err := installBinaries(*bin, work); err != nil {
		return err
	}
	for i, size := range multiples {
		log.Printf("generating %dx", size)
		c, err := generate(filepath.Join(work, fmt.Sprint(size, "x")), size)
		if err != nil {
			return err
		}
		if *soak > 0 {
			return b.soak(c, *soak)
		}
		if i == 0 {
			b.addBaselines(c)
		}
		b.addSize(c)
		if c.err != nil {
			return c.err
		}
	}
	log.Print("indexing")
	if err := b.prepare(wanted); err != nil {
		return err
	}
	log.Printf("timing %d rounds", *runs)
	if err := b.measure(); err != nil {
		return err
	}
	footprints := b.footprints(*idle)
	b.printSummary(multiples)
	b.printMainTargets(footprints)
	b.printTimes()
	printFootprints(footprints)
	b.printFurtherTargets(footprints)
	if err := b.checkAnswers(); err != nil || *svg == "" {
		return err
	}
	return os.WriteFile(*svg, []byte(b.plot(multiples)), 0o644)
}

// checkFlags returns the sizes in ascending order.
func checkFlags() (multiples []int, err error) {
	if *bin == "" || *runs < 1 || *idle <= 0 || flag.NArg() > 0 {
		return nil, errors.New("give -bin DIR, with -runs and -idle above 0; -h lists the flags")
	}
	if *svg != "" && *only != "" {
		return nil, errors.New("-svg needs every case; leave out -cases")
	}
	for _, program := range []string{"go", "git", "bash", "jq", "sqlite3", "rg"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("install %s, which the comparison needs: %w", program, err)
		}
	}
	for field := range strings.SplitSeq(*sizes, ",") {
		size, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(field), "x"))
		if err != nil || size < 1 {
			return nil, fmt.Errorf("-sizes: %q is not a whole number from 1", field)
		}
		multiples = append(multiples, size)
	}
	if *hundred {
		multiples = append(multiples, 100)
	}
	slices.Sort(multiples)
	return slices.Compact(multiples), nil
}

func (b *bench) cleanUp() {
	for _, u := range b.users {
		_ = u.stop()
	}
	if *keep {
		log.Printf("the files are in %s", b.work)
	} else if err := os.RemoveAll(b.work); err != nil {
		log.Print(err)
	}
}
