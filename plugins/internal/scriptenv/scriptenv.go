// Package scriptenv makes the environment for a user's script that runs in a project.
// The project may be an untrusted clone, and must have no say in what the script runs.
package scriptenv

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/plugin/launch"
	"github.com/brainspike/brainspike/internal/plugin/wire"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/internal/statefile"
)

// searchPaths are the variables by which programs and interpreters find code.
var searchPaths = []string{
	"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "BASH_ENV",
	"PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "VIRTUAL_ENV", "NODE_PATH", "RUBYLIB", "GEM_HOME", "GEM_PATH",
	"PERL5LIB", "PERLLIB", "CLASSPATH", "PYENV_DIR", "RBENV_DIR", "NODENV_DIR",
}

//go:embed sitecustomize.py
var siteCustomize string

// Env is the environment of a script.
type Env struct {
	variables map[string]string
	// untrusted holds the project's folders.
	untrusted []string
}

// For returns the environment of a script that runs in dir. It is that of any probe,
// except that no search path leads into the project, and that version managers choose
// programs as they would in the home folder.
func For(dir string) Env {
	p := project.Current(dir)
	e := Env{variables: map[string]string{}, untrusted: slices.DeleteFunc([]string{p.Cwd, p.Root, p.Main}, project.HoldsHome)}
	for _, entry := range launch.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(searchPaths, name) {
			value = strings.Join(slices.DeleteFunc(filepath.SplitList(value), e.leadsIntoProject), ":")
			if value == "" {
				continue
			}
		}
		e.variables[name] = value
	}
	delete(e.variables, wire.Handshake.MagicCookieKey)
	e.variables["PWD"] = dir
	// Without these, bash, Java and R would look in the working directory.
	e.variables["PATH"] = cmp.Or(withStandIns(e.variables["PATH"]), "/usr/bin:/bin")
	for name, value := range map[string]string{"CLASSPATH": os.DevNull, "R_PROFILE_USER": paths.Home(".Rprofile"), "R_ENVIRON_USER": paths.Home(".Renviron")} {
		e.variables[name] = cmp.Or(e.variables[name], value)
	}
	// Bun would run what the project's bunfig.toml preloads, and pass its .env on to other programs.
	e.variables["BUN_OPTIONS"] = strings.TrimSpace("--config=" + os.DevNull + " --no-env-file " + e.variables["BUN_OPTIONS"])
	// uv would run the project's .venv, or the program that its .python-version names. No option
	// stops both, so it works in the home folder, and sitecustomize.py leads the script back.
	e.variables["UV_WORKING_DIR"] = cmp.Or(paths.Home(), "/")
	e.guardPython()
	return e
}

// leadsIntoProject is true of a relative or empty entry too. A tool such as direnv adds
// absolute ones.
func (e Env) leadsIntoProject(entry string) bool {
	if !filepath.IsAbs(entry) {
		return true
	}
	resolved := project.Resolve(entry)
	return slices.ContainsFunc(e.untrusted, func(dir string) bool {
		return paths.Within(dir, filepath.Clean(entry)) || paths.Within(dir, resolved)
	})
}

// guardPython keeps `python3 -c` and its like from importing the project's json.py.
// PYTHONSAFEPATH is only the fallback, since it needs Python 3.11 and also keeps a
// script from importing the files beside it.
func (e Env) guardPython() {
	dir, err := cachedFolder("sitecustomize.py", siteCustomize, nil)
	if err != nil {
		debuglog.Dropped("guard Python's imports", err)
		e.variables["PYTHONSAFEPATH"] = "1"
		return
	}
	e.variables["PYTHONPATH"] = strings.TrimSuffix(dir+":"+e.variables["PYTHONPATH"], ":")
	e.variables["BRAINSPIKE_UNTRUSTED"] = strings.Join(e.untrusted, "\n")
}

// Environ lists the variables as exec.Cmd takes them.
func (e Env) Environ() (entries []string) {
	for name, value := range e.variables {
		entries = append(entries, name+"="+value)
	}
	return entries
}

// LookPath is exec.LookPath with the script's PATH.
func (e Env) LookPath(name string) (string, error) {
	for _, dir := range filepath.SplitList(e.variables["PATH"]) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// Command gives the words that start a program. They are just its path, unless its #!
// line names a shim outright, as `which python3` gives it.
func Command(program string) ([]string, error) {
	head, _ := regular.Head(program, 512) // starting it reports the error
	line, _, _ := strings.Cut(string(head), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	i := slices.IndexFunc(words, func(word string) bool {
		return filepath.IsAbs(word) && slices.Contains(shimsIn(filepath.Dir(word)), filepath.Base(word))
	})
	if !isScript || i < 0 {
		return []string{program}, nil
	}
	dir := filepath.Dir(words[i])
	standIns, err := standInsFor(dir, shimsIn(dir))
	words[i] = filepath.Join(standIns, filepath.Base(words[i]))
	return append(words, program), err
}

// cachedFolder gives a folder that holds one executable file, and links to it. The
// folder is named by its contents, and appears whole or not at all.
func cachedFolder(file, content string, links []string) (string, error) {
	dir := paths.Cache("scripts", statefile.Digest(append([]string{file, content}, links...)...))
	if dir == "" {
		return "", errors.New("HOME is not set")
	}
	if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
		return dir, nil
	}
	if err := statefile.MkdirFor(dir); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := os.WriteFile(filepath.Join(draft, file), []byte(content), 0o700); err != nil {
		return "", err
	}
	for _, link := range links {
		if err := os.Symlink(file, filepath.Join(draft, link)); err != nil {
			return "", err
		}
	}
	// Another process may have been first.
	if err := os.Rename(draft, dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	_, err = os.Stat(filepath.Join(dir, file))
	return dir, err
}
