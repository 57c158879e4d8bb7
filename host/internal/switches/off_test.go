package switches

import (
	"os"
	"testing"

	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/testkit"
)

func TestASwitchFollowsItsCheckout(t *testing.T) {
	u := testkit.NewUser(t)
	t.Setenv("HOME", u.Home)
	t.Setenv("XDG_CONFIG_HOME", "")
	sh := func(script string) { u.Must("sh", "-ec", script) }
	at := func(dir string) Switch { return For(project.Find(u.Path(dir))) }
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
	expect(os.Rename(u.Path("app"), u.Path("moved")), map[string]bool{"moved": true})

	// What is turned on in its old place is another project.
	sh(newRepo)
	expect(at("app").TurnOn(), map[string]bool{"app": false, "moved": true})
	expect(at("moved").TurnOn(), map[string]bool{"moved": false})
}
