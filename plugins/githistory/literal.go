package githistory

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// literal has git search the messages, since the index keeps no text.
func (r repository) literal(ctx context.Context, q sdk.Query) (res sdk.Result, err error) {
	hashes, err := r.list(ctx, "--encoding=UTF-8", "--extended-regexp", "--grep="+spellings(q.Text), "--ignore-missing", "HEAD")
	if err != nil || q.Text == "" {
		return res, err
	}
	for batch := range slices.Chunk(hashes, batchSize) {
		commits, err := r.read(ctx, batch)
		if err != nil {
			return res, err
		}
		for _, c := range commits {
			if c.isHistory() && words.ContainsLiteral(c.subject+"\n"+c.body, q.Text) {
				crumb := sdk.Crumb{Key: c.key(), Title: redact.Mask(c.title())}
				finish(index.Hit{Time: c.time}, &crumb)
				res.Crumbs = append(res.Crumbs, crumb)
			}
		}
		if len(res.Crumbs) >= q.Limit {
			break
		}
	}
	return res, nil
}

// spellings gives a pattern for the start of a text's longest line, in any letter case
// and with accents composed or not. Git's own --regexp-ignore-case depends on the locale.
func spellings(text string) string {
	const maxLetters = 40
	var longest []rune
	for line := range strings.FieldsFuncSeq(norm.NFC.String(text), unicode.IsControl) {
		if letters := []rune(strings.TrimSpace(line)); len(letters) > len(longest) {
			longest = letters
		}
	}
	var pattern strings.Builder
	for _, letter := range longest[:min(len(longest), maxLetters)] {
		var forms []string
		for r := unicode.SimpleFold(letter); ; r = unicode.SimpleFold(r) {
			forms = append(forms, regexp.QuoteMeta(string(r)), regexp.QuoteMeta(norm.NFD.String(string(r))))
			if r == letter {
				break
			}
		}
		pattern.WriteString("(" + strings.Join(slices.Compact(forms), "|") + ")")
	}
	return pattern.String()
}
