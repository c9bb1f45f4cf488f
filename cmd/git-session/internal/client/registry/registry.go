// Package registry lists the clients that git-session knows.
package registry

import (
	"slices"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/claude"
	"git-session/cmd/git-session/internal/client/codex"
	"git-session/cmd/git-session/internal/client/copilot"
	"git-session/cmd/git-session/internal/client/cursor"
	"git-session/cmd/git-session/internal/client/gemini"
	"git-session/cmd/git-session/internal/client/opencode"
	"git-session/cmd/git-session/internal/list"
)

// All has each client once. One that may pass on another's shell marker comes after it.
var All = []*client.Client{
	claude.Client,
	codex.Client,
	gemini.Client,
	copilot.Client,
	cursor.Client,
	opencode.Client,
}

// Names lists the clients that have hooks.
func Names() []string { return list.Map(All, func(c *client.Client) string { return c.Name }) }

// Named returns a client with no hooks for a name that is not known.
func Named(name string) *client.Client {
	if c := list.Find(All, func(c *client.Client) bool { return c.Name == name }); c != nil {
		return c
	}
	return client.Other(name)
}

// Detect names the client whose shell this is, and its conversation. Either may be empty.
func Detect(getenv func(string) string) (name, conversation string) {
	for _, c := range slices.Backward(All) {
		if getenv(c.Marker) != "" {
			return c.Name, getenv(c.SessionVariable)
		}
	}
	return "", ""
}

// Caller returns the client that is really calling another's hook.
func Caller(named *client.Client, in client.Input) *client.Client {
	for _, c := range slices.Backward(All) {
		if named.SharesHooks && c.IsCaller != nil && c.IsCaller(in) {
			return c
		}
	}
	return named
}
