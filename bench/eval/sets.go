package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type set struct {
	name    string
	docs    map[string]string // by path under docs/
	prompts []prompt
}

type prompt struct {
	Prompt string
	// Relevant is empty for a prompt that should get nothing.
	Relevant []string
	hard     bool
}

func loadSets(dir string) ([]*set, error) {
	files, _ := fs.Glob(os.DirFS(dir), "*/queries.jsonl")
	if len(files) == 0 {
		return nil, fmt.Errorf("no SET/queries.jsonl in %s; name the folder of sets with -data", dir)
	}
	var sets []*set
	for _, file := range files {
		s, err := loadSet(filepath.Join(dir, filepath.Dir(file)))
		if err != nil {
			return nil, err
		}
		sets = append(sets, s)
	}
	return sets, nil
}

func loadSet(dir string) (*set, error) {
	s := &set{name: filepath.Base(dir), docs: map[string]string{}}
	docs := os.DirFS(filepath.Join(dir, "docs"))
	err := fs.WalkDir(docs, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(docs, path)
		s.docs[path] = string(data)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s/docs: %w", dir, err)
	}
	file := filepath.Join(dir, "queries.jsonl")
	data, err := os.ReadFile(file)
	for i, line := range strings.Split(string(data), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var p prompt
		if err := json.Unmarshal([]byte(line), &p); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		s.prompts = append(s.prompts, p)
	}
	return s, err
}

// commitSet is the set whose related prompts are commit messages.
const commitSet = "goreleaser-docs"

// addHardNegatives adds ordinary coding requests about another project: the
// commit messages of repo or, by default, those of commitSet.
func addHardNegatives(sets []*set, repo string) error {
	var messages []string
	if repo != "" {
		out, err := exec.Command("git", "-C", repo, "log", "--no-merges", "-n", "200", "-z", "--format=%B").Output()
		if err != nil {
			return fmt.Errorf("git log in %s: %w", repo, err)
		}
		messages = strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
	} else if i := slices.IndexFunc(sets, func(s *set) bool { return s.name == commitSet }); i >= 0 {
		for _, p := range sets[i].prompts {
			if len(p.Relevant) > 0 {
				messages = append(messages, p.Prompt)
			}
		}
	}
	for _, s := range sets {
		if repo != "" || s.name != commitSet {
			for _, message := range messages {
				s.prompts = append(s.prompts, prompt{Prompt: message, hard: true})
			}
		}
	}
	return nil
}

// split gives each prompt its own random corpus of n files, with one answer
// among them if it has any. With n of 0 the set stays whole.
func (s *set) split(n int) []*set {
	if n <= 0 {
		return []*set{s}
	}
	random, paths := rand.New(rand.NewPCG(1, 1)), slices.Sorted(maps.Keys(s.docs))
	var parts []*set
	for _, p := range s.prompts {
		docs := map[string]string{}
		if len(p.Relevant) > 0 {
			docs[p.Relevant[0]] = s.docs[p.Relevant[0]]
		}
		for len(docs) < min(n, len(paths)) {
			path := paths[random.IntN(len(paths))]
			docs[path] = s.docs[path]
		}
		parts = append(parts, &set{name: s.name, docs: docs, prompts: []prompt{p}})
	}
	return parts
}
