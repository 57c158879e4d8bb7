// Package errorline finds the line of a failed command's output that says what went
// wrong, and gives it a normal form by which the same error is recognised again.
//
// The hook links this package, so its patterns are compiled on first use.
package errorline

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/engine/words"
)

const (
	// maxEnd is how much is read at each end of a long output.
	maxEnd = 32 << 10
	// maxLength is the length at which a line is cut, between two words.
	maxLength = 400
)

// strength says how sure it is that a line names the cause of a failure.
type strength int

const (
	none strength = iota
	// stock is what a build tool or a test runner prints whatever the cause, with some
	// detail: a package's name, or the numbers of an assertion.
	stock
	// failedTest names a test, but not why it failed.
	failedTest
	// complaint is prose with a phrase such as "permission denied".
	complaint
	// diagnostic is marked as an error by a compiler, a runtime or a tool.
	diagnostic
)

func lazy(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

// atStart is lazy for patterns that start a line, and is quicker.
func atStart(alternatives ...string) func() *regexp.Regexp {
	return lazy("^(?:" + strings.Join(alternatives, "|") + ")")
}

var (
	// prefix is what a client, a test runner or a container build puts before a line.
	prefix = lazy(`^(Output:|Stdout:|Stderr:|<tool_use_error>|E {2,}|#\d+ \d+\.\d+ |npm (ERR!|error) |gyp ERR! (stack )?)\s*`)

	exception   = lazy(`^(Uncaught |Caused by: |Exception in thread "[^"]*" )?[\w.$:]*(Error|Exception|Violation|Exists?|NotFound|Timeout|Denied)( \[\w+\])?: \S`)
	diagnostics = atStart(
		`(?i)^(\S+ ){0,3}?\W{0,4}(error|fatal|fatal error|panic)( ?\[[\w-]+\]| [a-z]+\d+)?(:|\]) +\S`,
		`^\S+\.\w+:\d+:\d+:? (- )?\S`,
		`^\S+_test\.go:\d+: \S`,
		`^\d+:\d+ +error +\S`,
		`^\W{0,4}ERR_[A-Z_]+\W`,
		`^! \[(remote )?rejected\]`,
		`^CONFLICT \(`,
		`.*\(\w+(::\w+)*Error\)$`,
	)
	testNames = atStart(
		`^--- FAIL: \S`, `^FAILED \S+::`, `^FAIL +\S.* > `, `^FAIL: \w+ \(`, `^\(fail\) \S`, `^● .+ › `, `^\d+\) .+ › `,
		`^test \S+ \.\.\. FAILED`, `^not ok \d+ `, `^\S+ > .+ FAILED$`, `^thread .* panicked at `,
	)
	// testHeadings name a test too, but are known for that only beside a failed assertion.
	testHeadings = atStart(`^[●✕×✘✖] \pL`, `^_{3,} \S+ _{3,}$`, `^\d+\) \pL`, `^---- \S+ stdout ----`)
	// step names the step of a build that failed. Another line has the cause.
	step = lazy(
		`(?i)failed to (run custom build|execute goal|build|solve)|failed building|execution failed for|linking with .* failed`,
		`(?i)could not (build wheels|read from remote)|validation errors? for`,
	)

	// givesUp is a program's name or "failed", a colon and a few words.
	givesUp = lazy(`^[\w./()+-]+:(\d+:| line \d+:)? \pL\S* \S`, ` failed: \S`)

	// matcher is the name of a test library's comparison, or of its exception.
	matcher = lazy(`\.to[A-Z]\w*`, `Assert\w+`)

	// aside is a line that may hold an error's words without being one: a warning, a
	// passed test, a stack frame, a comment or quoted source code.
	aside = atStart(
		`(?i)^(\S+ ){0,3}?\W{0,4}(\w*warning|warn|note|hint|help|info|debug|notice)( ?\[[\w-]+\])?(:|\]| {2})`,
		`^(npm (WARN|warn|notice) |at |File "|ok |PASS|--- PASS|=== RUN|✓|✔|√|//|/\*|\* |# |\$ |> |\+)`,
		`^(\d+ *)?\|`, `^\d+ +[-+] `, `^std(err|out) \| `, `test .*\.\.\. ok$`,
		`^(throw|raise|return|if|except|catch|assert|const|let|var|def|func|print)\b[ (]`,
		`^(\S+:)?\d+(:\t|: {2}|\t|:[^\d ])`,
		`^\w+\??: [\w.<>\[\]| ]+[;,]$`,
	)
	// summary only says that something failed, even if it names the command.
	summary = lazy(
		`^g?make(\[\d+\])?: \*\*\* .*Error \d+`,
		`(?i)could not compile|aborting due to|a complete log of this run|failed to push some refs|to rerun pass`,
		`(?i)(failed|exited|finished) with (exit )?(code|status)|non-zero exit (code|status)|did not complete successfully`,
		`(?i)command failed|lifecycle script|command timed out|ERR_PNPM_RECURSIVE`,
		`(?i)^error: [a-z]+(-[a-z]+)*-(error|failed|failure)$|returned \d+ exit status|failed with \d+ errors?`,
	)
)

// complaints are phrases with which programs report an error in prose.
var complaints = []string{
	"not found", "no such ", "denied", "refused", "cannot ", "can't ", "could not ", "couldn't ", "unable to ", "failed to ",
	"does not exist", "already exists", "already in use", "not permitted", "not allowed", "not recognized", "not installed",
	"is not a ", "is not set", "undefined reference", "unknown ", "unrecognized ", "unexpected ", "unsupported ", "invalid ",
	"missing ", "no rule to make", "no space left", "no module named", "no matches found", "no required module", "unbound variable",
	"out of memory", "timed out", "too many open", "segmentation fault", "unauthorized", "forbidden", "syntax error", "assertion ",
	"error while ", "error response ", "is required",
}

// marks are words of which every other telling line has one. They spare most lines
// the patterns.
var marks = []string{"err", "exception", "fatal", "panic", "fail", "rejected", "conflict", "not ok", " › ", "violation", "exist", "notfound", "timeout"}

// diagnosticMarks do the same for the patterns of a diagnostic, which are the slowest.
var diagnosticMarks = []string{":", "]", "Error)", "ERR_", "CONFLICT"}

// genericWords tell nothing: every failure has them.
var genericWords = strings.Fields(`a an the of in on with for to and is was has have been some one more see above below details
	error errors err fatal panic exception failed fail fails failure failures failing exit exited status code signal killed
	command process completed script task job step run test tests suite suites build compilation lint check checks assertion assertionerror
	npm pnpm yarn make elifecycle found not occurred unknown unexpected something went wrong problem problems passed total
	warning warnings file files false true none s ms compile`)

// assertionWords are those in which test libraries say that two values differ.
var assertionWords = strings.Fields(`assert asserts asserted expect expected received actual got want but be equal equals equality
	deep deeply strictly loosely object values value left right null nil undefined truthy falsy err_assertion expression evaluated
	regex pattern did match locator should than greater less length called times spy testing opentest j org junit java lang`)

// Find returns the line of a failed command's output that best says what went wrong.
// It is empty if no line does, as when there is only "exit status 1".
func Find(output string) string {
	lines := linesOf(output)
	if line, s := strongest(lines); s != none {
		return line
	}
	return lastWords(lines)
}

// lastWords gives the line with which a program gave up, whatever its wording. A client may
// add lines after it, such as "Exit Code: 2", but starts them otherwise.
func lastWords(lines []string) string {
	for _, raw := range slices.Backward(lines) {
		line := clean(raw)
		if first, _ := utf8.DecodeRuneInString(line); !unicode.IsLower(first) && first != '(' {
			continue
		}
		if givesUp().MatchString(line) && !aside().MatchString(line) && !summary().MatchString(line) && !isGeneric(strings.ToLower(line)) {
			return line
		}
		break
	}
	return ""
}

func linesOf(output string) []string {
	return strings.FieldsFunc(ends(output), func(r rune) bool { return r == '\n' || r == '\r' })
}

func strongest(lines []string) (best string, bestStrength strength) {
	var after []string
	inTraceback := false
	// test is the first test that failed, and bare is true once an assertion has named nothing.
	var test string
	var bare bool
	for i, raw := range lines {
		line := clean(raw)
		if strings.HasPrefix(line, "Traceback (most recent call last)") {
			inTraceback = true
			continue
		}
		// The first error is usually the cause of the rest. In a chain of exceptions,
		// Python and Java print the one that matters last.
		endsChain := (inTraceback || strings.HasPrefix(line, "Caused by: ")) && exception().MatchString(line)
		if endsChain {
			inTraceback = false
		} else if bestStrength == diagnostic {
			continue
		}
		s := strengthOf(line)
		if test == "" && (s == failedTest || isTestHeading(line)) {
			test = line
		}
		if (s > stock || test != "") && isBareAssertion(line) {
			bare = true
			s = min(s, stock)
			if !strings.ContainsAny(line, "0123456789") {
				s = none
			}
		}
		if s > bestStrength || endsChain && s == diagnostic {
			best = line
			bestStrength = s
			after = lines[i+1:]
		}
	}
	if bare && test != "" && bestStrength < diagnostic && bestStrength != failedTest {
		return test, failedTest
	}
	return withDetail(best, after), bestStrength
}

func isTestHeading(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	return strings.ContainsRune("●✕×✘✖_-123456789", first) && testHeadings().MatchString(line) && !isGeneric(strings.ToLower(line))
}

// isBareAssertion reports whether a line says only that two values differ, as
// "expected true to be false" and "expect(received).toBe(expected)" do.
func isBareAssertion(line string) bool {
	if !containsAny(strings.ToLower(line), []string{"assert", "expect"}) {
		return false
	}
	for word := range strings.FieldsFuncSeq(matcher().ReplaceAllString(line, ""), func(r rune) bool { return !unicode.IsLetter(r) }) {
		word = strings.ToLower(word)
		if !slices.Contains(assertionWords, word) && !slices.Contains(genericWords, word) {
			return false
		}
	}
	return true
}

// ends leaves out the middle of a long output, and the lines that the cuts go through.
func ends(output string) string {
	if len(output) <= 2*maxEnd {
		return output
	}
	head := output[:maxEnd]
	_, tail, _ := strings.Cut(output[len(output)-maxEnd:], "\n")
	return head[:strings.LastIndexByte(head, '\n')+1] + tail
}

// clean gives a line as plain text of a bounded length.
func clean(line string) string {
	line = strings.TrimFunc(words.WithoutTerminalCodes(line), func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	line = strings.TrimSuffix(line, "</tool_use_error>")
	if line != "" && strings.IndexByte("OS<E#ng", line[0]) >= 0 {
		line = line[len(prefix().FindString(line)):]
	}
	if len(line) > maxLength {
		// Half of a secret would no longer be recognised as one.
		line = line[:max(0, strings.LastIndexByte(line[:maxLength], ' '))]
	}
	return strings.TrimSpace(strings.ToValidUTF8(line, ""))
}

func strengthOf(line string) strength {
	lower := strings.ToLower(line)
	complains := containsAny(lower, complaints)
	if !complains && !containsAny(lower, marks) && !hasPosition(line) {
		return none
	}
	var s strength
	switch {
	case containsAny(line, diagnosticMarks) && (exception().MatchString(line) || diagnostics().MatchString(line)):
		s = diagnostic
	case testNames().MatchString(line):
		s = failedTest
	case complains:
		s = complaint
	}
	if s == none || aside().MatchString(line) || summary().MatchString(line) || isGeneric(lower) && !isBareAssertion(line) {
		return none
	}
	// The cause may follow on the same line, after a colon.
	if at := step().FindStringIndex(line); at != nil && (strings.Count(line, ": ") < 2 || !strings.Contains(line[at[1]:], ": ")) {
		return stock
	}
	return s
}

// hasPosition reports whether a line's first word may be a place in a file, such as "a.go:3:".
func hasPosition(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	_, rest, _ := strings.Cut(word, ":")
	return rest != "" && rest[0] >= '0' && rest[0] <= '9'
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func isGeneric(lower string) bool {
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !slices.Contains(genericWords, word) {
			return false
		}
	}
	return true
}
