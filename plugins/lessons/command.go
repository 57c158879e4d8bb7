package lessons

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/internal/shell"
)

// command is a trigger's regular expression.
type command struct {
	*regexp.Regexp
	// spellings are the words of some commands that match it, such as "git push".
	spellings [][]string
}

func newCommand(pattern string) command {
	c := command{Regexp: regexp.MustCompile(pattern)} // the store has checked it
	tree, _ := syntax.Parse(pattern, syntax.Perl)
	for _, example := range examples(tree) {
		if spelling := wordsOf(example); len(spelling) > 0 {
			c.spellings = append(c.spellings, spelling)
		}
	}
	return c
}

// examples spells out the alternatives of an expression, with a space for whatever varies.
func examples(re *syntax.Regexp) []string {
	const most, smallClass = 32, 4
	var all []string
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(re.Rune)}
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpCapture, syntax.OpPlus:
		return examples(re.Sub[0])
	case syntax.OpQuest:
		all = append([]string{""}, examples(re.Sub[0])...)
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			all = append(all, examples(sub)...)
		}
	case syntax.OpConcat:
		all = []string{""}
		for _, sub := range re.Sub {
			var longer []string
			for _, end := range examples(sub) {
				for _, start := range all {
					longer = append(longer, start+end)
				}
			}
			all = longer[:min(len(longer), most)]
		}
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			for r := re.Rune[i]; r <= re.Rune[i+1] && len(all) <= smallClass; r++ {
				all = append(all, string(r))
			}
		}
		if len(all) > smallClass {
			return []string{" "}
		}
	default:
		return []string{" "}
	}
	return all[:min(len(all), most)]
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// line is a shell line that the agent runs.
type line struct {
	calls []call
	// whole is the line without its quoted text and here-documents.
	whole string
}

// call is one program of a line, with its arguments.
type call struct {
	text string
	// mentions is where the text begins that is only printed, searched for or recorded.
	mentions int
}

var (
	quoted = regexp.MustCompile(`(?s)'[^']*'|"(?:[^"\\]|\\.)*"|<<.*|(?:^|\s)#[^\n]*`)
	// mention matches up to the place where a command starts to only speak of others.
	mention = regexp.MustCompile(`^(?:echo|printf|e?grep|rg|cat|man|which|brainspike|git (?:commit|log|grep|tag)|gh (?:pr|issue) \w+) `)
	// finishing matches the commands that hand work in.
	finishing = regexp.MustCompile(`^(?:git (?:commit|push)|gh pr create|glab mr create|jj commit)(?: |$)`)
)

func parseLine(text string) (l line) {
	if text == "" {
		return l
	}
	l.whole = quoted.ReplaceAllString(text, " ")
	commands, _ := shell.Commands(text) // the whole is still matched
	for _, c := range commands {
		l.add(c.Args[0], c.Args[1:])
		if c.Args[0] != c.Program() {
			l.add(c.Program(), c.Args[1:])
		}
		// Options such as -C may stand before git's own command.
		if sub, rest := shell.GitSubcommand(c.Args[1:]); c.Program() == "git" && len(rest) < len(c.Args)-2 {
			l.add("git "+sub, rest)
		}
	}
	return l
}

func (l *line) add(program string, args []string) {
	c := call{text: strings.TrimSpace(program + " " + strings.Join(args, " "))}
	c.mentions = len(c.text)
	if at := mention.FindStringIndex(c.text); at != nil {
		c.mentions = at[1] - 1
	}
	l.calls = append(l.calls, c)
}

// matches reports whether the line runs a matching command. To speak of one is not enough.
func (l line) matches(re *regexp.Regexp) bool {
	isMentioned := false
	for _, c := range l.calls {
		at := re.FindStringIndex(c.text)
		// An option is a part of the command, wherever it stands.
		if at != nil && (at[0] <= c.mentions || strings.HasPrefix(strings.TrimSpace(c.text[at[0]:]), "-")) {
			return true
		}
		isMentioned = isMentioned || at != nil
	}
	// Only the whole has the pipes, the variables and wrappers such as sudo.
	return !isMentioned && l.whole != "" && re.MatchString(l.whole)
}

func (l line) finishes() bool {
	return slices.ContainsFunc(l.calls, func(c call) bool { return finishing.MatchString(c.text) })
}

// These stand for commands that have not been typed yet.
var (
	aCommit  = []string{"git commit", "git commit -m message"}
	aPush    = []string{"git push", "git push origin"}
	aRequest = []string{"gh pr create"}
)

// foreseen gives the commands that are sure to follow the line.
func (l line) foreseen() []string {
	if slices.ContainsFunc(l.calls, func(c call) bool { return strings.HasPrefix(c.text, "git add ") }) {
		return aCommit
	}
	return nil
}
