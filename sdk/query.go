package sdk

import (
	"time"

	"github.com/brainspike/brainspike/internal/history/past"
	"github.com/brainspike/brainspike/sdk/text"
)

// Mode is the kind of question that a Query asks.
type Mode int

const (
	// Search is ranked search for the terms, and exact look-up of the links.
	Search Mode = iota + 1
	// Literal asks for every place that holds the links or, with no links, the
	// text itself in any letter case. It serves `brainspike seen`.
	Literal
	// Brief asks for the best for this project at the start of a conversation.
	// The terms, if any, come from the branch and the latest commits. Leave out
	// what the client is given at the start anyway.
	Brief
	// File asks what is worth knowing of the file at Query.Path, which the agent
	// reads or edits for the first time. The host shows at most one crumb.
	File
	// Failure asks where the same error was met before. Query.Text is the line of a
	// failed command's output that tells what went wrong. The host shows at most
	// one crumb.
	Failure
	// TurnEnd says that the agent has ended its turn, so that a probe which keeps
	// records of its own can catch up. The host shows nothing of the answer.
	TurnEnd
	// Lessons asks which of the user's rules and facts Query.Moment calls for. A crumb's
	// Title is the whole sentence, and the host shows each once in a conversation.
	Lessons
)

// Query is one question to a probe.
type Query struct {
	Scope
	Mode Mode
	// Event is "prompt", "tool", "start", "stop", or empty on the command line.
	Event string
	// Tool is the tool's name, for a tool event.
	Tool string
	// Text is the prompt or the tool's search words, at most 32 KiB. Never send
	// it off the machine: send Terms.
	Text  string
	Terms []text.Term
	Links []text.Link
	// Branch is the checked-out git branch, if any.
	Branch string
	// Limit is the most crumbs that the host takes.
	Limit int
	// Explain asks for each crumb's Excerpt and Explanation.
	Explain bool
	// Eager is true if the user wants crumbs under [WorthShowing] too. Otherwise a hook event
	// drops a layer whose crumbs are all that weak, and they need no Summary.
	Eager bool
	// SessionID names the running conversation, if any.
	SessionID string
	// Began is when that conversation had its first event, if that is known. What
	// changed since then may be its own work.
	Began time.Time
	// Opening is true if no earlier prompt of the conversation had a subject.
	Opening bool
	// Forked is true if it began as a copy of another, whose exchanges it has already.
	Forked bool
	// Path is the absolute path of a file in the project, in File mode.
	Path string
	// Moment is what the agent is doing, in Lessons mode.
	Moment Moment
	// Intent is what the query wants of earlier work.
	Intent Intent
	// Compacted is when the running conversation was last compacted, if ever. The agent
	// has lost what was said before then.
	Compacted time.Time
	// Within and Agent are the filters of `brainspike search`. The host drops each crumb
	// whose Time or Agent does not meet them, so it is best to apply them before Limit.
	Within Period
	Agent  string
}

// Intent is what a query wants of earlier work, as the host has read it. It holds the
// present (Now), the time that the query names (Period), the issues and pull requests that it
// names (Keys), and its terms with the words of a date made light (Subject). Its flags say
// whether the query is a Question, Asks about earlier work or Hints at it, wants a Recap of
// the latest work, or is a Chore.
type Intent = past.Intent

// Period is the time from Since to just before Until. A zero end is open.
type Period = past.Period

// WorthShowing is the score from which the host shows a crumb.
const WorthShowing = 0.5

// Score says how well an item answers the query, on the scale that all layers
// share: see [text.Score].
func (q Query) Score(title string, body ...string) float64 {
	return text.Score(q.Terms, title, body...)
}

// Result is a probe's answer.
type Result struct {
	Crumbs []Crumb
	// Total is how many crumbs there were before the limit. The default is
	// the number in Crumbs.
	Total int
	// Partial says that the index is still being built.
	Partial bool
	// Margin is set by the index, whose scores come from brainspike's ranking model.
	// It lets the host add what it knows of the conversation. Leave it nil for
	// scores of your own.
	Margin *float64
	// Pages are for the briefing's map of the project. They count only in Brief mode.
	Pages []Page
	// Forgotten holds the keys of items whose text the user has removed since the last
	// answer. The host drops them from its own logs.
	Forgotten []string
	// Notices are lines that the user must see once, such as one for each new lesson. They
	// count only in Lessons mode, and not for a tool event.
	Notices []string
}

// Page is a file that the briefing's map may name.
type Page struct {
	// Key is that of the file's crumbs. The default is the Location.
	Key string
	// Location is an absolute path inside the project.
	Location string
	// Chance is how likely a conversation is to need the page, from 0 to 1. It
	// decides which pages are named when not all fit. A typical page has 0.03.
	Chance float64
}

// Add appends a crumb with its score, unless the score is 0.
func (r *Result) Add(c Crumb, score float64) {
	if score > 0 {
		c.Score = &score
		r.Crumbs = append(r.Crumbs, c)
	}
}

// Crumb points to one memory. Of its contents it holds at most the Summary.
type Crumb struct {
	// Key names the item within its layer, the same for every query and after
	// edits. The default is the Location or, with none, the Title.
	Key string
	// Group names the whole that the item is a part of, such as its conversation.
	// Muting PROBE:GROUP mutes all its parts.
	Group string
	// Title is one line of plain text.
	Title string
	// Location is an absolute path, a URL or an id. Items of one file
	// need a Key each, or the host takes them for the same thing.
	Location string
	// ByKey says that an agent cannot read the Location. The block then gives
	// PROBE:KEY for `brainspike show`, so keep the Key short. See Probe.Show.
	ByKey bool
	// Line counts from 1.
	Line int
	// Section is the heading above Line.
	Section string
	// Labels are short facts to show, such as another project's name.
	Labels []string
	// Author is who wrote or saw it, if not the user.
	Author string
	// Time, if set, is shown as a date in the user's zone. Give a date that has
	// no time as midnight in UTC.
	Time time.Time
	// Score runs from 0 to 1: see [Query.Score]. Crumbs with none keep their
	// order and are never dropped as weak.
	Score *float64
	// Link is the query's canonical link that the item holds. Such a crumb goes
	// into the recall line, and needs no score.
	Link string
	// Excerpt, the matching line, and Explanation, how the score came about, are
	// for people. They never reach the agent.
	Excerpt     string
	Explanation string
	// Summary is one sentence that says why the item is shown, best its own words and whose
	// they are. The agent gets at most 200 characters of it. A page needs none.
	Summary string
	// Agent is the agent whose work the item records, such as "claude", if any.
	Agent string
}
