package errorline_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/history/errorline"

	"github.com/brainspike/brainspike/internal/testkit"
)

// In each output, the telling line follows ">>".
var outputs = map[string]string{
	"go build":      "Exit code 1\n# example.com/shop\n>>./cart.go:12:3: undefined: Total\n./cart.go:19:3: undefined: Tax",
	"go test":       "--- FAIL: TestCart (0.00s)\n    >>cart_test.go:9: got 3, want 4\nFAIL\nexit status 1\nFAIL\texample.com/shop\t0.01s",
	"go test, bare": ">>--- FAIL: TestCart (0.00s)\nFAIL",
	"go panic":      ">>panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:5 +0x2c\nexit status 2",
	"python":        "Traceback (most recent call last):\n  File \"a.py\", line 2, in <module>\n    raise KeyError(\"not found\")\nKeyError: 'port'\n\nDuring handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File \"a.py\", line 4\n>>ModuleNotFoundError: No module named 'yaml'",
	"pytest":        "    def test_cart():\n>       assert total() == 4\nE       >>TypeError: total() missing 1 required positional argument: 'cart'\nFAILED test_a.py::test_cart\n1 failed in 0.02s",
	"node":          "node:internal/modules/cjs/loader:1228\n  throw err;\n  ^\n\n>>Error: Cannot find module 'left-pad'\n    at Module._load (node:internal/modules/cjs/loader:1051:27)",
	"npm":           "npm warn deprecated a@1: cannot be used\nnpm error code ERESOLVE\nnpm error >>ERESOLVE unable to resolve dependency tree\nnpm error A complete log of this run can be found in: /a/b.log",
	"tsc":           "> tsc\n\n>>src/a.ts(3,5): error TS2304: Cannot find name 'cart'.\n\nFound 1 error.",
	"eslint":        "/a/b.ts\n  1:1  warning  Unexpected console statement  no-console\n  >>3:7  error  'x' is never used  no-unused-vars\n\n✖ 2 problems (1 error, 1 warning)",
	"cargo":         "warning: unused import: `Error`\n>>error[E0382]: borrow of moved value: `cart`\n --> src/main.rs:4:5\nerror: could not compile `shop` due to 1 previous error",
	"gcc":           "a.c:2:1: warning: missing return\n>>a.c:3:10: fatal error: zlib.h: No such file or directory\nmake: *** [Makefile:2: all] Error 1",
	"java":          "Exception in thread \"main\" java.lang.RuntimeException: cannot start\n\tat A.main(A.java:3)\n>>Caused by: java.net.BindException: Address already in use",
	"git":           "To example.com:a/b\n >>! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'example.com:a/b'\nhint: cannot do",
	"shell":         "Exit code 127\n>>bash: line 1: pnpm: command not found",
	"psql":          ">>psql: error: connection to server at \"localhost\", port 5432 failed: Connection refused",
	"in a wrapper":  "Output: >>ls: cannot access 'dist': No such file or directory\nExit Code: 2",
	"in a report":   "Command: make\nOutput: >>cc: command not found\nError: (none)\nExit Code: 2\nSignal: (none)",
	"after source":  "12:\treturn errors.New(\"cannot open\")\n  throw new Error(\"not found\");\n  error: string;\n>>cat: b.go: No such file or directory",
	"pip":           "  error: subprocess-exited-with-error\n  × Getting requirements to build wheel did not run successfully.\n      >>Error: pg_config executable not found.\nERROR: Failed building wheel for psycopg2",
	"build script":  "error: failed to run custom build command for `openssl-sys v0.9.1`\n  >>Could not find directory of OpenSSL installation",
	"only the step": ">>error: failed to run custom build command for `openssl-sys v0.9.1`",
	"linker":        ">>a.c:(.text+0x5): undefined reference to `deflate'\ncollect2: error: ld returned 1 exit status",
	"bun":           "error: expect(received).toBe(expected)\n\nExpected: 3\n>>(fail) cart > adds tax",
	"jest":          "  >>● adds tax\n\n    Error: expect(received).toEqual(expected) // deep equality",
	"vitest":        " >>FAIL  src/cart.test.ts > adds tax\nAssertionError: expected true to be false // Object.is equality",
	"unittest":      ">>FAIL: test_tax (cart.CartTest)\nTraceback (most recent call last):\n  File \"a.py\", line 4\nAssertionError: 3 != 4",
	"only numbers":  ">>AssertionError: expected 3 to equal 4",
	"bundler":       "Gem::Ext::BuildError: ERROR: Failed to build gem native extension.\n\n>>Can't find the 'libpq-fe.h header",
	"rspec":         "Failures:\n\n  >>1) Cart adds tax\n\n       expected: 4\n            got: 3",
	"Chinese":       ">>error: 无法连接数据库",
}

func TestFindsTheTellingLine(t *testing.T) {
	for name, marked := range outputs {
		_, rest, _ := strings.Cut(marked, ">>")
		want, _, _ := strings.Cut(rest, "\n")
		output := strings.Replace(marked, ">>", "", 1)
		progress := strings.Repeat("compiled one more file\n", 10000)
		for form, saved := range map[string]string{
			"plain": output, "BOM and CRLF": "\uFEFF" + strings.ReplaceAll(output, "\n", "\r\n"),
			"coloured": "\x1b[1;31m" + strings.ReplaceAll(output, "\n", "\x1b(B\x1b[0m\n\x1b[31m"),
			"late":     progress + output, "early": output + "\n" + progress,
		} {
			if got := errorline.Find(saved); got != want {
				t.Errorf("%s, %s: got %q, want %q", name, form, got, want)
			}
		}
	}
}

func TestAProgramsLastWordsCountInAnyWording(t *testing.T) {
	for _, line := range []string{"(eval):2: read-only variable: status", "aborted: you must first push", "upload failed: the bucket is frozen"} {
		if got := errorline.Find("step: one of two\n" + line + "\nExit Code: 1"); got != line {
			t.Errorf("got %q, want %q", got, line)
		}
		if got := errorline.Find(line+"\nall the rest went well") + errorline.Behind("make | tail", line); got != "" {
			t.Errorf("got %q", got)
		}
	}
}

func TestAStockPhraseIsToldApartByItsDetail(t *testing.T) {
	for _, output := range []string{
		"error[E0282]: type annotations needed\n  --> src/NAME.rs:LINE:9\nerror: mismatched types\n | ^^ expected NAME, found `LINE`",
		"error[E0308]: mismatched types\n  --> src/a.rs:LINE:18\n   |\nLINE |  let n: u32 = x;\n   |         ---   ^ expected `u32`, found `NAME`",
		"thread 'main' (LINE) panicked at src/main.rs:LINE:5:\nthe NAME is empty\nnote: run with `RUST_BACKTRACE=1`",
		"panic: runtime error: invalid memory address or nil pointer dereference\n\ngoroutine 7 [running]:\npanic({0x1})\n" +
			"\t/go/src/runtime/panic.go:7 +0x1\nmain.f()\n\t/shop/NAME.go:LINE +0x2c",
	} {
		normal := func(name, line string) string {
			return errorline.Normal(errorline.Find(strings.NewReplacer("NAME", name, "LINE", line).Replace(output)))
		}
		if first := normal("cart", "12"); first != normal("cart", "70") || first == normal("mail", "12") {
			t.Errorf("got %q, %q and %q", first, normal("cart", "70"), normal("mail", "12"))
		}
	}
}

func TestGenericLinesTellNothing(t *testing.T) {
	for _, output := range []string{
		"", "exit status 1", "Exit code 2", "Error: exit status 1", "Error: Process completed with exit code 1.", "FAIL", "Killed",
		"make: *** [Makefile:9: test] Error 2", "error Command failed with exit code 1.", "npm ERR! code ELIFECYCLE",
		"Error: Command failed: pnpm build", "error: script \"dev\" exited with code 1", "Tests: 2 failed, 9 passed, 11 total",
		"error: unknown error", "AssertionError: false", "error: expect(received).toBe(expected)",
		"error: subprocess-exited-with-error", "not found", "Command timed out after 2m 0s", "a.go\nb.go",
		"warning: cannot find the cache", "✓ rejects an invalid token", "Error: " + strings.Repeat("x", 5000),
	} {
		if got := errorline.Find(output); got != "" {
			t.Errorf("Find(%.80q) = %q", output, got)
		}
	}
}

func TestSameErrorHasOneNormalForm(t *testing.T) {
	seen := map[string]string{}
	for _, same := range [][]string{
		{"./cart.go:12:3: undefined: Total", "shop/cart.go:404:19: undefined: Total", "/home/a/shop/cart.go:1:1: undefined: Total"},
		{"./cart.go:12:3: undefined: Tax"},
		{"src/a.ts(3,5): error TS2304: x", "src/a.ts(500,1): error TS2304: x"},
		{"src/a.ts(3,5): error TS2305: x"},
		{"Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED ::1:5432"},
		{"Error: connect ECONNREFUSED 127.0.0.1:6379"},
		{"dial tcp 127.0.0.1:40123: refused", "dial tcp 127.0.0.1:51999: refused"},
		{"error: HTTP 404 from the registry"},
		{"error: HTTP 503 from the registry"},
		{"2026-03-04T10:00:00.123Z ERROR: lock held for 1.5s by 0xc000123", "2026/04/05 11:12:13 error: lock held for 20ms by 0xc0009ff"},
		{"fatal: bad object 4e480f9057", "fatal: bad object abcdef1"},
		{"job 123e4567-e89b-12d3-a456-426614174000 not found", "job aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee not found"},
		{"cannot open '/tmp/tmp.Ab3xYz/db.lock'", "cannot open '/var/folders/x/T/db.lock'"},
		{"bash: line 1: pnpm: command not found", "/bin/bash: line 12: pnpm: command not found"},
		{"Error: Cannot find module '@a/core'"},
		{"Error: Cannot find module '@b/core'"},
		{"Error: Cannot find module './auth/index.js'", "Error: Cannot find module '../auth/index.js'", "Error: Cannot find module '/src/shop/auth/index.js'"},
		{"Error: Cannot find module './billing/index.js'"},
		{"ENOENT: open '/home/a/shop/api/package.json'", "ENOENT: open '/tmp/x1/shop-2/api/package.json'"},
		{"ENOENT: open '/home/a/shop/web/package.json'"},
		{"AssertionError: expected 3 to equal 4"},
		{"AssertionError: expected 17 to equal 250"},
		{"cart_test.go:9: got 3, want 4 after 12ms", "cart_test.go:31: got 3, want 4 after 9ms"},
		{"cart_test.go:9: got 0, want 4 after 12ms"},
	} {
		want := errorline.Normal(same[0])
		if other, taken := seen[want]; taken {
			t.Errorf("%q and %q are both %q", same[0], other, want)
		}
		seen[want] = same[0]
		for _, line := range same[1:] {
			if got := errorline.Normal(line); got != want {
				t.Errorf("Normal(%q) = %q, want %q", line, got, want)
			}
		}
	}
}

func TestAnyOutputGivesOneShortLine(t *testing.T) {
	part := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"error: ", "\n", "\r", "\xff", "cannot ", "\x1b[31m", strings.Repeat("é ", 200)}))
	testkit.Property(t, func(t *rapid.T) {
		line := errorline.Find(strings.Join(rapid.SliceOf(part).Draw(t, "parts"), ""))
		if len(line) > 400 || strings.ContainsAny(line, "\r\n") || !utf8.ValidString(line) {
			t.Fatalf("got %q", line)
		}
	})
}
