package transcripts

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// question is one that the agent asks through a tool.
type question struct{ ID, Header, Question, Title string }

// given is an answer: a string, a list of choices, or an object that holds such a list.
type given string

func (g *given) UnmarshalJSON(data []byte) error {
	var held struct{ Answers []string }
	switch data[0] {
	case '{':
		decode(data, &held)
	case '[':
		decode(data, &held.Answers)
	default:
		decode(data, (*string)(g))
		return nil
	}
	*g = given(strings.ReplaceAll(strings.Join(held.Answers, ", "), "user_note: ", ""))
	return nil
}

// answerSheet has answers by their question's text, id or index.
type answerSheet struct {
	Answers     map[string]given
	Annotations map[string]struct{ Notes string }
}

// answered adds each question and its answer. The answers are in sheet or else in output.
func (r *reading) answered(id string, questions []question, sheet answerSheet, output string) {
	if len(sheet.Answers) == 0 && json.Valid([]byte(output)) {
		decode([]byte(output), &sheet)
	}
	if len(questions) == 0 {
		for _, text := range slices.Sorted(maps.Keys(sheet.Answers)) {
			questions = append(questions, question{Question: text})
		}
	}
	inProse := answersIn(output, questions)
	for i, q := range questions {
		answer := string(cmp.Or(sheet.Answers[q.Question], sheet.Answers[q.ID], sheet.Answers[strconv.Itoa(i)]))
		if len(sheet.Answers) == 0 {
			answer = inProse[i]
		}
		if notes := sheet.Annotations[q.Question].Notes; !strings.Contains(answer, notes) {
			answer += "\n" + notes
		}
		r.reply(q.Question)
		if answer != "Unanswered" {
			r.answer(answer, id)
		}
	}
}

// answersIn reads the answers from the sentence in which a tool gives them to the model.
func answersIn(output string, questions []question) []string {
	answers := make([]string, len(questions))
	var label func(i int) string
	quoted := false
	switch {
	case len(questions) == 0:
		return nil
	case strings.HasPrefix(output, "User selected:") || strings.HasPrefix(output, "User responded:"): // Copilot CLI
		_, answers[0], _ = strings.Cut(output, ":")
		return answers
	case strings.HasPrefix(output, "User responses:"): // Conductor
		label = func(i int) string { return fmt.Sprintf("\n%d. ", i+1) }
	case strings.HasPrefix(output, "User has provided"): // Qwen Code
		label = func(i int) string { return "\n**" + cmp.Or(questions[i].Header, fmt.Sprint("Question ", i+1)) + "**: " }
	default: // Claude Code and OpenCode
		label = func(i int) string { return `"` + questions[i].Question + `"="` }
		quoted = true
	}
	// Each answer ends where the next label starts.
	previous := -1
	for i := range questions {
		before, rest, found := strings.Cut(output, label(i))
		if !found {
			continue
		}
		if previous >= 0 {
			answers[previous] = before
		}
		answers[i] = rest
		output = rest
		previous = i
	}
	for i, answer := range answers {
		if end := strings.LastIndexByte(answer, '"'); quoted && end >= 0 {
			answers[i] = answer[:end]
		}
	}
	return answers
}

// refusals start the results with which the agents say that the user did not let a call run.
var refusals = []string{
	"The user doesn't want to ", "Permission denied by user", // Claude Code
	"The user rejected ",                                                                                              // OpenCode and Copilot CLI
	"[Operation Cancelled] Reason: User denied", "[Operation Cancelled] Reason: User did not allow", "Plan rejected.", //nolint:misspell // Gemini CLI and Qwen Code
}

func isRefusal(output string) bool {
	return slices.ContainsFunc(refusals, func(start string) bool { return strings.HasPrefix(output, start) })
}

// reasonIn gives what the user typed on refusing a call.
func reasonIn(refusal string) string {
	_, reason, found := strings.Cut(refusal, "the user said:")
	if !found {
		_, reason, _ = strings.Cut(refusal, " feedback: ")
	}
	for _, advice := range []string{"\n\nNote: The user's next message", "\n\nThe plan is stored at:"} {
		reason, _, _ = strings.Cut(reason, advice)
	}
	// A client or its wrapper may fill in the reason itself, and then speaks of the user.
	for _, stock := range []string{"The user wants to clarify these questions", "The user denied permission"} {
		if strings.HasPrefix(strings.TrimSpace(reason), stock) {
			return ""
		}
	}
	return reason
}
