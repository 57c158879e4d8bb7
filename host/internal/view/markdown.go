package view

import (
	"bytes"
	"html/template"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// A text beyond these limits is shown as it is, since some marks take the parser time in
// the square of their number.
const (
	maxMarkdown       = 256 << 10
	maxParagraphMarks = 2000
	// maxCells is for a table, whose every row is filled up to the width of its first.
	maxCells = 200_000
)

// converters holds one for files and one for chat, where every line break is meant. They have
// no parser for HTML, which therefore stays text, and none for a link's definition, which
// would hide its line.
var converters = sync.OnceValue(func() map[bool]goldmark.Markdown {
	build := func(options ...renderer.Option) goldmark.Markdown {
		return goldmark.New(
			goldmark.WithParser(parser.NewParser(
				parser.WithBlockParsers(
					util.Prioritized(parser.NewThematicBreakParser(), 200),
					util.Prioritized(parser.NewListParser(), 300),
					util.Prioritized(parser.NewListItemParser(), 400),
					util.Prioritized(parser.NewCodeBlockParser(), 500),
					util.Prioritized(parser.NewATXHeadingParser(), 600),
					util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
					util.Prioritized(parser.NewBlockquoteParser(), 800),
					util.Prioritized(parser.NewParagraphParser(), 1000)),
				parser.WithInlineParsers(
					util.Prioritized(parser.NewCodeSpanParser(), 100),
					util.Prioritized(parser.NewLinkParser(), 200),
					util.Prioritized(parser.NewAutoLinkParser(), 300),
					util.Prioritized(parser.NewEmphasisParser(), 500)))),
			goldmark.WithExtensions(extension.Linkify, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
			goldmark.WithRendererOptions(append(options, renderer.WithNodeRenderers(util.Prioritized(linkRenderer{}, 100)))...))
	}
	return map[bool]goldmark.Markdown{false: build(), true: build(html.WithHardWraps())}
})

// markdown renders untrusted text.
func markdown(source string, keepBreaks bool) template.HTML {
	source = visible(source)
	var out bytes.Buffer
	if isTooDense(source) || converters()[keepBreaks].Convert([]byte(source), &out) != nil {
		return template.HTML(`<pre class="wrapped">` + template.HTMLEscapeString(source) + "</pre>")
	}
	return template.HTML(out.String())
}

func isTooDense(source string) bool {
	var marks, columns, cells int
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" {
			marks, columns = 0, 0
		}
		for _, mark := range []string{"[", ">", "<", "*", "_", "`", "- ", "+ ", ". ", ") "} {
			marks += strings.Count(line, mark)
		}
		columns = max(columns, strings.Count(line, "|"))
		cells += columns
		if marks > maxParagraphMarks || cells > maxCells {
			return true
		}
	}
	return len(source) > maxMarkdown
}

// visible removes the characters that would hide or reorder what a person reads.
func visible(s string) string { return words.Visible(strings.ReplaceAll(s, "\r\n", "\n")) }

// withoutMarkup gives the words of a short Markdown text.
func withoutMarkup(s string) string {
	source := []byte(s)
	var out strings.Builder
	_ = ast.Walk(converters()[false].Parser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Text:
			out.Write(n.Value(source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.AutoLink:
			out.Write(n.Label(source))
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			out.WriteString(" " + string(n.Lines().Value(source)))
		default:
			if n.Type() == ast.TypeBlock {
				out.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return out.String()
}

func isWebAddress(s string) bool {
	u, err := url.Parse(s)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// linkRenderer loads no image, and makes only web addresses live.
type linkRenderer struct{}

func (linkRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindLink, ast.KindImage, ast.KindAutoLink} {
		r.Register(kind, renderLink)
	}
}

func renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var target, label string
	switch n := node.(type) {
	case *ast.Link:
		target = string(n.Destination)
	case *ast.Image:
		target, label = string(n.Destination), "Image: "
	case *ast.AutoLink:
		target, label = string(n.URL(source)), string(n.Label(source))
	}
	start, end := `<span class="inert" title="`+template.HTMLEscapeString(target)+`">`, "</span>"
	if isWebAddress(target) && node.Kind() != ast.KindImage {
		start, end = `<a rel="noreferrer" href="`+template.HTMLEscapeString(target)+`">`, "</a>"
	}
	written := end
	if entering {
		written = start + template.HTMLEscapeString(label)
	}
	_, err := w.WriteString(written)
	return ast.WalkContinue, err
}
