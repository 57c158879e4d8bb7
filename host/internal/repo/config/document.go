package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// document knows the line of each key of a TOML file, and collects its mistakes.
// A key is dotted, with an index for each array on its way: "nudges.0.match".
type document struct {
	name     string
	lines    map[string]int
	problems []problem
}

// decode fills the struct that into points to. Any key that it lacks is an error.
func decode(name, text string, into any) (*document, error) {
	doc := &document{name: name, lines: map[string]int{}}
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return nil, fmt.Errorf("%s:%d: %s", name, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	doc.index(text)
	if doc.check("", values, reflect.TypeOf(into).Elem()); doc.problems != nil {
		return nil, doc.err()
	}
	return doc, toml.Unmarshal([]byte(text), into)
}

// check compares a value with the type that will hold it. The decoder would stop
// at the first mistake, and describe it by Go's names.
func (d *document) check(key string, value any, want reflect.Type) {
	if reflect.TypeOf(value).Kind() != kinds[want.Kind()].decoded {
		d.report(key, "%s must be %s", label(key), kinds[want.Kind()].name)
		return
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			d.check(join(key, strconv.Itoa(i)), item, want.Elem())
		}
	case map[string]any:
		fields, names := map[string]reflect.Type{}, []string(nil)
		for field := range want.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
				fields[name], names = field.Type, append(names, name)
			}
		}
		for name, item := range value {
			if field, known := fields[name]; known {
				d.check(join(key, name), item, field)
			} else {
				d.report(join(key, name), "unknown key %q; %s", label(join(key, name)), suggest(name, names))
			}
		}
	}
}

var kinds = map[reflect.Kind]struct {
	decoded reflect.Kind
	name    string
}{
	reflect.String: {reflect.String, "one string, in quotes"},
	reflect.Int:    {reflect.Int64, "a whole number"},
	reflect.Slice:  {reflect.Slice, "a list: [...] for values, [[double brackets]] for tables"},
	reflect.Struct: {reflect.Map, "a table, under a header in [single brackets]"},
}

func (d *document) index(text string) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	line, at := 1, 0
	note := func(key string, node *unstable.Node) {
		if offset := int(node.Raw.Offset); offset > at {
			line, at = line+strings.Count(text[at:offset], "\n"), offset
		}
		if d.lines[key] == 0 {
			d.lines[key] = line
		}
	}
	var walk func(key string, node *unstable.Node) string
	walk = func(key string, node *unstable.Node) string {
		switch node.Kind {
		case unstable.Table, unstable.ArrayTable, unstable.KeyValue:
			for parts := node.Key(); parts.Next(); {
				key = join(key, string(parts.Node().Data))
				note(key, parts.Node())
			}
			if node.Kind == unstable.KeyValue {
				walk(key, node.Value())
			}
		case unstable.Array, unstable.InlineTable:
			for i, children := 0, node.Children(); children.Next(); i++ {
				if node.Kind == unstable.Array {
					walk(join(key, strconv.Itoa(i)), children.Node())
				} else {
					walk(key, children.Node())
				}
			}
		default:
			note(key, node)
		}
		return key
	}
	table, count := "", map[string]int{}
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			walk(table, node)
		case unstable.Table:
			table = walk("", node)
		default:
			array := walk("", node)
			table = join(array, strconv.Itoa(count[array]))
			count[array]++
			d.lines[table] = line
		}
	}
}

type problem struct {
	line int
	text string
}

func (d *document) report(key, format string, args ...any) {
	for d.lines[key] == 0 && key != "" {
		key = key[:max(0, strings.LastIndex(key, "."))]
	}
	d.problems = append(d.problems, problem{d.lines[key], fmt.Sprintf(format, args...)})
}

func (d *document) require(table, key, value string) bool {
	if strings.TrimSpace(value) == "" {
		d.report(join(table, key), "[[%s]] needs a %q", label(table), key)
		return false
	}
	return true
}

func (d *document) compile(key, source string) Regex {
	re, err := compile(source)
	if err != nil {
		d.report(key, "%s is a bad regex: %v", label(key), err)
	}
	return re
}

func (d *document) err() error {
	slices.SortStableFunc(d.problems, func(a, b problem) int { return a.line - b.line })
	var errs []error
	for _, p := range d.problems {
		errs = append(errs, fmt.Errorf("%s:%d: %s", d.name, p.line, p.text))
	}
	return errors.Join(errs...)
}

func suggest(name string, known []string) string {
	hint, best := "expected one of "+strings.Join(known, ", "), 3
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < best {
			hint, best = fmt.Sprintf("did you mean %q?", candidate), d
		}
	}
	return hint
}

func join(key, part string) string { return strings.TrimPrefix(key+"."+part, ".") }

// label is a key as the user wrote it, without indexes.
func label(key string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(key, "."), func(part string) bool {
		_, err := strconv.Atoi(part)
		return err == nil
	}), ".")
}
