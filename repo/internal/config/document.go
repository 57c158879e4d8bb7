package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/brainspike/brainspike/internal/tomlfile"
)

// document knows the line of each key of a TOML file, and collects its mistakes.
type document struct {
	name     string
	lines    tomlfile.Lines
	problems []problem
}

// decode fills the struct that into points to. Any key that it lacks is an error.
func decode(name, text string, into any) (*document, error) {
	values, lines, err := tomlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	doc := &document{name: name, lines: lines}
	doc.check("", values, reflect.TypeOf(into).Elem())
	if doc.problems != nil {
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
			d.check(tomlfile.Join(key, strconv.Itoa(i)), item, want.Elem())
		}
	case map[string]any:
		fields := map[string]reflect.Type{}
		names := []string(nil)
		for _, field := range reflect.VisibleFields(want) {
			if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
				fields[name] = field.Type
				names = append(names, name)
			}
		}
		for name, item := range value {
			if field, known := fields[name]; known {
				d.check(tomlfile.Join(key, name), item, field)
			} else {
				d.report(tomlfile.Join(key, name), "unknown key %q; %s", label(tomlfile.Join(key, name)), tomlfile.Suggest(name, names))
			}
		}
	}
}

var kinds = map[reflect.Kind]struct {
	decoded reflect.Kind
	name    string
}{
	reflect.String: {reflect.String, "one string, in quotes"},
	reflect.Bool:   {reflect.Bool, "true or false"},
	reflect.Int:    {reflect.Int64, "a whole number"},
	reflect.Slice:  {reflect.Slice, "a list: [...] for values, [[double brackets]] for tables"},
	reflect.Struct: {reflect.Map, "a table, under a header in [single brackets]"},
}

type problem struct {
	line int
	text string
}

func (d *document) report(key, format string, args ...any) {
	d.problems = append(d.problems, problem{d.lines.Of(key), fmt.Sprintf(format, args...)})
}

func (d *document) require(table, key, value string) bool {
	if strings.TrimSpace(value) == "" {
		d.report(tomlfile.Join(table, key), "[[%s]] needs a %q", label(table), key)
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

// label is a key as the user wrote it, without indexes.
func label(key string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(key, "."), func(part string) bool {
		_, err := strconv.Atoi(part)
		return err == nil
	}), ".")
}
