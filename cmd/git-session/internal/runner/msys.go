package runner

import (
	"path"
	"slices"
	"strings"
)

// msysCommandLine quotes arguments for the sh of Git for Windows. That reads its command line by
// rules other than those that Go writes it by: a backslash always escapes, and a word with no
// quotes has its globs, braces and single quotes interpreted.
func msysCommandLine(args []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\r\n\\\"'{?*[~") {
			words[i] = `"` + escape(arg) + `"`
		}
	}
	return strings.Join(words, " ")
}

// isWindowsProgram reports whether Windows starts a file of this name by itself.
func isWindowsProgram(name string) bool {
	return slices.Contains([]string{".exe", ".com", ".bat", ".cmd"}, strings.ToLower(path.Ext(name)))
}
