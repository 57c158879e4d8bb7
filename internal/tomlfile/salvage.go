package tomlfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxMistakes bounds the work on a file that is not TOML at all.
const maxMistakes = 20

// Salvaged is what can be read of a file that may have syntax errors.
type Salvaged struct {
	// Values and Lines hold the statements that are whole.
	Values map[string]any
	Lines  Lines
	// Lost holds the others, in the file's order.
	Lost []Lost
}

// Lost is a broken statement, or one in a table whose header is broken.
type Lost struct {
	// Err names the mistake. It is nil for a statement that only shares its header's fate.
	Err error
	// Table is the key of the table that it stands in. It is nil if that header is broken.
	Table []string
	// Words is a guess at the rest of its key: the words before its "=", after those of a
	// broken header. A comment has none.
	Words []string
	// IsHeader is true if the statement is that broken header.
	IsHeader bool
}

// statement is a header, a key with its value, a comment or an empty line.
type statement struct {
	text string
	// line is the number of its first line.
	line int
	err  error
}

// Salvage is Parse for a file whose whole statements should count even if others are
// broken. It fails only if there are too many of those.
func Salvage(name, text string) (Salvaged, error) {
	values, lines, firstErr := Parse(name, text)
	if firstErr == nil {
		return Salvaged{Values: values, Lines: lines}, nil
	}
	statements, ok := split(name, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	// What is left are the mistakes that only show in company, such as a key that is set twice.
	for tries := 0; ok && tries < maxMistakes; tries++ {
		whole, lost := sortOut(statements)
		values, line, err := decode(name, whole, 1)
		if err == nil {
			return Salvaged{Values: values, Lines: index(whole), Lost: lost}, nil
		}
		at, exact := slices.BinarySearchFunc(statements, line, func(s statement, line int) int { return s.line - line })
		if !exact {
			at--
		}
		statements[at].err = err
	}
	return Salvaged{}, firstErr
}

// split reads each statement by itself. It gives up on a text that is not TOML at all.
func split(name, text string) (statements []statement, ok bool) {
	if strings.Contains(text, "\x00") {
		return nil, false
	}
	mistakes := 0
	for line, rest := 1, []byte(text); len(rest) > 0 && mistakes <= maxMistakes; {
		s := statement{text: firstStatement(rest), line: line}
		if _, _, err := decode(name, s.text, line); err != nil {
			// The whole of a broken value that spans lines tells better where its mistake is.
			s.text += continuation(s.text, rest[len(s.text):])
			_, _, s.err = decode(name, s.text, line)
			mistakes++
			if at := gluedHeader.FindStringSubmatchIndex(s.text); at != nil {
				s.text = s.text[:at[2]]
			}
		}
		statements = append(statements, s)
		line += strings.Count(s.text, "\n")
		rest = rest[len(s.text):]
	}
	return statements, mistakes <= maxMistakes
}

// firstStatement is the first line, and those to which a whole value goes on.
func firstStatement(text []byte) string {
	end := 0
	if startsKey.Match(text) {
		var parser unstable.Parser
		parser.Reset(text)
		if parser.NextExpression() {
			raw := parser.Expression().Raw
			end = int(raw.Offset + raw.Length)
		}
	}
	if i := slices.Index(text[end:], '\n'); i >= 0 {
		return string(text[:end+i+1])
	}
	return string(text)
}

var (
	startsKey    = regexp.MustCompile(`^[ \t]*["'\w-]`)
	startsHeader = regexp.MustCompile(`^\W*\[`)
	// gluedHeader matches a header right after a value, where a line break is missing.
	gluedHeader = regexp.MustCompile(`=[^#]*[^#=,\[\s][ \t]*(\[[a-zA-Z][^\[\]\n]*\])[ \t]*(?:#.*)?\n?$`)
	// bareHeader matches a dotted name, or any name before a closing bracket.
	bareHeader = regexp.MustCompile(`^\s*[^\s=:\[]*\.[^\s=:\[]*:?\s*$|^[^=:\[]*\]\s*$`)
	// listLines matches lines that hold items of a list, its end, a comment or nothing.
	listLines = regexp.MustCompile(`^(?:[ \t]*(?:["'“‘\d\]{][^=\n]*|#.*)?(?:\n|$))*`)
	word      = regexp.MustCompile(`[\w-]+`)
)

// continuation gives the further lines of a list that a broken statement opens.
func continuation(broken string, rest []byte) string {
	if isHeader(broken) || strings.Count(broken, "[") <= strings.Count(broken, "]") {
		return ""
	}
	return string(listLines.Find(rest))
}

// isHeader is true of a table's header, also of one that has lost a bracket or both.
func isHeader(text string) bool {
	text, _, _ = strings.Cut(text, "#")
	return startsHeader.MatchString(text) || bareHeader.MatchString(text)
}

// sortOut returns the text with empty lines in place of what is lost.
func sortOut(statements []statement) (whole string, lost []Lost) {
	var kept strings.Builder
	var table, brokenHeader []string
	inBrokenTable := false
	for _, s := range statements {
		key, _, _ := strings.Cut(s.text, "#")
		header := (s.err != nil || strings.HasPrefix(strings.TrimSpace(key), "[")) && isHeader(s.text)
		if !header {
			key, _, _ = strings.Cut(strings.TrimLeft(key, "= \t"), "=")
		}
		words := word.FindAllString(key, -1)
		switch {
		case header && s.err == nil:
			table, brokenHeader, inBrokenTable = headerKey(s.text), nil, false
		case header:
			table, brokenHeader, inBrokenTable = nil, words, true
		case words != nil:
			words = slices.Concat(brokenHeader, words)
		}
		if s.err == nil && !inBrokenTable {
			kept.WriteString(s.text)
			continue
		}
		kept.WriteString(strings.Repeat("\n", strings.Count(s.text, "\n")))
		if s.err != nil || words != nil {
			lost = append(lost, Lost{Err: s.err, Table: table, Words: words, IsHeader: header})
		}
	}
	return kept.String(), lost
}

func headerKey(header string) (key []string) {
	var parser unstable.Parser
	parser.Reset([]byte(header))
	for parser.NextExpression() {
		for parts := parser.Expression().Key(); parts.Next(); {
			key = append(key, string(parts.Node().Data))
		}
	}
	return key
}
