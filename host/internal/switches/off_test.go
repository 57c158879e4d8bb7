package switches

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/brainspike/brainspike/internal/project"
)

func TestASwitchFollowsItsCheckout(t *testing.T) {
	home := project.Resolve(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	sh := func(script string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir = home
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
	}
	at := func(dir string) Switch { return For(project.Find(filepath.Join(home, dir))) }
	expect := func(err error, want map[string]bool) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		for dir, off := range want {
			if at(dir).Off() != off {
				t.Errorf("%s is off: %v", dir, !off)
			}
		}
	}
	const newRepo = "git init -q app; git -C app -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m Begin"
	sh(newRepo + "; git clone -q app clone")
	expect(at("app").TurnOff(""), map[string]bool{"app": true, "clone": false})

	sh("cp -Rp app copy")
	expect(nil, map[string]bool{"copy": true})
	expect(os.Rename(filepath.Join(home, "app"), filepath.Join(home, "moved")), map[string]bool{"moved": true})

	// What is turned on in its old place is another project.
	sh(newRepo)
	expect(at("app").TurnOn(), map[string]bool{"app": false, "moved": true})
	expect(at("moved").TurnOn(), map[string]bool{"moved": false})
}
