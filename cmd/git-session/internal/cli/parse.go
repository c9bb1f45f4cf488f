package cli

import (
	"cmp"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// An invocation is the arguments, with the command's name found among them.
type invocation struct {
	name string // empty if there is none
	args []string
}

func splitArgs(args []string) invocation {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch arg := args[i]; {
		case arg == "-C" || arg == "--directory" || arg == "--task" || arg == "--budget":
			i++
		case !strings.HasPrefix(arg, "-"):
			return invocation{arg, slices.Concat([]string{arg}, args[:i], args[i+1:])}
		}
	}
	return invocation{args: args}
}

// ours returns the arguments before "--".
func (in invocation) ours() []string {
	if end := slices.Index(in.args, "--"); end >= 0 {
		return in.args[:end]
	}
	return in.args
}

func (in invocation) has(flags ...string) bool {
	return slices.ContainsFunc(in.ours(), func(arg string) bool { return slices.Contains(flags, arg) })
}

// wantsJSON is asked before parsing, so that a usage error is JSON too.
func (in invocation) wantsJSON() bool { return in.has("--json") }

// parse returns the function to run, or nil if help was printed.
func (a *app) parse(in invocation) (run func(*app) error, err error) {
	switch {
	case in.name == "" && in.has("-h", "--help"):
		return nil, a.out.text(overview())
	case in.name == "" && in.has("--version"):
		return func(a *app) error { return version(a, struct{}{}) }, nil
	case in.name == "":
		in = invocation{"status", append([]string{"status"}, in.args...)}
	}
	c, found := findCommand(in.name)
	if !found {
		return nil, unknownCommand(in.name)
	}
	if c.runs { // kong cannot tell "verify -- go test" from "verify go test"
		if end := len(in.ours()); end < len(in.args) {
			a.command = in.args[end+1:]
			in.args = in.args[:end]
		}
	}
	if i := slices.IndexFunc(in.args, func(arg string) bool { return !utf8.ValidString(arg) }); i >= 0 { // kong would replace the bytes
		return nil, fault.Usage("encoding", "argument %d is not UTF-8", i).Hint("set your terminal to UTF-8, or convert the text with iconv")
	}
	if c.runs && a.command != nil && len(a.command) == 0 && c.group != "" {
		return nil, fault.Usage("usage", "no command follows --").Hint("git session %s", c.example)
	}

	parser, run, err := a.newParser(c)
	if err != nil {
		return nil, err
	}
	parsed, err := kong.Trace(parser, in.args)
	if err == nil && slices.ContainsFunc(parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "help" }) {
		return nil, a.out.text(c.usage(parser.Model))
	}
	if err == nil {
		err = finishParsing(parsed)
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return nil, known
	} else if err != nil {
		return nil, usageError(c, err)
	}
	if a.Dir != "" {
		if info, err := os.Stat(a.Dir); err != nil || !info.IsDir() {
			return nil, fault.Usage("bad-path", "%s is not a directory", a.Dir).Hint("give -C the path of a work tree")
		}
	}
	return run, nil
}

func finishParsing(parsed *kong.Context) error {
	if parsed.Error != nil {
		return parsed.Error
	}
	if err := errors.Join(parsed.Reset(), parsed.Resolve()); err != nil {
		return err
	}
	if _, err := parsed.Apply(); err != nil {
		return err
	}
	return parsed.Validate()
}

// newParser builds the model of one command alone: all of them would cost more
// than most commands take.
func (a *app) newParser(c command) (*kong.Kong, func(*app) error, error) {
	flags, run := c.bind()
	stdin := &stdinText{app: a}
	parser, err := kong.New(&a.globals, kong.Name("git session"),
		kong.DynamicCommand(c.name, c.help, "", flags),
		kong.TypeMapper(reflect.TypeFor[workspace.Text](), kong.MapperFunc(stdin.decode)),
		kong.TypeMapper(reflect.TypeFor[workspace.List[workspace.Text]](), listOf(stdin.decode)),
		kong.TypeMapper(reflect.TypeFor[workspace.List[workspace.Path]](), listOf(decodeString)),
		kong.TypeMapper(reflect.TypeFor[workspace.List[string]](), listOf(decodeString)))
	return parser, run, err
}

func decodeString(ctx *kong.DecodeContext, target reflect.Value) error {
	// A text such as "- fixed the parser" is no flag, whatever it begins with.
	if next, ok := ctx.Scan.Peek().Value.(string); ok && ctx.Value.Flag != nil && strings.HasPrefix(next, "- ") {
		target.SetString(ctx.Scan.Pop().String())
		return nil
	}
	token, err := ctx.Scan.PopValue("text")
	target.SetString(token.String())
	return err
}

// listOf appends one value for a flag, and all that follow for an argument. It
// never splits at commas.
func listOf(decode kong.MapperFunc) kong.MapperFunc {
	return func(ctx *kong.DecodeContext, target reflect.Value) error {
		for more := true; more; more = ctx.Value.Flag == nil && ctx.Scan.Peek().IsValue() {
			value := reflect.New(target.Type().Elem()).Elem()
			if err := decode(ctx, value); err != nil {
				return err
			}
			target.Set(reflect.Append(target, value))
		}
		return nil
	}
}

// stdinText reads standard input for a text of "-".
type stdinText struct {
	app  *app
	used bool
}

func (s *stdinText) decode(ctx *kong.DecodeContext, target reflect.Value) error {
	if err := decodeString(ctx, target); err != nil || target.String() != "-" {
		return err
	}
	if s.used {
		return fault.Usage("usage", "only one text can be read from standard input").Hint("give the others as arguments")
	}
	s.used = true
	content, err := text.Read(s.app.Stdin, "the text on standard input", workspace.MaxText)
	target.SetString(cmp.Or(content, " ")) // nothing is an empty text, not an absent one
	return err
}

func usageError(c command, err error) error {
	hint := "git session " + c.name + " -h"
	switch message := err.Error(); {
	case strings.HasPrefix(message, "unexpected argument") && c.runs:
		hint = "put -- before the command, as in: git session " + c.example
	case strings.HasPrefix(message, "unexpected argument"):
		hint = "put a text of several words in quotes; " + hint
	case strings.HasPrefix(message, "unknown flag -") && !strings.HasPrefix(message, "unknown flag --"):
		hint = "put -- before a text that begins with a dash; " + hint
	}
	return fault.Usage("usage", "%s", text.Shorten(err.Error(), 300)).Hint("%s", hint)
}
