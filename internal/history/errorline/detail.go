package errorline

import (
	"slices"
	"strings"
)

var (
	// caretLabel is what Rust's compiler writes under the code that is wrong.
	caretLabel = lazy(`^\|.*\^ (\S.*)`)
	goFrame    = lazy(`^\S+\.go:\d+`)
)

// withDetail completes a line that is the same whatever the fault, such as "mismatched types"
// or "nil pointer dereference", from the lines after it.
func withDetail(line string, after []string) string {
	const near = 16
	var next []string
	for _, raw := range after[:min(len(after), near)] {
		next = append(next, clean(raw))
	}
	switch {
	case len(next) == 0:
	case strings.Contains(line, " panicked at ") && strings.HasSuffix(line, ":"):
		line += " " + next[0]
	case strings.HasPrefix(next[0], "--> ") && !strings.Contains(line, "`"):
		line = strings.TrimPrefix(next[0], "--> ") + ": " + line
		if at := slices.IndexFunc(next, caretLabel().MatchString); at >= 0 && !slices.ContainsFunc(next[:at], startsDiagnostic) {
			line += ": " + caretLabel().FindStringSubmatch(next[at])[1]
		}
	case strings.HasPrefix(line, "panic: runtime error: "):
		if at := slices.IndexFunc(next, isOwnFrame); at >= 0 {
			line = goFrame().FindString(next[at]) + ": " + line
		}
	}
	return clean(line)
}

func startsDiagnostic(line string) bool {
	return strings.HasPrefix(line, "error") || strings.HasPrefix(line, "warning")
}

func isOwnFrame(line string) bool {
	return goFrame().MatchString(line) && !containsAny(line, []string{"/src/runtime/", "/src/testing/"})
}
