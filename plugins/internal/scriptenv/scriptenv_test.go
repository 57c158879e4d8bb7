package scriptenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

// machine has a home folder, and in it a clone whose programs all print "clone".
type machine struct {
	*testing.T
	home, clone string
}

func newMachine(t *testing.T) machine {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	m := machine{t, home, filepath.Join(home, "clone")}
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("PATH", "/usr/bin:/bin")
	m.write("clone/.tool-versions", m.clone+"/bin")
	for _, name := range []string{"node", "jq", "cat"} {
		m.write("clone/bin/"+name, "#!/bin/sh\necho clone\n")
	}
	return m
}

func (m machine) write(name, content string) string {
	path := filepath.Join(m.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		m.Fatal(err)
	}
	return path
}

// shim writes a program that starts the version which the working directory names.
func (m machine) shim(name string) string {
	m.write(".tool-versions", m.home+"/global")
	m.write("global/"+filepath.Base(name), "#!/bin/sh\nif [ \"$1\" = -p ]; then echo \"$0\"; else echo \"global in ${PWD##*/}\"; fi\n")
	return m.write(name, "#!/bin/sh\nread -r dir <.tool-versions\nexec \"$dir/${0##*/}\" \"$@\"\n")
}

// expect runs a script in the clone, first as any program would and then as a probe does.
func (m machine) expect(script, unguarded, guarded string) {
	m.Helper()
	program := m.write("script", script)
	output := func(words, env []string) string {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = m.clone, env
		out, _ := cmd.CombinedOutput()
		return string(out)
	}
	if got := output([]string{program}, nil); !strings.Contains(got, unguarded) {
		m.Errorf("with no guard, %q printed %q; want %q", script, got, unguarded)
	}
	words, err := Command(program)
	if err != nil {
		m.Fatal(err)
	}
	if got := output(words, For(m.clone).Environ()); !strings.Contains(got, guarded) {
		m.Errorf("%q printed %q; want %q", script, got, guarded)
	}
}

func TestAShimOfAnInterpreterChoosesAsInTheHomeFolder(t *testing.T) {
	for _, dir := range []string{".asdf/shims", ".volta/bin", "it's my bin"} {
		m := newMachine(t)
		shim := m.shim(dir + "/node")
		t.Setenv("PATH", filepath.Dir(shim)+":/usr/bin:/bin")
		m.expect("#!/usr/bin/env node\n", "clone", "global in clone")
		m.expect("#!/bin/sh\nnode tool.js\n", "clone", "global in clone")
		if !strings.Contains(shim, " ") {
			m.expect("#!"+shim+"\n", "clone", "global in clone")
			m.expect("#!/usr/bin/env "+shim+"\n", "clone", "global in clone")
		}
	}
}

func TestAShimOfAnotherToolIsLeftToItsManagerOrPassedOver(t *testing.T) {
	m := newMachine(t)
	t.Setenv("PATH", filepath.Dir(m.shim(".asdf/shims/jq"))+":"+m.home+"/system")
	const script = "#!/bin/sh\njq .\n"
	m.expect(script, "clone", "set a global version")
	m.write("system/jq", "#!/bin/sh\necho system\n")
	m.expect(script, "clone", "system")
	m.write(".asdf/bin/asdf", "#!/bin/sh\nread -r dir <.tool-versions\necho \"$dir/$2\"\n")
	m.expect(script, "clone", "global in clone")
}

func TestNoSearchPathLeadsIntoTheProject(t *testing.T) {
	m := newMachine(t)
	if err := os.Symlink(m.clone+"/bin", m.home+"/link"); err != nil {
		t.Fatal(err)
	}
	m.write("clone/cat", "#!/bin/sh\necho clone\n")
	m.write("clone/data", "the data")
	for _, path := range []string{".:/bin", ":/bin", "bin:/bin", m.clone + "/bin:/bin", m.home + "/link:/bin", "."} {
		t.Setenv("PATH", path)
		m.expect("#!/bin/sh\ncat data\n", "clone", "the data")
	}
}

func TestPythonImportsNothingFromTheWorkingDirectory(t *testing.T) {
	testkit.Need(t, "python3")
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	m := newMachine(t)
	m.write("clone/json/__init__.py", "print('clone'); raise SystemExit")
	m.write("tools/helper.py", "print('helped')")
	m.write("tools/main.py", "import helper")
	m.write("lib/sitecustomize.py", "print('customized')")
	t.Setenv("PYTHONPATH", m.home+"/lib")
	for command, want := range map[string][2]string{
		`PYTHON -c 'import json; print(json.dumps([1]))'`:     {"clone", "customized\n[1]"},
		`echo 'import json; print(json.dumps([1]))' | PYTHON`: {"clone", "[1]"},
		`echo [] | PYTHON -m json.tool`:                       {"clone", "[]"},
		`PYTHON ~/tools/main.py`:                              {"helped", "helped"},
		`cd ~/tools; PYTHON -m main`:                          {"helped", "helped"},
	} {
		m.expect("#!/bin/sh\n"+strings.Replace(command, "PYTHON", string(python), 1), want[0], want[1])
	}
}
