package errorline_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/history/errorline"

	"github.com/brainspike/brainspike/internal/testkit"
)

const linker = "error: linker `mold` not found"

func TestAnErrorBehindALostStatus(t *testing.T) {
	for want, commands := range map[string][]string{
		linker: {
			"cargo build 2>&1 | tail -20", "cd api && RUST_LOG=1 timeout 60 cargo build |& grep -E 'error|warning' | head",
			"cargo build || true", `cargo build; echo "exit $?"`, "cargo build\necho done", "(cargo build 2>&1) | tee build.log",
			"cargo build > /tmp/out 2>&1; tail -5 /tmp/out", "bash -c 'cargo build 2>&1 | tail'", "time cargo build | cat",
			"cargo build; git log --oneline -1",
			"for d in a b; do cargo build -p $d; done", "sed -i s/a/b/ a.rs && cargo build | tail", "cat > a.rs <<EOF\nx\nEOF\ncargo build | tail",
		},
		"": {
			"cargo build", "cargo build && echo done", "set -o pipefail; cargo build | tail", "cd api; cargo build", "cargo build | 'open",
			"cat build.log | tail", "tail -50 build.log; echo", "grep -rn linker . | head", "rg linker || true", "git log -p | head",
			"git -C api diff | head", "docker compose logs api | tail", "gh run view 7 --log-failed | grep error", "ls | xargs cat | head",
			"curl -s localhost/log | tail", "cargo check | tail; cat notes.md", "echo 'error: x' | head", "cat a.json | python3 -c 'x' | head",
		},
	} {
		for _, command := range commands {
			if got := errorline.Behind(command, "   Compiling shop\n"+linker+"\n"); got != want {
				t.Errorf("%s: got %q, want %q", command, got, want)
			}
		}
	}
}

func TestOutputThatOnlyMentionsAnError(t *testing.T) {
	for output, isError := range map[string]bool{
		"Error: card declined\n Tests  12 passed (12)":          false,
		"Error: card declined\n Tests  1 failed | 11 passed":    true,
		"3 rows were missing a price":                           false,
		"sh: vitest: command not found":                         true,
		"test cart::rejects_invalid_card ... ok":                false,
		"FAILED tests/test_cart.py::test_tax\n1 failed in 0.1s": true,
	} {
		if got := errorline.Behind("npm test | tail", output); (got != "") != isError {
			t.Errorf("%q: got %q", output, got)
		}
	}
}

func TestAnyCommandGivesFindsLineOrNone(t *testing.T) {
	part := rapid.SampledFrom([]string{"make", " ", "|", "||", "&", ";", "\n", "(", ")", "{ ", "; }", "'", "`", "$(", ">", "<<E", "E", "time ", "é", "\r", "\x00", "\\"})
	testkit.Property(t, func(t *rapid.T) {
		if got := errorline.Behind(strings.Join(rapid.SliceOf(part).Draw(t, "parts"), ""), linker); got != "" && got != linker {
			t.Fatalf("got %q", got)
		}
	})
}
