package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"git-session/cmd/git-session/docs"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
)

const (
	tagline     = "keep your place between days, context resets and machines"
	helpColumns = 80
)

// aNormalWeek is the commands that most people need.
var aNormalWeek = [][2]string{
	{"start", "see where you were, what is next and what has changed"},
	{"status", "the same, without the network"},
	{`note "TEXT"`, "record progress; --goal and --next set those"},
	{`todo "ITEM"...`, "add to the checklist"},
	{"done ITEM", "tick an item off"},
	{`decide "TEXT"`, "record a decision, with --evidence or --by"},
	{"verify", "run the checks"},
	{`end -m ".." --next ".."`, "hand off: verify, write HANDOFF.md, commit, push"},
	{"end --done", "finish the task: verify, close, push"},
	{"tasks", "list the open tasks, and what they wait for"},
	{"report --standup", "your last working day, ready to paste"},
	{"init", "set the check (--check) and your agents (--agent)"},
}

// allCommands is the topic that lists them.
const allCommands = "commands"

func overview() string {
	var out strings.Builder
	out.WriteString("git session: " + tagline + "\n\n")
	for _, step := range aNormalWeek {
		fmt.Fprintf(&out, "  %-25s%s\n", step[0], step[1])
	}
	return out.String() + `
git session COMMAND -h       explains one command
git session help commands    lists all commands, and the pages of the manual
git session help tutorial    takes a branch from its start to its merge
`
}

func commandList() string {
	var out strings.Builder
	for _, group := range groups {
		out.WriteString(group + ":\n")
		for _, c := range commandsIn(group) {
			fmt.Fprintf(&out, "  %-12s%s\n", c.name, c.help)
		}
		out.WriteString("\n")
	}
	out.WriteString("Every command takes -C DIR, --task NAME and --json, and explains itself with -h.\n")
	return out.String() + strings.Join(text.Wrap("Topics for git session help: "+strings.Join(docs.Topics(), ", ")+".", helpColumns), "\n") + "\n"
}

func commandsIn(group string) []command {
	return slices.DeleteFunc(slices.Clone(commands()), func(c command) bool { return c.group != group })
}

// model returns the command as kong sees it.
func (c command) model() *kong.Application {
	parser, _, err := new(app).newParser(c)
	if err != nil {
		panic(err) // the tags are ours, and a test builds every model
	}
	return parser.Model
}

// An option is an argument or a flag, as the help shows it.
type option struct{ form, help string }

func (c command) synopsis(node *kong.Node) string {
	words := []string{"git session", c.name}
	for _, arg := range node.Positional {
		words = append(words, argumentForm(arg))
	}
	if len(node.Flags) > 0 {
		words = append(words, "[FLAGS]")
	}
	if c.runs {
		words = append(words, "[-- COMMAND...]")
	}
	return strings.Join(words, " ")
}

func argumentForm(arg *kong.Positional) string {
	form := strings.ToUpper(arg.Name)
	if !arg.Required {
		form = "[" + form + "]"
	}
	if arg.IsSlice() {
		form += "..."
	}
	return form
}

func optionsOf(node *kong.Node) []option {
	var options []option
	for _, arg := range node.Positional {
		options = append(options, option{strings.ToUpper(arg.Name), arg.Help})
	}
	for _, flag := range node.Flags {
		form := "--" + flag.Name
		if flag.Short != 0 {
			form = fmt.Sprintf("-%c, %s", flag.Short, form)
		}
		if !flag.IsBool() {
			form += " " + flag.PlaceHolder
		}
		help := flag.Help
		if flag.IsSlice() {
			help += " Repeatable."
		}
		options = append(options, option{form, help})
	}
	return options
}

func (c command) usage(model *kong.Application) string {
	const hang = 24
	node := model.Children[0]
	var out strings.Builder
	fmt.Fprintf(&out, "Usage: %s\n\n%s.\n", c.synopsis(node), c.help)
	for i, option := range optionsOf(node) {
		if i == 0 {
			out.WriteString("\n")
		}
		lead := "  " + option.form
		if len(lead) >= hang-1 {
			out.WriteString(lead + "\n")
			lead = ""
		}
		for _, line := range text.Wrap(option.help, helpColumns-hang) {
			fmt.Fprintf(&out, "%-*s%s\n", hang, lead, line)
			lead = ""
		}
	}
	return out.String() + "\nExample:\n  git session " + c.example + "\n"
}

type helpFlags struct {
	Topic string `arg:"" optional:"" help:"A command, or a page of the manual."`
	Man   bool   `help:"Print the man page, in roff."`
	HTML  bool   `name:"html" help:"Print the same as a web page, which git opens on Windows."`
}

func help(a *app, flags helpFlags) error {
	c, isCommand := findCommand(flags.Topic)
	page, isTopic := docs.Page(flags.Topic)
	switch {
	case flags.Man:
		return a.out.raw(manPage(a.Version))
	case flags.HTML:
		return a.out.raw(htmlPage())
	case flags.Topic == "":
		page = overview()
	case flags.Topic == allCommands:
		page = commandList()
	case isCommand:
		page = c.usage(c.model())
	case !isTopic:
		return fault.Usage("not-found", "there is no help on %q", flags.Topic).Hint("name a command, or one of: %s", strings.Join(docs.Topics(), ", "))
	}
	if a.JSON {
		return a.out.result(report.Document{Text: page}, nil)
	}
	return a.out.page(page)
}
