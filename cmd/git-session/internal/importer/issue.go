package importer

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// IsJSON reports whether content is meant as JSON rather than Markdown.
func IsJSON(content string) bool { return strings.HasPrefix(strings.TrimSpace(content), "{") }

// An Issue is the output of "gh issue view --json title,body,url".
type Issue struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	URL   string `json:"url"`
}

// DecodeIssue reads an issue's JSON.
func DecodeIssue(content string) (Issue, error) {
	var issue Issue
	if err := json.Unmarshal([]byte(content), &issue); err != nil {
		return issue, err
	}
	if issue.Title+issue.Body == "" {
		return issue, errors.New(`it has neither a "title" nor a "body"`)
	}
	return issue, nil
}

// Parse reads the issue as a brief. Its title is the goal, unless the body states one.
func (issue Issue) Parse() (*Document, error) {
	doc, err := Parse(issue.Body, true)
	if err != nil {
		return nil, err
	}
	doc.placeTitle(issue.Title)
	if issue.URL != "" {
		doc.Brief.Source = slices.Insert(doc.Brief.Source, 0, issue.URL)
	}
	return doc, nil
}
