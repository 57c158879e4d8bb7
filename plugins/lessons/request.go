package lessons

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/sdk"
)

// request is a prompt, read for the commands and files that it asks for.
type request struct {
	text    string
	clauses []clause
}

// clause is a part of a sentence, such as "push it" in "commit and push it".
type clause struct {
	words []string
	// verb is the place of the first word that does more than lead up to a request.
	verb int
}

var (
	clauseEnd = regexp.MustCompile(`(?i)[\n,;!?&+，。、]|[.:](?:\s|$)|\b(?:and|then)\b`)
	leadIns   = wordsOf("please ok okay yes yeah now just also so lets let s us can could would you we i d like want need to go ahead time ready should try")
)

func newRequest(text string) request {
	// What lies between the two ends of a long prompt was pasted.
	const reach = 1000
	if len(text) > 2*reach {
		text = text[:reach] + "\n" + text[len(text)-reach:]
	}
	r := request{text: text}
	for _, part := range clauseEnd.Split(text, -1) {
		c := clause{words: wordsOf(part)}
		if c.verb = slices.IndexFunc(c.words, func(w string) bool { return !slices.Contains(leadIns, w) }); c.verb >= 0 {
			r.clauses = append(r.clauses, c)
		}
	}
	return r
}

// slashCommand matches one such as /release or /gsd:plan, with the character before it.
var slashCommand = regexp.MustCompile(`(?:^|[^\w/.~-])(/\w+(?:[:-]\w+)*)(/?)`)

// startsWithCommandOf reports whether the prompt runs a slash command that a lesson names.
func (r request) startsWithCommandOf(lesson string) bool {
	if !strings.HasPrefix(r.text, "/") {
		return false
	}
	run := strings.Fields(r.text)[0]
	return slices.ContainsFunc(slashCommand.FindAllStringSubmatch(lesson, -1), func(named []string) bool {
		return named[1] == run && named[2] == "" // with a further slash it is a path
	})
}

// foreseen gives the commands that hand work in, if the prompt asks for that.
func (r request) foreseen() (commands []string) {
	for _, c := range r.clauses {
		if c.words[c.verb] == "git" && c.verb+1 < len(c.words) {
			c.verb++
		}
		phrase := " " + strings.Join(c.words[c.verb:], " ") + " "
		verb := c.words[c.verb]
		makes := slices.Contains([]string{"open", "create", "make", "raise", "submit", "do"}, verb)
		switch {
		case verb == "commit", makes && strings.HasSuffix(phrase, " commit "), strings.Contains(phrase, "コミットして"):
			commands = append(commands, aCommit...)
		case verb == "push" && c.isBare(verb, "main", "master", "origin", "remote", "branch", "github"), strings.Contains(phrase, "プッシュして"):
			commands = append(commands, aPush...)
		case (verb == "ship" || verb == "land") && c.isBare(verb):
			commands = slices.Concat(commands, aCommit, aPush)
		case makes && (strings.Contains(phrase, " pr ") || strings.Contains(phrase, " pull request ")):
			commands = slices.Concat(commands, aCommit, aPush, aRequest)
		}
	}
	return commands
}

// asksFor reports whether a clause spells a command out, or asks for what it does, as "run
// the tests" does for `go test` and "deploy to staging" for `npm run deploy`.
func (r request) asksFor(cmd command) bool {
	for _, c := range r.clauses {
		for _, spelling := range cmd.spellings {
			if len(spelling) > 1 && c.spells(spelling) || c.orders(spelling) {
				return true
			}
		}
	}
	return false
}

func (c clause) spells(spelling []string) bool {
	for i := range c.words {
		if slices.Equal(c.words[i:min(len(c.words), i+len(spelling))], spelling) {
			return true
		}
	}
	return false
}

func (c clause) orders(spelling []string) bool {
	// The program's name and its "run" go without saying.
	action := spelling[min(1, len(spelling)-1):]
	if len(action) > 1 && action[0] == "run" {
		action = action[1:]
	}
	for _, word := range action {
		if !slices.ContainsFunc(c.words, func(w string) bool { return isForm(w, word) }) {
			return false
		}
	}
	verb := c.words[c.verb]
	if verb == "run" || verb == "rerun" {
		return true
	}
	// "Build the login page" is no call for `make build`, but "build the image with docker" is one for `docker build`.
	namesProgram := len(spelling) > 1 && slices.Contains(c.words, spelling[0]) && prior(spelling[0]) >= words.Common
	return slices.Contains(action, verb) && (prior(verb) >= words.Common || c.isBare(action...) || namesProgram)
}

// isForm takes a plural for its word.
func isForm(form, word string) bool {
	return strings.TrimSuffix(form, "s") == strings.TrimSuffix(word, "s")
}

// isBare reports whether the clause has no subject beside these words.
func (c clause) isBare(own ...string) bool {
	return !slices.ContainsFunc(c.words[c.verb:], func(w string) bool { return prior(w) > words.Everyday && !slices.Contains(own, w) })
}

// prior is 0 for a stop word.
func prior(word string) (p float64) {
	new(words.Scanner).Scan(word, func(t words.Token) { p = max(p, words.Prior(t.Text, t.Stem)) })
	return p
}

// mentioned matches a path that a prompt attaches, as in @api/spec.yaml or @"my notes.txt".
var mentioned = regexp.MustCompile(`(?:^|\s)@(?:"([^"\n]+)"|([^\s:#]+))`)

// files gives those that the prompt attaches, which the agent then reads with no tool call.
// An attached plan is only where the work starts from.
func (r request) files(s sdk.Scope) []file {
	const most = 20
	var named []string
	for _, match := range mentioned.FindAllStringSubmatch(r.text, most) {
		name := paths.Expand(strings.TrimRight(match[1]+match[2], ".,;?!"))
		if !strings.ContainsAny(name, "./") { // it names a person or a subagent
			continue
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(s.Cwd, name)
		}
		named = append(named, filepath.Clean(name))
	}
	return slices.DeleteFunc(projectFiles(s, named), file.isNote)
}
