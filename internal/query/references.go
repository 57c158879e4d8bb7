package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// trackedThings are the words after which a number is that of an issue or a pull request.
	trackedThings = []string{"bug", "issue", "issues", "mr", "pr", "prs", "request", "ticket"}
	// closing are the words by which a commit's message names one.
	closing = []string{"closes", "fixes", "resolves", "revert", "reverts"}
	// standards are written like the keys of a tracker.
	standards = []string{"AES", "BIP", "CVE", "GPT", "ISO", "RFC", "RSA", "SHA", "UTC", "UTF"}
)

// References gives the issues and pull requests that a text names, each once and in one
// spelling. "#83", "PR 83", "owner/repo#83" and a link to that pull request all give "#83", and a
// tracker's key such as OPS-4417 stays as it is.
func References(s string) (keys []string) {
	const most = 50
	previous := ""
	for field := range strings.FieldsFuncSeq(s, func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("#-_./&", r)
	}) {
		field = strings.Trim(field, "-_./")
		key := reference(field, previous)
		if key != "" && !slices.Contains(keys, key) && len(keys) < most {
			keys = append(keys, key)
		}
		// The word reaches on in "issue number 77" and in "PRs 83 and 85".
		isList := (previous == "prs" || previous == "issues") && (key != "" || field == "and")
		if !isList && field != "number" {
			previous = strings.ToLower(field)
		}
	}
	return keys
}

func reference(field, previous string) string {
	if !hasDigit(field) {
		return ""
	}
	for _, folder := range []string{"/pull/", "/issues/", "/merge_requests/", "/pull-requests/"} {
		if _, rest, found := strings.Cut(field, folder); found && isNumber(firstElement(rest)) {
			return "#" + firstElement(rest)
		}
	}
	if before, number, found := strings.Cut(field, "#"); found {
		isTracked := slices.Contains(trackedThings, previous) || slices.Contains(trackedThings, strings.ToLower(before)) || slices.Contains(closing, previous)
		isInRepository := strings.Count(before, "/") == 1 && !strings.Contains(before, ".")
		// "#2" is mostly an entry of a list, and "[Image #12]" is a client's mark for an attachment.
		if isNumber(number) && (isTracked || isInRepository || len(number) > 1 && before == "" && previous != "image" && previous != "text") {
			return "#" + number
		}
		return ""
	}
	if isNumber(field) && slices.Contains(trackedThings, previous) {
		return "#" + field
	}
	name, number, _ := strings.Cut(field[strings.LastIndexByte(field, '/')+1:], "-")
	number, _, _ = strings.Cut(number, "-") // a branch goes on with a title
	switch {
	case !isNumber(number), len(name) < 2, strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "", slices.Contains(standards, name):
		return ""
	case name == "PR", name == "GH":
		return "#" + number
	}
	return name + "-" + number
}

func firstElement(path string) string {
	return path[:strings.IndexAny(path+"/", "/#.")]
}

// isNumber leaves out what is too long for an issue, or starts with a zero.
func isNumber(s string) bool {
	return s != "" && len(s) < 7 && s[0] != '0' && strings.Trim(s, "0123456789") == ""
}
