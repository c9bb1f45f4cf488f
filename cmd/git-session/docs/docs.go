// Package docs embeds the manual, for "git session help TOPIC".
package docs

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.md
var pages embed.FS

// Topics returns the names of the pages.
func Topics() []string {
	names, _ := fs.Glob(pages, "*.md") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".md")
	}
	return names
}

// Page returns a page as Markdown.
func Page(topic string) (page string, found bool) {
	data, err := pages.ReadFile(topic + ".md")
	return string(data), err == nil
}
