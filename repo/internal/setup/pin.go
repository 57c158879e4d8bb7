package setup

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/brainspike/brainspike/internal/debuglog"
)

// Pin is the git repository from which CI builds brainspike. It is kept in the CI file.
type Pin struct{ From, Rev string }

// pinForm takes an @ for the start of a revision only once the path has begun,
// which tells git@host:x@v1 from git@host:x.
var pinForm = regexp.MustCompile(`^((?:[\w+]+://[^/]*/|[^/:]*[:/])?[^@]*)(?:@(.*))?$`)

// ParsePin reads URL[@REV].
func ParsePin(spelled string) (Pin, error) {
	m := pinForm.FindStringSubmatch(spelled)
	// Both CI hosts expand $ in a variable's value.
	if m == nil || m[1] == "" || strings.HasPrefix(m[1], "-") || strings.HasPrefix(m[2], "-") || strings.HasSuffix(spelled, "@") ||
		strings.ContainsFunc(spelled, func(r rune) bool { return r == '$' || !unicode.IsPrint(r) }) {
		return Pin{}, fmt.Errorf("--from %q: want a git URL or path, then optionally @ and a tag, branch or commit", spelled)
	}
	if u, err := url.Parse(m[1]); err == nil {
		if _, set := u.User.Password(); set {
			return Pin{}, errors.New("--from holds a password, which would be committed; give CI its access in the host's settings")
		}
	}
	pin := Pin{m[1], m[2]}
	if strings.Contains(pin.From, ":") {
		return pin, nil
	}
	var err error
	pin.From, err = filepath.Abs(pin.From)
	return pin, err
}

func pinVariable(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^([ \t]+BRAINSPIKE_` + name + `:)(.*)$`)
}

// PinIn returns the pin in a CI file's text. It reads single lines, so that the pin
// outlasts a mistake elsewhere in the file.
func PinIn(text string) Pin {
	value := func(name string) (plain string) {
		if m := pinVariable(name).FindStringSubmatch(text); m != nil {
			debuglog.Dropped("read the CI pin", yaml.Unmarshal([]byte(m[2]), &plain))
		}
		return plain
	}
	return Pin{value("FROM"), value("REV")}
}

// withPin changes the pin in a CI file's text, and nothing else.
func withPin(text string, pin Pin) string {
	// ParsePin lets no $ through, so the values are safe in a replacement.
	text = pinVariable("FROM").ReplaceAllString(text, "$1 "+strconv.Quote(pin.From))
	return pinVariable("REV").ReplaceAllString(text, "$1 "+strconv.Quote(pin.Rev))
}
