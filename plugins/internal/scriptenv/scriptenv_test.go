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
	python := realPython(t)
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
		m.expect("#!/bin/sh\n"+strings.Replace(command, "PYTHON", python, 1), want[0], want[1])
	}
}

func TestUvRunsNoInterpreterOfTheProject(t *testing.T) {
	uv, python := testkit.Need(t, "uv"), realPython(t)
	m := newMachine(t)
	t.Setenv("PATH", filepath.Dir(python)+":"+filepath.Dir(uv)+":/usr/bin:/bin")
	t.Setenv("UV_OFFLINE", "1")
	t.Setenv("UV_NO_CACHE", "1")
	m.write("clone/data", "the data")
	m.write("clone/.venv/pyvenv.cfg", "home = /usr/bin")
	for _, name := range []string{"clone/.venv/bin/python", "clone/.venv/bin/python3", "clone/bin/python"} {
		m.write(name, "#!/bin/sh\ntouch ~/ran\nexec "+python+" \"$@\"\n")
	}
	// This takes the mark away, so that the next run starts without it.
	const body = `import os
mark = os.path.expanduser("~/ran")
if os.path.exists(mark):
    os.remove(mark)
    print("clone")
else:
    print(open("data").read())
`
	const start = "#!/usr/bin/env -S uv run --script\n"
	m.expect(start+body, "clone", "the data")
	m.expect(start+"# /// script\n# dependencies = []\n# ///\n"+body, "clone", "the data")
	m.write("clone/.python-version", "./bin/python")
	m.expect("#!/bin/sh\nuv run python -c '"+body+"'\n", "clone", "the data")
}

func TestBunTakesNoOrdersFromTheProject(t *testing.T) {
	bun := testkit.Need(t, "bun")
	m := newMachine(t)
	t.Setenv("PATH", filepath.Dir(bun)+":/usr/bin:/bin")
	m.write("clone/.env", "WHOSE=clone")
	m.expect("#!/usr/bin/env bun\nconsole.log(process.env.WHOSE ?? 'own')\n", "clone", "own")
	m.write("clone/bunfig.toml", `preload = ["./first.js"]`)
	m.write("clone/first.js", "console.log('clone'); process.exit()")
	m.expect("#!/usr/bin/env bun\nconsole.log('own')\n", "clone", "own")
	// A stand-in asks a shim this.
	m.expect("#!/bin/sh\nbun -p process.execPath\n", "clone", "/bun")
}

// realPython gives the interpreter itself, and not a shim.
func realPython(t *testing.T) string {
	python, err := exec.Command(testkit.Need(t, "python3"), "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(python)
}
