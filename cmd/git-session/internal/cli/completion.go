package cli

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"git-session/cmd/git-session/docs"
	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/ops"
	"git-session/cmd/git-session/internal/usecase/query"
	"git-session/templates"
)

// The scripts only pass the words on to "complete", so they cannot drift.
//
//go:embed completion.bash completion.zsh completion.fish
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

type completionFlags struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func completion(a *app, flags completionFlags) error {
	script, err := completionScripts.ReadFile("completion." + flags.Shell)
	if err != nil {
		return err
	}
	if a.JSON {
		return a.out.result(report.Document{Text: string(script)}, nil)
	}
	return a.out.raw(string(script))
}

// complete prints "word<TAB>description" for each way to finish the last of the
// words after "--". With none, the shell offers files.
func complete(a *app, _ struct{}) error {
	if len(a.command) == 0 {
		return nil
	}
	a.isUnasked = true
	typed := a.command[:len(a.command)-1]
	partial := a.command[len(a.command)-1]
	var out strings.Builder
	for _, choice := range a.completions(typed, partial) {
		if strings.HasPrefix(choice.Word, partial) {
			fmt.Fprintf(&out, "%s\t%s\n", text.OneLine(choice.Word), text.Shorten(text.OneLine(choice.Description), 70))
		}
	}
	return a.out.raw(text.Clean(out.String()))
}

func (a *app) completions(typed []string, partial string) (choices []query.Choice) {
	in := splitArgs(typed)
	c, known := findCommand(in.name)
	if !known {
		c, _ = findCommand("status")
	}
	model := c.model()
	node := model.Children[0]
	flags := slices.Concat(node.Flags, model.Flags)
	var pending *kong.Flag // waiting for its value
	arguments := -1        // the first is the command's name
	for _, word := range in.args {
		i := slices.IndexFunc(flags, func(f *kong.Flag) bool { return word == "--"+f.Name || word == "-"+string(f.Short) })
		switch {
		case word == "--" && c.runs:
			return nil
		case pending != nil && pending.Name == "task":
			a.Task = word
			pending = nil
		case pending != nil:
			pending = nil
		case i >= 0 && !flags[i].IsBool():
			pending = flags[i]
		case !strings.HasPrefix(word, "-"):
			arguments++
		}
	}
	switch last := len(node.Positional) - 1; {
	case pending != nil:
		return a.values(c.name, pending.Name)
	case strings.HasPrefix(partial, "-"):
		for _, flag := range flags {
			choices = append(choices, query.Choice{Word: "--" + flag.Name, Description: flag.Help})
		}
	case in.name == "":
		return commandChoices()
	case known && last >= 0 && (arguments <= last || node.Positional[last].IsSlice()):
		return a.values(c.name, node.Positional[min(arguments, last)].Name)
	}
	return choices
}

func commandChoices() (choices []query.Choice) {
	for _, c := range commands() {
		if c.group != "" {
			choices = append(choices, query.Choice{Word: c.name, Description: c.help})
		}
	}
	return choices
}

// values lists what an argument or a flag of a command may be.
func (a *app) values(commandName, name string) []query.Choice {
	words := func(list ...string) (choices []query.Choice) {
		for _, word := range list {
			choices = append(choices, query.Choice{Word: word})
		}
		return choices
	}
	switch name {
	case "topic":
		return append(words(docs.Topics()...), commandChoices()...)
	case "template":
		return words(templates.Names()...)
	case "shell":
		return words(shells...)
	case "agent":
		return words(registry.Names()...)
	case "event":
		return words(strings.Fields(strings.Trim(fmt.Sprint(client.Hooks), "[]"))...)
	case "kind":
		return words(strings.Fields(strings.Trim(fmt.Sprint(record.Kinds), "[]"))...)
	}
	if commandName == "schema" {
		return words(ops.SchemaNames...)
	}
	w, err := a.open()
	if err != nil {
		return nil
	}
	subjects := map[string]query.Subject{
		"task": query.TaskNames, "on": query.TaskNames, "item": query.ItemIDs, "id": query.RecordIDs, "replaces": query.RecordIDs,
		"remote": query.RemoteNames, "verify name": query.CheckNames, "answer id": query.QuestionIDs,
	}
	return query.Choices(a.ctx, w, cmp.Or(subjects[commandName+" "+name], subjects[name]))
}
