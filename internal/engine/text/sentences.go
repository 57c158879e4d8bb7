package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sentence is a sentence that the user wrote, or a line that they pasted.
type sentence struct {
	text   string
	pasted bool
}

func sentences(s string) []sentence {
	starts := map[string]int{}
	for line := range strings.Lines(s) {
		starts[firstField(line)]++
	}
	var out []sentence
	var paragraph strings.Builder
	finish := func() {
		out = appendProse(out, paragraph.String())
		paragraph.Reset()
	}
	fenced := false
	for line := range strings.Lines(s) {
		trimmed := strings.TrimSpace(line)
		first, _ := utf8.DecodeRuneInString(trimmed)
		switch {
		case strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1:
			fenced = !fenced
		case fenced || isMachineMade(line) || unicode.IsLetter(first) && starts[firstField(line)] > 3:
			finish()
			out = append(out, sentence{line, true})
		default:
			if !unicode.IsLower(first) { // else it goes on with a wrapped line
				finish()
			}
			paragraph.WriteString(line)
		}
	}
	finish()
	return out
}

func appendProse(out []sentence, s string) []sentence {
	start := 0
	for i, r := range s {
		end := i + utf8.RuneLen(r)
		if strings.ContainsRune("。？！", r) || strings.ContainsRune(".?!", r) && end < len(s) && s[end] <= ' ' && !endsInInitial(s[start:i]) {
			out = appendSentence(out, s[start:end])
			start = end
		}
	}
	if strings.TrimSpace(s[start:]) != "" {
		out = appendSentence(out, s[start:])
	}
	return out
}

// appendSentence takes what runs on too long for pasted text, with the user's
// own words, if any, at its ends.
func appendSentence(out []sentence, s string) []sentence {
	const runOn, end = 1000, 80
	if len(s) <= runOn {
		return append(out, sentence{text: s})
	}
	from := end + strings.IndexByte(s[end:2*end], ' ')
	to := len(s) - end + strings.IndexByte(s[len(s)-end:], ' ')
	// What repeats the middle is more of the same.
	pasted := s[from:to]
	own := func(end string) sentence {
		repeated := func(word string) bool { return strings.Count(pasted, " "+word+" ") > 3 }
		return sentence{text: strings.Join(slices.DeleteFunc(strings.Fields(end), repeated), " ")}
	}
	return append(out, own(s[:from]), sentence{pasted, true}, own(s[to:]))
}

// endsInInitial tells the dots of "e.g." and "J. Smith" from a full stop.
func endsInInitial(s string) bool { return len(s) >= 2 && (s[len(s)-2] == '.' || s[len(s)-2] == ' ') }

func firstField(line string) string {
	for field := range strings.FieldsSeq(line) {
		return field
	}
	return ""
}

// isMachineMade tells a line of a log, a stack trace or code by how it starts,
// or by its share of digits and signs.
func isMachineMade(line string) bool {
	first := firstField(line)
	switch {
	case first == "":
		return false
	case slices.Contains([]string{"TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL", "Traceback"}, strings.Trim(first, "[]:")),
		len(first) >= 8 && strings.Trim(first, "[]0123456789-/:.,+TZ") == "",
		(line[0] == '\t' || strings.HasPrefix(line, "    ")) && first != "-" && first != "*":
		return true
	}
	var letters, signs int
	for field := range strings.FieldsSeq(line) {
		if strings.Contains(field, "://") {
			continue
		}
		for _, r := range field {
			if r >= utf8.RuneSelf || unicode.IsLetter(r) {
				letters += utf8.RuneLen(r)
			} else if !strings.ContainsRune("`'*_-.,", r) {
				signs++
			}
		}
	}
	return signs >= 8 && 4*signs > letters
}

// How much a sentence's words count. People state the subject first, or ask
// about it last.
const (
	opening     = 1
	closing     = 0.7
	middle      = 0.5
	pastedFault = 0.4
	pastedLine  = 0.2
)

// emphases weighs the sentences, so that the heaviest of those that tell
// anything has 1.
func emphases(list []sentence, tells []bool) []float64 {
	weights := make([]float64, len(list))
	last := -1
	top := 0.0
	for i, s := range list {
		switch {
		case s.pasted && namesFault(s.text):
			weights[i] = pastedFault
		case s.pasted:
			weights[i] = pastedLine
		case tells[i] && (last < 0 || isQuestion(s.text)):
			weights[i] = opening
			last = i
		case tells[i]:
			weights[i] = middle
			last = i
		default:
			weights[i] = middle
		}
		if tells[i] {
			top = max(top, weights[i])
		}
	}
	if last >= 0 {
		weights[last] = max(weights[last], closing)
	}
	for i := range weights {
		weights[i] = min(1, weights[i]/top)
	}
	return weights
}

func isQuestion(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(s))
	return last == '?' || last == '？'
}

func namesFault(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{"error", "exception", "panic", "fatal", "fail"}, func(word string) bool { return strings.Contains(line, word) })
}
