package importer

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

//go:embed words.txt
var wordsFile string

// A wording lists the phrases that stand for one thing, which is mostly a field.
type wording struct {
	name    Field
	phrases []string
}

// vocabulary holds the sections of words.txt.
var vocabulary = sync.OnceValue(func() map[string][]wording {
	sections := make(map[string][]wording)
	var section string
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(wordsFile, "\r", ""), "\n  ", " ")) {
		line = strings.TrimSpace(line)
		switch name, phrases, isList := strings.Cut(line, ": "); {
		case strings.HasPrefix(line, "#"):
		case isList:
			sections[section] = append(sections[section], wording{Field(name), strings.Split(phrases, ", ")})
		case line != "":
			section = strings.Trim(line, "[]")
		}
	}
	return sections
})

func phrasesOf(section string, name Field) []string {
	return list.Find(vocabulary()[section], func(w wording) bool { return w.name == name }).phrases
}

func isGrammar(name Field, word string) bool {
	return slices.Contains(phrasesOf("grammar", name), word)
}

func folded(s string) string { return strings.ToLower(text.Normal(s)) }

// isAccount reports whether a heading names one of the accounts: "status", "background" or "log".
func isAccount(kind Field, name string, allowed slack) bool {
	head, _, _ := splitLabel(folded(name))
	return len(name) <= maxLabel && firstMatch(accountStems(), head, allowed) == kind
}

func isStatusName(name string) bool { return isAccount("status", name, near) }
