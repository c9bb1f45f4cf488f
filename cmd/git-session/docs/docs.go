// Package docs embeds the manual, for "git session help TOPIC".
package docs

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed *.md guides reference
var pages embed.FS

// files returns the tutorial, then the guides, then the reference.
func files() []string {
	first, _ := fs.Glob(pages, "*.md") // the patterns are valid
	rest, _ := fs.Glob(pages, "*/*.md")
	return append(first, rest...)
}

func topicOf(file string) string { return strings.TrimSuffix(path.Base(file), ".md") }

// Topics returns the names of the pages.
func Topics() (names []string) {
	for _, file := range files() {
		names = append(names, topicOf(file))
	}
	return names
}

// Page returns a page as Markdown.
func Page(topic string) (page string, found bool) {
	for _, file := range files() {
		if topicOf(file) == topic {
			data, err := pages.ReadFile(file)
			return string(data), err == nil
		}
	}
	return "", false
}
