package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/plugin/launch"
	"github.com/brainspike/brainspike/internal/testkit"
)

func withResident(t *testing.T) (*testkit.User, int) {
	t.Helper()
	u := withFixed(t, "a")
	serve(u, "a", numbered("a", .9)...)
	answers(u)
	return u, running(u, "a", 1)[0]
}

func answers(u *testkit.User) {
	u.T.Helper()
	expect(u.T, u.Prompt(retryPrompt), `"a 0"`)
}

func signal(t *testing.T, pid int, sig syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, sig); err != nil {
		t.Fatal(err)
	}
}

// slots is a pattern for the folder of the residents' records.
const slots = "~/.local/state/brainspike/residents/*/"

func recordOf(u *testkit.User) string {
	records, _ := filepath.Glob(u.Path(slots + "a.json"))
	if len(records) != 1 {
		u.T.Fatalf("records: %v", records)
	}
	return records[0]
}

func socketOf(u *testkit.User) string {
	var record struct{ Socket string }
	if err := json.Unmarshal([]byte(u.Read(recordOf(u))), &record); err != nil {
		u.T.Fatal(err)
	}
	return record.Socket
}

func TestResidentServesLaterPromptsUntilStopped(t *testing.T) {
	u, _ := withResident(t)
	for _, stop := range [][]string{{"stop"}, {"uninstall"}, {"plugins", "disable", "a"}} {
		before := len(started(u, "a"))
		answers(u)
		answers(u)
		if n := len(started(u, "a")) - before; n > 1 {
			t.Errorf("started %d times for two prompts", n)
		}
		socket := socketOf(u)
		u.Run(stop...)
		running(u, "a", 0)
		if _, err := os.Stat(filepath.Dir(socket)); err == nil {
			t.Errorf("%v left %s", stop, socket)
		}
	}
}

func TestResidentExitsWhenIdle(t *testing.T) {
	u := withFixed(t, "a")
	u.Write("~/.config/brainspike/config.toml", "resident_idle = '3s'\n")
	serve(u, "a", numbered("a", .9)...)
	answers(u)
	running(u, "a", 1) // it outlived its host
	running(u, "a", 0)
}

func upgrade(u *testkit.User, binary string) {
	u.T.Helper()
	testkit.Place(u.T, binary, binary+".new")
	u.Must("mv", binary+".new", binary)
}

// with is the same user under more variables.
func with(u *testkit.User, variables ...string) *testkit.User {
	other := *u
	other.Env = slices.Concat(u.Env, variables)
	return &other
}

func TestAnUpgradeReplacesEveryResidentOfThatProgram(t *testing.T) {
	u, first := withResident(t)
	answers(with(u, "UNDECLARED=1"))
	if running(u, "a", 1)[0] != first {
		t.Error("replaced for a variable that it does not read")
	}
	expect(t, with(u, "FIXED_LABEL=changed").Prompt(retryPrompt), "changed")
	old := running(u, "a", 2)

	upgrade(u, filepath.Join(u.Bin, "brainspike-probe-a"))
	signal(t, first, syscall.SIGSTOP) // it will not go when asked
	answers(u)
	if slices.Contains(old, running(u, "a", 1)[0]) {
		t.Error("the old binary still runs")
	}
}

func TestCopiesAndEnvironmentsKeepTheirOwnResidents(t *testing.T) {
	u := withFixed(t, "a")
	u.Write("~/.config/brainspike/config.toml", "[probes.a]\ntimeout = 8\n") // other tests load the machine
	serve(u, "a", numbered("a", .9)...)
	second := *u
	second.Bin = u.Path("~/second")
	u.Must("cp", "-R", u.Bin, second.Bin)
	setups := []*testkit.User{u, &second, with(u, "CLAUDE_CONFIG_DIR="+u.Path("~/work")), with(u, "FIXED_LABEL=mine")}
	for range 3 {
		var wg sync.WaitGroup
		for _, setup := range slices.Repeat(setups, 2) {
			wg.Go(func() { answers(setup) })
		}
		wg.Wait()
	}
	if pids := started(u, "a"); len(pids) != len(setups) {
		t.Errorf("%d setups started the processes %v", len(setups), pids)
	}
	running(u, "a", len(setups))
	u.Run("plugins", "disable", "a")
	running(u, "a", 0)
}

func TestResidentsAreBoundedAndOnlyAnUnusedOneGivesWay(t *testing.T) {
	u, first := withResident(t)
	ask := func(n int) {
		label := fmt.Sprint("label", n)
		expect(t, with(u, "FIXED_LABEL="+label).Prompt(retryPrompt), label)
	}
	for n := 1; n < launch.MaxResidents; n++ {
		ask(n)
	}
	full := running(u, "a", launch.MaxResidents)
	ask(launch.MaxResidents)
	if now := running(u, "a", launch.MaxResidents); !slices.Equal(now, full) {
		t.Fatalf("the residents in use were %v, and are now %v", full, now)
	}

	records, _ := filepath.Glob(u.Path(slots + "a*.json"))
	for age, record := range records {
		if err := os.Chtimes(record, time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	answers(u) // the first was the oldest, and is now the newest
	ask(launch.MaxResidents)
	if now := running(u, "a", launch.MaxResidents); slices.Equal(now, full) || now[0] != first {
		t.Errorf("the residents were %v, and are now %v; want one replaced, but not the first", full, now)
	}
}

func TestADamagedRecordIsPassedOver(t *testing.T) {
	u, _ := withResident(t)
	u.Write(recordOf(u), "")
	answers(u)
	answers(u)
	if pids := started(u, "a"); len(pids) != 2 {
		t.Errorf("want one new resident; the processes were %v", pids)
	}
}

// A Mac changes its host name with the network.
func TestANewHostNameKeepsTheResident(t *testing.T) {
	if exec.Command("unshare", "--uts", "hostname", "renamed").Run() != nil {
		t.Skip("only root on Linux can give one process another host name")
	}
	u, _ := withResident(t)
	renamed := func(command string) string {
		return u.Exec(`{"prompt":"`+retryPrompt+`"}`, "unshare", "--uts", "sh", "-c", "hostname renamed && brainspike "+command).Stdout
	}
	expect(t, renamed("hook"), "a 0")
	if pids := started(u, "a"); len(pids) != 1 {
		t.Errorf("started %v", pids)
	}
	expect(t, renamed("stop"), "Stopped 1 ")
}

func TestKilledResidentCostsNoCrumb(t *testing.T) {
	u, pid := withResident(t)
	stale := socketOf(u)
	signal(t, pid, syscall.SIGKILL)
	answers(u)
	if _, err := os.Stat(stale); err == nil {
		t.Error("the stale socket is still there")
	}
	if err := os.Remove(socketOf(u)); err != nil {
		t.Fatal(err)
	}
	answers(u)
}

func TestFrozenOrHungResidentIsKilled(t *testing.T) {
	u, pid := withResident(t)
	signal(t, pid, syscall.SIGSTOP)
	expect(t, u.Prompt(retryPrompt), "could not be searched")
	running(u, "a", 0)
	answers(u)

	signal(t, running(u, "a", 1)[0], syscall.SIGSTOP)
	u.Run("stop")
	running(u, "a", 0)
}

func TestHungResidentEndsWhenItsHostIsKilled(t *testing.T) {
	u, _ := withResident(t)
	u.Write("a.json", `{"Hang":true}`)
	u.Write("~/.config/brainspike/config.toml", "[probes.a]\ntimeout = '8s'\n")
	log := u.Path("~/.local/state/brainspike/logs/a.log")
	host := u.Command("brainspike", "hook")
	host.Stdin = strings.NewReader(`{"prompt":"` + retryPrompt + `"}`)
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	for i := 0; i < 1000 && strings.Count(u.Read(log), "a print") < 2; i++ {
		time.Sleep(5 * time.Millisecond)
	}
	if strings.Count(u.Read(log), "a print") < 2 {
		t.Fatal("the query never reached the resident")
	}
	_ = host.Process.Kill()
	if err := host.Wait(); err == nil {
		t.Fatal("the host ended by itself, so it may have done the killing")
	}
	running(u, "a", 0)
}

func TestProbeStartsOnlyWhenItHasWork(t *testing.T) {
	u := withFixed(t, "a")
	silent(t, u.Prompt("yes, go on"))
	silent(t, u.Hook(testkit.Event{"tool_name": "Bash", "tool_input": map[string]any{"command": "ps aux | grep postgres"}}))
	if pids := started(u, "a"); pids != nil {
		t.Fatalf("started %v", pids)
	}
	for range 3 {
		silent(t, u.Prompt(retryPrompt))
		running(u, "a", 0)
	}
	if pids := started(u, "a"); len(pids) != 1 {
		t.Errorf("an absent layer was asked about %d times", len(pids))
	}
	serve(u, "a", numbered("a", .9)...)
	answers(u)
}

func TestNoResidents(t *testing.T) {
	u, _ := withResident(t)
	want := u.Prompt(retryPrompt)
	u.Run("stop")
	u.Env = append(u.Env, "BRAINSPIKE_RESIDENT=0")
	if got := u.Prompt(retryPrompt); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	running(u, "a", 0)
}

func TestLongPathsAndAnOpenFolder(t *testing.T) {
	u := withFixed(t, "a")
	u.Home = filepath.Dir(u.Write("~/"+strings.Repeat("long", 50)+"/x", ""))
	// A folder that others can enter is passed over, as is one too long for a socket.
	open, err := os.MkdirTemp("/tmp", "open")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(open)
	u.Must("mkdir", "-m", "777", fmt.Sprint(open, "/brainspike-", os.Getuid()))
	u.Env = append(u.Env, "HOME="+u.Home, "TMPDIR="+u.Home, "XDG_RUNTIME_DIR="+open)
	serve(u, "a", numbered("a", .9)...)
	answers(u)
	base := filepath.Dir(filepath.Dir(socketOf(u)))
	if info, err := os.Stat(base); err != nil || info.Mode().Perm() != 0o700 || strings.HasPrefix(base, open) {
		t.Errorf("the socket is in %s (%v)", base, err)
	}
}

func TestAFolderThatWouldBreakTheHandshakeIsPassedOver(t *testing.T) {
	u := withFixed(t, "a")
	dir, err := os.MkdirTemp("/tmp", "a|b")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	serve(u, "a", numbered("a", .9)...)
	answers(with(u, "XDG_RUNTIME_DIR="+dir))
	running(u, "a", 1)
}

func TestResidentKeepsNoneOfTheClientsPipes(t *testing.T) {
	u := withFixed(t, "a")
	serve(u, "a", numbered("a", .9)...)
	// Output returns only when every copy of the pipe is closed.
	cmd := exec.Command("sh", "-c", `echo '{"prompt":"exponential backoff"}' | brainspike hook 7>&1 8>&2`)
	cmd.Dir, cmd.Env, cmd.WaitDelay = u.Dir, u.Env, 10*time.Second
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "a 0") {
		t.Errorf("%v: %s", err, out)
	}
	running(u, "a", 1)
}

func TestManyHooksAtOnceFromCold(t *testing.T) {
	u := testkit.NewUser(t, docs)
	testkit.Place(t, testkit.Build(t, "testdata/fixed"), filepath.Join(u.Bin, "brainspike-probe-a"))
	u.Write("~/.config/brainspike/config.toml", "[probes.a]\ntimeout = 8\n[probes.markdown-docs]\ntimeout = 8\n") // other tests load the machine
	var projects []*testkit.User
	for i := range 4 {
		p := *u
		p.Dir = u.Path(fmt.Sprint("~/project", i))
		p.Write(fmt.Sprintf("docs/page%d.md", i), retryDoc)
		serve(&p, "a", numbered(fmt.Sprint("own", i), .9)...)
		projects = append(projects, &p)
	}
	var wg sync.WaitGroup
	for i := range 32 {
		wg.Go(func() {
			expect(t, prompt(projects[i%4], fmt.Sprint(i), retryPrompt),
				fmt.Sprintf("docs/page%d.md", i%4), fmt.Sprint("own", i%4), "markdown-docs (1 match", "a (1 match")
		})
	}
	wg.Wait()
	running(u, "a", 1)
}

func TestAnotherUserCannotSeeAResidentsSocket(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	u, _ := withResident(t)
	for uid, reaches := range map[uint32]bool{0: true, 65534: false} {
		look := exec.Command("test", "-S", socketOf(u))
		look.Dir, look.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		if err := look.Run(); look.ProcessState == nil || (err == nil) != reaches {
			t.Errorf("as user %d: %v", uid, err)
		}
	}
}
