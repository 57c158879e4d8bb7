// Command view measures the pages of `brainspike view` beside `brainspike search`, in a
// project with many conversations. It prints a markdown table. A missed target is reported,
// and is no failure.
//
//	cd bench && go run ./view -bin DIR
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

// target is the most that a page may take, as a multiple of `brainspike search`.
const target = 2

var (
	bin           = flag.String("bin", "", "the `folder` that holds brainspike and its probes")
	conversations = flag.Int("conversations", 5000, "the number of conversations")
	runs          = flag.Int("runs", 40, "runs of each case")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("view: ")
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if *bin == "" || *conversations < 1 || *runs < 1 || flag.NArg() > 0 {
		return errors.New("give -bin DIR; -h lists the flags")
	}
	// Short, because it holds sockets.
	home, err := os.MkdirTemp("/tmp", "view")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	u := user{home}
	defer u.run("stop") //nolint:errcheck // residents also end when their folder goes
	topics, err := u.fillArchive()
	if err != nil {
		return err
	}
	// The first search waits for the index.
	if _, err := u.run("search", topics[0]); err != nil {
		return err
	}
	address, stop, err := u.startView()
	if err != nil {
		return err
	}
	defer stop()
	return compare([]measure{
		{"`brainspike search`", "conversations:", func(n int) (string, error) { return u.run("search", topics[n%len(topics)]) }},
		{"The first page", "/conversations/", func(int) (string, error) { return fetch(address) }},
		{"A search on the page", "<mark>", func(n int) (string, error) {
			return fetch(address + "search?q=" + url.QueryEscape(topics[n%len(topics)]))
		}},
	})
}

// measure is one case, whose output must hold a text.
type measure struct {
	name, mustHold string
	do             func(n int) (string, error)
}

// compare sets each case against the first. They take turns, so that a change in the
// machine's load falls on all alike.
func compare(cases []measure) error {
	took := make([][]time.Duration, len(cases))
	for n := range *runs {
		for i, c := range cases {
			start := time.Now()
			out, err := c.do(n)
			took[i] = append(took[i], time.Since(start))
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			if !strings.Contains(out, c.mustHold) {
				return fmt.Errorf("%s lacks %q:\n%s", c.name, c.mustHold, out)
			}
		}
	}
	median := func(i int) time.Duration { return slices.Sorted(slices.Values(took[i]))[*runs/2] }
	fmt.Printf("\n| With %d conversations | Median | First run | Median over that of `search` |\n|---|---|---|---|\n", *conversations)
	for i, c := range cases {
		ratio := float64(median(i)) / float64(median(0))
		verdict := fmt.Sprintf("%.2f", ratio)
		if ratio > target {
			verdict += fmt.Sprintf(", missed: at most %d", target)
		}
		fmt.Printf("| %s | %.1f ms | %.1f ms | %s |\n", c.name, median(i).Seconds()*1000, took[i][0].Seconds()*1000, verdict)
	}
	return nil
}
