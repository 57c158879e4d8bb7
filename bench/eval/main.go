// Command eval measures relevance: it sends labelled prompts through the built
// `brainspike hook`, beside keyword grep and plain BM25. docs/relevance.md gives
// the method. It exits 1 if a target is missed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

type options struct {
	bin, data, hardRepo, bury string
	notes                     int
}

func main() {
	var o options
	flag.StringVar(&o.bin, "bin", "../bin", "the `folder` of the built binaries")
	flag.StringVar(&o.data, "data", "../../shared/data/eval", "the `folder` of sets, each with docs/ and queries.jsonl")
	flag.StringVar(&o.hardRepo, "hard-repo", "", "take the hard negatives from this git `repository`'s commit messages")
	flag.StringVar(&o.bury, "bury", "", "bury each prompt in \"chat\" or in a pasted \"log\"")
	flag.IntVar(&o.notes, "notes", 0, "give each prompt a corpus of only this many files, its answer among them")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	sets, err := loadSets(o.data)
	if err != nil {
		return err
	}
	if err := addHardNegatives(sets, o.hardRepo); err != nil {
		return err
	}
	if err := bury(sets, o.bury); err != nil {
		return err
	}
	bin, err := filepath.Abs(o.bin)
	if err != nil {
		return err
	}
	u, err := newUser(bin)
	if err != nil {
		return err
	}
	defer u.close()

	var results []result
	for _, s := range sets {
		r := result{set: s.name}
		for _, part := range s.split(o.notes) {
			if err := r.add(u, part); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
		results = append(results, r)
	}
	printTable(os.Stdout, results)
	// The targets are for whole sets, and prompts as they were written.
	if o.notes == 0 && o.bury == "" && !printTargets(os.Stdout, results) {
		return errors.New("a target was missed")
	}
	return nil
}
