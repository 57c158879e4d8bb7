package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2/unstable"
)

// table reads the values of one TOML table and reports mistakes by line. A
// probe's keys are not known until it runs, so struct decoding cannot do this.
type table struct {
	config *Config
	path   []string
	values map[string]any
}

func get[T any](t table, key, want string) (T, bool) {
	raw, set := t.values[key]
	value, ok := raw.(T)
	if set && !ok {
		t.mistyped(key, want)
	}
	return value, ok
}

func (t table) sub(key string) table {
	values, _ := get[map[string]any](t, key, "a table")
	return table{t.config, append(slices.Clone(t.path), key), values}
}

// duration takes "1.5s" or a number of seconds.
func (t table) duration(key string) (time.Duration, bool) {
	raw, set := t.values[key]
	if !set {
		return 0, false
	}
	spelled, isText := raw.(string)
	if !isText {
		spelled = fmt.Sprint(raw, "s")
	}
	d, err := time.ParseDuration(strings.ReplaceAll(strings.ToLower(spelled), " ", ""))
	if err != nil || d <= 0 {
		t.mistyped(key, `a time above zero, such as "500ms" or "2s"`)
		return 0, false
	}
	return d, true
}

func (t table) only(known ...string) {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		if !slices.Contains(known, key) {
			t.unknown("key", key, known)
		}
	}
}

func (t table) unknown(what, key string, known []string) {
	hint, best := "expected one of "+strings.Join(known, ", "), 3
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(key), candidate); d < best {
			hint, best = fmt.Sprintf("did you mean %q?", candidate), d
		}
	}
	t.report(key, fmt.Sprintf("unknown %s %q%s; %s", what, key, t.where(), hint))
}

func (t table) mistyped(key, want string) {
	t.report(key, fmt.Sprintf("%q%s must be %s", key, t.where(), want))
}

func (t table) where() string {
	if len(t.path) == 0 {
		return ""
	}
	return " in [" + strings.Join(t.path, ".") + "]"
}

func (t table) report(key, message string) {
	line := lineOf(t.config.source, append(slices.Clone(t.path), key))
	t.config.Problems = append(t.config.Problems, fmt.Errorf("%s:%d: %s", Path(), line, message))
}

// lineOf finds the first line that spells out the most of a key's path.
func lineOf(source []byte, want []string) (line int) {
	var parser unstable.Parser
	parser.Reset(source)
	var header []string
	for best := 0; parser.NextExpression(); {
		node := parser.Expression()
		var full []string
		if node.Kind == unstable.KeyValue {
			full = slices.Clone(header)
		}
		at := 0
		for keys := node.Key(); keys.Next(); at = int(keys.Node().Raw.Offset) {
			full = append(full, string(keys.Node().Data))
		}
		if node.Kind != unstable.KeyValue {
			header = full
		}
		if n := min(len(full), len(want)); n > best && slices.Equal(full[:n], want[:n]) {
			best, line = n, 1+strings.Count(string(source[:at]), "\n")
		}
	}
	return line
}
