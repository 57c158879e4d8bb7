package tomlfile

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestAPastedCharacterIsNamed(t *testing.T) {
	const noBreak = "U+00A0, a no-break space"
	for text, want := range map[string]string{
		"a =\u00a01": noBreak, "a\u00a0= 1": noBreak, "\u00a0a = 1": noBreak, "a = 'é'\u00a0": noBreak, "[a]\u00a0": noBreak, "a = [1,\u00a02]": noBreak,
		"a = 1\u00a0": noBreak, "a = true\u00a0# b": noBreak,
		"a = “b”": "U+201C '“'; type a straight quote", "a\u200b = 1": "U+200B, which is invisible", "a ＝ 1": "U+FF1D '＝'",
	} {
		if _, _, err := Parse("f", "z = 1\n"+text); err == nil || !strings.HasPrefix(err.Error(), "f:2: unexpected character "+want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestSalvageKeepsTheFirstLineAndNamesAMistake(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b.c", "[", "]", "=", " ", "\n", "\n", "1", "'", `"""`, "#", "{", ",", "é", "[t]\n", "a = 1\n"})
	testkit.Property(t, func(t *rapid.T) {
		text := "first = 1\n" + strings.Join(rapid.SliceOfN(piece, 0, maxMistakes-1).Draw(t, "pieces"), "")
		_, _, broken := Parse("f", text)
		file, err := Salvage("f", text)
		if err != nil || file.Values["first"] != int64(1) || (broken != nil) != (len(file.Lost) > 0 && file.Lost[0].Err != nil) {
			t.Fatalf("%q gave %+v, %v", text, file, err)
		}
	})
}
