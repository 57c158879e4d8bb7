package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

var wanted = []Hook{{"Stop", "", `ours '<a b>' && "c"`, 10}, {"PreToolUse", "Bash|Grep", "ours", 10}}

func ours(h Hook) bool { return strings.HasPrefix(h.Command, "ours") }

// edited replaces our hooks, and checks what must hold for any file.
func edited(t interface{ Fatalf(string, ...any) }, data []byte, want []Hook) []byte {
	f, err := parse(data, Format{})
	if err != nil {
		return nil
	}
	theirs := slices.DeleteFunc(f.Hooks(), ours)
	if f.Replace(ours, want) != nil {
		return nil
	}
	again, err := parse(f.Bytes(), Format{})
	if err != nil {
		t.Fatalf("%s\nbecame\n%s\n%v", data, f.Bytes(), err)
	}
	if got := slices.DeleteFunc(again.Hooks(), ours); !slices.Equal(got, theirs) || len(again.Hooks()) != len(theirs)+len(want) {
		t.Fatalf("%s\nbecame\n%s", data, f.Bytes())
	}
	if again.Replace(ours, want) != nil || again.Changed() {
		t.Fatalf("a second edit changed\n%s", f.Bytes())
	}
	return f.Bytes()
}

func TestInstallThenUninstallRestoresEveryByte(t *testing.T) {
	groups := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) group {
		return group{rapid.SampledFrom([]string{"", "Bash"}).Draw(t, "matcher"), []handler{{Type: "command", Command: "x" + rapid.String().Draw(t, "command")}}}
	}), 1, 3)
	testkit.Property(t, func(t *rapid.T) {
		settings := map[string]any{"env": rapid.MapOf(rapid.String(), rapid.Float64()).Draw(t, "env")}
		if hooks := rapid.MapOf(rapid.SampledFrom([]string{"Stop", "PreToolUse", "Other"}), groups).Draw(t, "hooks"); len(hooks) > 0 {
			settings["hooks"] = hooks
		}
		data, _ := json.MarshalIndent(settings, "", rapid.SampledFrom([]string{"  ", "\t", "    "}).Draw(t, "indent"))
		data = bytes.ReplaceAll(data, []byte("\n"), []byte(rapid.SampledFrom([]string{"\n", "\r\n", ""}).Draw(t, "newline")))
		data = append([]byte(rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "bom")), data...)
		if restored := edited(t, edited(t, data, wanted), nil); !bytes.Equal(restored, data) {
			t.Fatalf("%s\ncame back as\n%s", data, restored)
		}
	})
}

func TestAddingThenRemovingRulesRestoresEveryByte(t *testing.T) {
	allow := List{"permissions", "allow"}
	testkit.Property(t, func(t *rapid.T) {
		settings := map[string]any{"model": "x"}
		lists := rapid.MapOf(rapid.SampledFrom([]string{"allow", "deny"}), rapid.SliceOfN(rapid.StringN(0, 3, -1), 1, 3)).Draw(t, "lists")
		if len(lists) > 0 {
			settings["permissions"] = lists
		}
		data, _ := json.MarshalIndent(settings, "", rapid.SampledFrom([]string{"  ", "\t"}).Draw(t, "indent"))
		data = bytes.ReplaceAll(data, []byte("\n"), []byte(rapid.SampledFrom([]string{"\n", "\r\n", ""}).Draw(t, "newline")))
		const rule = `Bash('/a "b"/brainspike' show *)`
		f, _ := parse(data, Format{})
		if err := f.Add(allow, rule); err != nil {
			t.Fatal(err)
		}
		f, err := parse(f.Bytes(), Format{})
		if err != nil || !slices.Equal(f.Strings(allow), append(lists["allow"], rule)) {
			t.Fatalf("%s: %v", data, err)
		}
		f.Remove(allow, []string{rule})
		if !bytes.Equal(f.Bytes(), data) {
			t.Fatalf("%s\ncame back as\n%s", data, f.Bytes())
		}
	})
}

func TestUninstallKeepsEveryComment(t *testing.T) {
	edit := func(t interface{ Fatal(...any) }, text string, want []Hook) string {
		f, err := parse([]byte(text), Format{Comments: true})
		if err != nil || f.Replace(ours, want) != nil {
			t.Fatal(text, err)
		}
		return string(f.Bytes())
	}
	for _, text := range []string{"{\n  \"hooks\": {\n    // off\n  }\n}", "{\n  // none\n}", `{"hooks": {"Stop": [ /* later */ ]}}`} {
		if got := edit(t, edit(t, text, wanted), nil); got != text {
			t.Errorf("%s\ncame back as\n%s", text, got)
		}
	}
	installed := strings.Split(edit(t, `{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}`, wanted), "\n")
	testkit.Property(t, func(t *rapid.T) {
		lines := slices.Clone(installed)
		commented := rapid.SliceOf(rapid.IntRange(0, len(lines)-1)).Draw(t, "lines")
		for _, i := range commented {
			lines[i] += " // mine"
		}
		got := edit(t, edit(t, strings.Join(lines, "\n")+"\n", nil), nil)
		if strings.Count(got, "// mine") != len(commented) || strings.Contains(got, "ours") {
			t.Fatal(got)
		}
	})
}

func TestErrorsNameThePlace(t *testing.T) {
	for input, want := range map[string]string{
		"{\n  // note\n}":       "2:3: not valid JSON",
		"{\"a\": 1":             "1:7: not valid JSON",
		"\n[]":                  "2:1: the settings must be a JSON object",
		"{\n \"hooks\": [1]\n}": `2:11: "hooks" must be an object`,
	} {
		if _, err := parse([]byte(input), Format{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
}

func TestCommentsDoNotAllowATrailingComma(t *testing.T) {
	for input, valid := range map[string]bool{"{\"a\": [1 /* , */ ] // ,\n}": true, `{"a": [1,]}`: false, "{\"a\": 1, // b\n}": false} {
		if _, err := parse([]byte(input), Format{Comments: true}); (err == nil) != valid {
			t.Errorf("%q: %v", input, err)
		}
	}
}

func FuzzReplace(f *testing.F) {
	for _, seed := range []string{
		"", `{"hooks":null}`, `{"hooks":{"Stop":null,"Stop":[1,{"hooks":[{"command":"x"} ,{"command":"ours","timeout":"9"}]}]}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) { edited(t, edited(t, data, wanted), nil) })
}
