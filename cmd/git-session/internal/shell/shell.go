// Package shell reads an agent's command line: what it does to files, and what of it may
// be kept. It is pure, and runs nothing.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxNesting bounds scripts inside scripts, as in: bash -c "sh -c '...'".
const maxNesting = 4

// A Script is a command line. One that is not POSIX shell has no calls.
type Script struct {
	source     string
	calls      []call
	redirects  []*syntax.Redirect
	parameters []string
	depth      int
	// hidesFailure says that a command may fail without the whole line doing so.
	hidesFailure bool
}

// A call is one simple command, with its words as far as they are literal.
type call struct {
	*syntax.CallExpr
	words []string
}

// Parse reads a command line.
func Parse(source string) Script { return parse(source, 0) }

func parse(source string, depth int) Script {
	s := Script{source: source, depth: depth}
	if source == "" || depth > maxNesting {
		return s
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return s
	}
	s.hidesFailure = len(file.Stmts) != 1 || !passesOnFailure(file.Stmts[0])
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Redirect:
			s.redirects = append(s.redirects, node)
		case *syntax.ParamExp:
			if node.Param != nil {
				s.parameters = append(s.parameters, node.Param.Value)
			}
		case *syntax.CallExpr:
			s.calls = append(s.calls, newCall(node))
		case *syntax.DeclClause: // export, local and the like
			s.calls = append(s.calls, call{CallExpr: &syntax.CallExpr{Assigns: node.Args}})
		}
	}
	return s
}

func newCall(expr *syntax.CallExpr) call {
	c := call{CallExpr: expr}
	for _, word := range expr.Args {
		c.words = append(c.words, literal(word.Parts))
	}
	return c
}

// expansion stands for what the shell would expand.
const expansion = "$…"

// literal takes the quotes off a word.
func literal(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(part.Value)
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(literal(part.Parts))
		default:
			word.WriteString(expansion)
		}
	}
	return word.String()
}

// program returns the name of what a call runs, and its arguments. It looks through
// wrappers, and gives a git command as "git commit".
func (c call) program() (name string, arguments []string) {
	isWrapping := func(word string) bool {
		return slices.Contains([]string{"sudo", "env", "time", "command", "xargs", "npx"}, word) || strings.HasPrefix(word, "-") || strings.Contains(word, "=")
	}
	first := slices.IndexFunc(c.words, func(word string) bool { return !isWrapping(word) })
	if first < 0 {
		return "", nil
	}
	name = path.Base(c.words[first])
	arguments = c.words[first+1:]
	for i := 0; name == "git" && i < len(arguments); i++ {
		if arguments[i] == "-C" || arguments[i] == "-c" {
			i++
		} else if !strings.HasPrefix(arguments[i], "-") {
			return "git " + arguments[i], arguments[i+1:]
		}
	}
	return name, arguments
}

// inner returns the place of the word that a call runs as a script of its own, or -1.
func (c call) inner() int {
	name, _ := c.program()
	if !slices.Contains([]string{"sh", "bash", "zsh", "dash"}, name) {
		return -1
	}
	flag := slices.IndexFunc(c.words, func(word string) bool { return word == "-c" || word == "-lc" || word == "-ec" })
	if flag < 0 || flag == len(c.words)-1 {
		return -1
	}
	return flag + 1
}

// has reports whether the script, or one inside it, passes a test.
func (s Script) has(test func(Script) bool) bool {
	return test(s) || slices.ContainsFunc(s.calls, func(c call) bool {
		return c.inner() >= 0 && parse(c.words[c.inner()], s.depth+1).has(test)
	})
}
