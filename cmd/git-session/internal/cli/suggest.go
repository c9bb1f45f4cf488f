package cli

import (
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
)

// synonyms are words that people try, and that are not near the command's name.
var synonyms = map[string]string{
	"resume": "start", "begin": "start", "continue": "start", "handoff": "end", "stop": "end", "finish": "close", "save": "pause",
	"test": "verify", "list": "tasks", "ls": "tasks", "push": "sync", "pull": "sync", "fetch": "sync", "search": "log", "add": "todo", "rm": "drop",
}

func unknownCommand(name string) error {
	best := synonyms[name]
	least := 3
	for _, c := range commands() {
		if distance := editDistance(text.Prefix(strings.ToLower(name), 40), c.name); c.group != "" && synonyms[name] == "" && distance < min(least, len(c.name)-1) {
			best = c.name
			least = distance
		}
	}
	err := fault.Usage("usage", "%q is not a command", text.Shorten(name, 40))
	if best == "" {
		return err.Hint("git session -h")
	}
	return err.Hint("did you mean: git session %s", best)
}

// editDistance counts a swap of two neighbours as one edit.
func editDistance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			if i == 0 || j == 0 {
				rows[i][j] = i + j
				continue
			}
			rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1])
			if a[i-1] == b[j-1] {
				rows[i][j] = rows[i-1][j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				rows[i][j] = min(rows[i][j], rows[i-2][j-2]+1)
			}
		}
	}
	return rows[len(a)][len(b)]
}
