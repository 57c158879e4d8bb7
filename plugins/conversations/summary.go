package conversations

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/text"
)

// mayBeShown is false of a crumb that is too weak for the host to show.
func mayBeShown(q sdk.Query, c sdk.Crumb) bool {
	return q.Event == "" || q.Eager || c.Score == nil || *c.Score >= sdk.WorthShowing
}

// summarise gives each crumb the words that say why it is there. Only now are their
// conversations read. A crumb is still worth showing if that fails.
func (p *project) summarise(a *archive.Archive, q sdk.Query, crumbs []sdk.Crumb) {
	if q.Event == "" && !q.Explain {
		return
	}
	for i, crumb := range crumbs[:min(len(crumbs), q.Limit)] {
		id, line := archive.ParseKey(crumb.Key)
		var c archive.Conversation
		h, err := a.Find(p.key, id)
		if err == nil && wantsEnd(q) {
			c, err = a.Load(h)
		} else if err == nil {
			c, err = a.LoadAt(h, line)
		}
		debuglog.Dropped("read a conversation for its summary", err)
		if at, found := c.At(line); found {
			crumbs[i].Summary = summary(q, c.Exchanges[:at+1], crumb.Title)
			crumbs[i].Excerpt = crumbs[i].Summary
			// A conversation's last prompts are mostly about merging its work.
			if q.Mode == sdk.Brief {
				crumbs[i].Title = c.Subject()
			}
		}
	}
}

// wantsEnd reports whether a query is for where the work stopped.
func wantsEnd(q sdk.Query) bool {
	return q.Mode == sdk.Brief || q.Intent.Recap && len(q.Intent.Subject) == 0
}

// summary quotes the last of the exchanges, and says whose words they are.
func summary(q sdk.Query, exchanges []archive.Exchange, title string) string {
	x := exchanges[len(exchanges)-1]
	switch {
	case wantsEnd(q):
		return lastAnswer(exchanges)
	case q.Mode == sdk.Failure:
		return afterFailure(x, errorLink(q.Text))
	case q.Mode == sdk.File:
		name := text.SearchTerms(filepath.Base(q.Path))
		q.Intent.Subject = name[:min(1, len(name))] // the whole name, without its parts
	}
	return cmp.Or(bestSentence(x, q, title), quote(archive.Reply, history.PassageOf(x.Outcome()).Opening()))
}

// lastAnswer quotes the end of the last answer that the agent gave.
func lastAnswer(exchanges []archive.Exchange) string {
	for _, x := range slices.Backward(exchanges) {
		if end := history.PassageOf(x.Outcome()).End(); end != "" && !x.TakenBack {
			return quote(archive.Reply, end)
		}
	}
	return ""
}

// afterFailure quotes what the agent said after it last met the error.
func afterFailure(x archive.Exchange, link string) (said string) {
	for _, s := range slices.Backward(x.Steps) {
		switch {
		case s.Kind == archive.Reply:
			said = s.Text
		case s.Kind == archive.Failure && errorLink(s.Text) == link:
			return quote(archive.Reply, history.PassageOf(said).Opening())
		}
	}
	return ""
}

// bestSentence passes over what the title or the prompt says already. Of the agent's messages it
// prefers the last, since those before it mostly announce a step.
func bestSentence(x archive.Exchange, q sdk.Query, title string) (best string) {
	const onTheWay = 0.6
	title = strings.TrimSuffix(archive.Cut(title, 70), "…") // the host shows no more of it
	var prompt string
	if q.Event != "" {
		prompt = archive.OneLine(q.Text)
	}
	var most float64
	for _, s := range x.Steps {
		if !s.IsSpeech() || s.Kind == archive.Link {
			continue
		}
		said := slices.DeleteFunc(history.PassageOf(archive.Cut(s.Text, maxSearched)), func(sentence string) bool {
			isTitle := strings.Contains(title, sentence) || strings.HasPrefix(sentence, title)
			return s.Kind == archive.Prompt && (isTitle || strings.Contains(prompt, sentence))
		})
		at, weight := said.Best(q.Intent.Subject)
		if !s.ByUser() && s.Text != x.Outcome() {
			weight *= onTheWay
		}
		if weight > 0 && weight >= most {
			best, most = quote(s.Kind, said.From(at)), weight
		}
	}
	return best
}

func quote(kind archive.Kind, words string) string {
	switch {
	case words == "":
		return ""
	case kind == archive.Reply:
		return "Agent: " + words
	case kind == archive.Relayed:
		return "Relayed: " + words
	}
	return "User: " + words
}
