package cli

import (
	"fmt"
	"html"
	"strings"

	"git-session/cmd/git-session/docs"
	"git-session/cmd/git-session/internal/list"
)

// manPage is what "git session --help" opens: git runs man for that, and never
// the program.
func manPage(version string) string {
	var out strings.Builder
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`).Replace
	macro := func(name, argument string) { fmt.Fprintln(&out, strings.TrimSpace("."+name+" "+escape(argument))) }
	line := func(s string) { out.WriteString(`\&` + escape(s) + "\n") }
	item := func(term, description string) {
		macro("TP", "")
		out.WriteString(`\fB` + escape(term) + `\fR` + "\n")
		line(description)
	}

	fmt.Fprintf(&out, ".TH GIT\\-SESSION 1 \"\" \"git\\-session %s\" \"Git Manual\"\n.nh\n.ad l\n.SH NAME\ngit\\-session \\- %s\n", escape(version), tagline)
	macro("SH", "SYNOPSIS")
	line("git session [-C DIR] [--task NAME] [--json] COMMAND [ARGUMENTS]")
	macro("SH", "DESCRIPTION")
	line("git session keeps what was decided, what is open, whether the checks passed on this code, and what to do next, in git notes. " +
		"It checks all that against the repository at every read. These are the commands of a normal week:")
	for _, step := range aNormalWeek {
		item("git session "+step[0], step[1])
	}
	macro("SH", "OPTIONS")
	for _, option := range optionsOf(commands()[0].model().Node) {
		item(option.form, option.help)
	}
	for _, group := range groups {
		macro("SH", strings.ToUpper(group)+" COMMANDS")
		for _, c := range commandsIn(group) {
			node := c.model().Children[0]
			item(c.synopsis(node), c.help+". For example: git session "+c.example)
			macro("RS", "")
			for _, option := range optionsOf(node) {
				item(option.form, option.help)
			}
			macro("RE", "")
		}
	}
	macro("SH", "EXIT STATUS")
	line("0: done. 1: a gate said no. 2: bad usage or input. 3: the environment failed. A hook always exits 0.")
	macro("SH", "SEE ALSO")
	line("git session help TOPIC prints the manual. Its topics are " + strings.Join(docs.Topics(), ", ") + ". See also git-notes(1).")
	return out.String()
}

// htmlPage is what "git session --help" opens on Windows.
func htmlPage() string {
	parts := []string{overview()}
	for _, group := range groups {
		for _, c := range commandsIn(group) {
			parts = append(parts, c.usage(c.model()))
		}
	}
	return "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>git session</title>\n<pre>" +
		strings.Join(list.Map(parts, html.EscapeString), "</pre>\n<hr>\n<pre>") + "</pre>\n</html>\n"
}
