package errorline

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/shell"
)

// maxCommand is the longest command that is judged. It bounds the parser's stack.
const maxCommand = 32 << 10

// Behind returns the error line of a command that exited with 0 only because its status
// was lost, as in `make | tail`, `make || true` or `make; echo done`. It is empty if the
// command prints a file, a log or a diff, or searches, since an error there is only quoted.
func Behind(command, output string) string {
	if !HidesStatus(command) {
		return ""
	}
	// With no exit status to go by, prose such as "not found" proves too little.
	line, s := strongest(linesOf(output))
	if s == none || s == complaint && !programComplaint().MatchString(line) || passed(output) {
		return ""
	}
	return line
}

var (
	// programComplaint is the usual form of a Unix program's error: its name, a colon and the cause.
	programComplaint = lazy(`^[a-z/.][\w./+-]*:(\d+:| line \d+:)? [^'"]`, `command not found`, `undefined reference`)
	// allPassed and someFailed are the totals of a test runner or a build.
	allPassed  = lazy(`(?im)\b[1-9]\d* (tests? )?pass(ed|ing)?\b|^ok\s|^PASS$|build succe|built in \d|compiled successfully`)
	someFailed = lazy(`\b[1-9]\d* (tests? )?(fail(ed|ing|ures?)?|errors?)\b|\bFAIL(ED)?\b|(?i:build failed|could not compile|ELIFECYCLE|exit(ed with)? code [1-9])`)
)

// passed reports whether an output ends well. Tests that pass often log the errors that they provoke.
func passed(output string) bool {
	end := words.WithoutTerminalCodes(output[max(0, len(output)-2048):])
	return allPassed().MatchString(end) && !someFailed().MatchString(end)
}

// HidesStatus reports whether Behind can find anything for a command, whatever its output.
func HidesStatus(command string) bool {
	if len(command) > maxCommand || !strings.ContainsAny(command, "|;\n") {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return false
	}
	s := script{text: command, pipefail: strings.Contains(command, "pipefail")}
	s.list(file.Stmts, false)
	return s.hides && !s.quotes
}

// script is what is known of a shell line so far.
type script struct {
	text     string
	pipefail bool
	// written holds the files that got an earlier program's output.
	written []string
	// hides is true if a program can fail unnoticed, and quotes if one prints stored text.
	hides, quotes bool
}

// list walks statements that run in turn. lost is true if nothing heeds the status of the last.
func (s *script) list(stmts []*syntax.Stmt, lost bool) {
	for i, stmt := range stmts {
		s.statement(stmt, lost || i < len(stmts)-1, false)
	}
}

func (s *script) statement(stmt *syntax.Stmt, lost, piped bool) {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		isPipe := cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
		s.statement(cmd.X, lost || cmd.Op == syntax.OrStmt || isPipe && !s.pipefail, piped)
		s.statement(cmd.Y, lost, isPipe)
	case *syntax.Subshell:
		s.list(cmd.Stmts, lost)
	case *syntax.Block:
		s.list(cmd.Stmts, lost)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			s.statement(cmd.Stmt, lost, piped)
		}
	case *syntax.ForClause:
		s.list(cmd.Do, true)
	case *syntax.WhileClause:
		s.list(cmd.Do, true)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			s.list(cmd.Cond, true)
			s.list(cmd.Then, lost)
		}
	case *syntax.CallExpr:
		s.call(stmt, cmd, lost, piped)
	}
}

func (s *script) call(stmt *syntax.Stmt, call *syntax.CallExpr, lost, piped bool) {
	var args []string
	for _, word := range call.Args {
		args = append(args, strings.Trim(s.source(word), `"'`))
	}
	c, inline := shell.Unwrap(args)
	if len(c.Args) == 0 {
		return
	}
	// A line in `bash -c` may have a pipe of its own.
	if inline != "" {
		commands, _ := shell.Commands(s.source(call)) // one that is not understood counts for nothing
		if len(commands) > 0 {
			c = commands[0]
			lost = lost || !s.pipefail && slices.ContainsFunc(commands[1:], func(c shell.Command) bool { return c.Piped })
		}
	}
	isSaved := false
	for _, r := range stmt.Redirs {
		if (r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll) && (r.N == nil || r.N.Value == "1") {
			isSaved = true
			s.written = append(s.written, strings.Trim(s.source(r.Word), `"'`))
		}
	}
	readsOwnOutput := slices.ContainsFunc(c.Args[1:], func(arg string) bool { return slices.Contains(s.written, arg) })
	switch {
	case slices.Contains(harmless, c.Program()):
	case slices.Contains(printers, c.Program()):
		editsInPlace := c.Program() == "sed" && slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-i") })
		s.quotes = s.quotes || (!piped || c.Xargs) && !isSaved && !readsOwnOutput && !editsInPlace
	case fetchesText(c):
		s.quotes = true
	case piped && strings.Contains(s.source(call), " -"): // such as `python -c`, as a filter
	default:
		s.hides = s.hides || lost
	}
}

func (s *script) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.text))
	return s.text[min(int(node.Pos().Offset()), end):end]
}

var (
	// harmless programs look around or prepare. That one of them finds nothing is an answer, and no failure.
	harmless = strings.Fields(`cd pushd popd echo printf true false : exit set unset export source . sleep wait test [ ls tree stat file
		du df pwd which type command date wc tee ps pgrep pkill kill lsof mkdir rm touch read`)
	// printers give out the text of files, unless they filter a pipe.
	printers = strings.Fields(`cat bat nl head tail less more sed awk cut sort uniq tr column jq yq strings xxd od diff comm
		grep egrep fgrep rg ag ack zcat zgrep find fd env printenv`)
	// fetchers give out text that is stored elsewhere.
	fetchers = strings.Fields(`curl wget journalctl dmesg log man`)
	// fetchingWords are the subcommands and options with which any program does so.
	fetchingWords = strings.Fields(`log logs diff show grep blame reflog cat-file view api describe inspect search help --help`)
)

func fetchesText(c shell.Command) bool {
	// Agents often end a script with `git log --oneline -1`, to see where it got to.
	if c.Program() == "git" && slices.ContainsFunc(c.Args, func(arg string) bool { return arg == "--oneline" || arg == "--name-only" }) {
		return false
	}
	return slices.Contains(fetchers, c.Program()) || slices.ContainsFunc(c.Args[1:], func(arg string) bool { return slices.Contains(fetchingWords, arg) })
}
