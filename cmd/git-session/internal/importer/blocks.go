package importer

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

type blockKind int

const (
	headingBlock blockKind = iota
	textBlock
	itemBlock
	codeBlock
	ruleBlock
)

// A block is a piece of Markdown with its text as typed.
type block struct {
	kind     blockKind
	level    int // of a heading
	lines    []string
	language string  // of code
	children []block // of a list item
	isPast   bool    // it is of an earlier day of a log
}

// parseBlocks finds the block structure only, since inline markup stays as typed.
// Tables are found in paragraphs: goldmark's extension package would add a
// millisecond to the start of every command.
func parseBlocks(source string) []block {
	p := parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
	data := []byte(source)
	return childBlocks(p.Parse(text.NewReader(data)), data)
}

func childBlocks(parent ast.Node, source []byte) []block {
	var blocks []block
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Heading:
			blocks = append(blocks, block{kind: headingBlock, level: n.Level, lines: linesOf(n, source)})
		case *ast.List, *ast.Blockquote:
			blocks = append(blocks, childBlocks(n, source)...)
		case *ast.ListItem:
			item := block{kind: itemBlock, children: childBlocks(n, source)}
			if len(item.children) > 0 && item.children[0].kind <= textBlock {
				item.lines = item.children[0].lines
				item.children = item.children[1:]
			}
			blocks = append(blocks, item)
		case *ast.FencedCodeBlock:
			code := block{kind: codeBlock, lines: linesOf(n, source)}
			if n.Info != nil {
				code.language = string(n.Info.Segment.Value(source))
			}
			blocks = append(blocks, code)
		case *ast.CodeBlock:
			blocks = append(blocks, block{kind: codeBlock, lines: linesOf(n, source)})
		case *ast.ThematicBreak:
			blocks = append(blocks, block{kind: ruleBlock})
		default:
			blocks = append(blocks, block{kind: textBlock, lines: linesOf(n, source)})
		}
	}
	return blocks
}

func linesOf(node ast.Node, source []byte) []string {
	lines := make([]string, node.Lines().Len())
	for i := range lines {
		segment := node.Lines().At(i)
		lines[i] = strings.TrimRight(string(segment.Value(source)), " \n")
	}
	return lines
}

// unwrap joins lines that were wrapped. Japanese and Chinese need no space.
func unwrap(lines []string) string {
	var joined strings.Builder
	isWide := func(r rune) bool { return r >= 0x3000 && r < 0xa000 || r >= 0xff00 && r < 0xfff0 }
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if i > 0 {
			last, _ := utf8.DecodeLastRuneInString(lines[i-1])
			if first, _ := utf8.DecodeRuneInString(line); !isWide(last) || !isWide(first) {
				joined.WriteByte(' ')
			}
		}
		joined.WriteString(line)
	}
	return joined.String()
}

// String gives the block back as Markdown.
func (b block) String() string {
	switch b.kind {
	case codeBlock:
		return "```" + b.language + "\n" + strings.Join(b.lines, "\n") + "\n```"
	case itemBlock:
		return "- " + strings.ReplaceAll(b.body(), "\n", "\n  ")
	}
	return strings.Join(b.lines, "\n")
}

// body is a list item's text with all that is nested in it.
func (b block) body() string {
	parts := []string{unwrap(b.lines)}
	for _, child := range b.children {
		parts = append(parts, child.String())
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
