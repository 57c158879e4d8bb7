// Package tomlfile reads TOML so that a mistake can be named with its line.
package tomlfile

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Parse decodes the text of the named file.
func Parse(name, text string) (map[string]any, Lines, error) {
	values, _, err := decode(name, text, 1)
	if err != nil {
		return nil, nil, err
	}
	return values, index(text), nil
}

// decode reads a part of the named file that starts at firstLine. With an error it
// returns that error's line.
func decode(name, text string, firstLine int) (values map[string]any, line int, err error) {
	err = toml.Unmarshal([]byte(text), &values)
	if err == nil {
		return values, 0, nil
	}
	row := 1
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		var column int
		row, column = syntax.Position()
		lines := strings.Split(text, "\n")
		at := lines[min(row, len(lines))-1]
		message = cmp.Or(strangeCharacter(at[min(column-1, len(at)):]), message)
	}
	line = firstLine + row - 1
	return nil, line, fmt.Errorf("%s:%d: %s", name, line, message)
}

// strangeCharacter describes the first character of text unless it is ASCII. The parser
// would name only its first byte.
func strangeCharacter(text string) string {
	switch r, size := utf8.DecodeRuneInString(text); {
	case size < 2:
		return ""
	case r == '\u00a0':
		return "unexpected character U+00A0, a no-break space; type a plain space in its place"
	case unicode.IsSpace(r) || !unicode.IsGraphic(r):
		return fmt.Sprintf("unexpected character %U, which is invisible; delete it, or type a plain space in its place", r)
	case unicode.Is(unicode.Quotation_Mark, r):
		return fmt.Sprintf("unexpected character %#U; type a straight quote in its place", r)
	default:
		return fmt.Sprintf("unexpected character %#U", r)
	}
}

// Lines holds the first line of each key. A key is dotted, with an index for each
// array on its way: "nudges.0.match".
type Lines map[string]int

// Of gives a key's line or, if it is not written out, that of its nearest table.
func (l Lines) Of(key string) int {
	for l[key] == 0 && key != "" {
		key = key[:max(0, strings.LastIndex(key, "."))]
	}
	return l[key]
}

// Join adds a part to a key, which may be empty.
func Join(key, part string) string { return strings.TrimPrefix(key+"."+part, ".") }

func index(text string) Lines {
	lines := Lines{}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	line := 1
	at := 0
	note := func(key string, node *unstable.Node) {
		if offset := int(node.Raw.Offset); offset > at {
			line += strings.Count(text[at:offset], "\n")
			at = offset
		}
		if lines[key] == 0 {
			lines[key] = line
		}
	}
	var walk func(key string, node *unstable.Node) string
	walk = func(key string, node *unstable.Node) string {
		switch node.Kind {
		case unstable.Table, unstable.ArrayTable, unstable.KeyValue:
			for parts := node.Key(); parts.Next(); {
				key = Join(key, string(parts.Node().Data))
				note(key, parts.Node())
			}
			if node.Kind == unstable.KeyValue {
				walk(key, node.Value())
			}
		case unstable.Array, unstable.InlineTable:
			for i, children := 0, node.Children(); children.Next(); i++ {
				if node.Kind == unstable.Array {
					walk(Join(key, strconv.Itoa(i)), children.Node())
				} else {
					walk(key, children.Node())
				}
			}
		default:
			note(key, node)
		}
		return key
	}
	table := ""
	count := map[string]int{}
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			walk(table, node)
		case unstable.Table:
			table = walk("", node)
		default:
			array := walk("", node)
			table = Join(array, strconv.Itoa(count[array]))
			count[array]++
			lines[table] = line
		}
	}
	return lines
}

// Suggest says which of the known keys a mistyped one may stand for.
func Suggest(name string, known []string) string {
	hint := "expected one of " + strings.Join(known, ", ")
	best := 3
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < best {
			hint = fmt.Sprintf("did you mean %q?", candidate)
			best = d
		}
	}
	return hint
}
