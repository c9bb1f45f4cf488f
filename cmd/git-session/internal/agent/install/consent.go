package install

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/report"
	"git-session/gitnotes/git"
)

// IsSetUp reports whether any client has our hooks: in a work tree, or with no top, in the user's own files.
func IsSetUp(top string) bool {
	return slices.ContainsFunc(registry.All, func(c *client.Client) bool {
		if top == "" {
			return c.IsSetUpGlobally("")
		}
		return c.IsSetUpIn(top, "")
	})
}

// A Consent is the setting that lets transcripts be read, in the scope of a set-up.
type Consent struct {
	Git      git.Runner
	IsGlobal bool
}

func (c Consent) command(args ...string) *git.Command {
	scope := "--local"
	if c.IsGlobal {
		scope = "--global"
	}
	return c.Git.Command(append([]string{"config", scope}, args...)...)
}

func (c Consent) hint(value string) string {
	if c.IsGlobal {
		return "git config --global " + config.TranscriptsSetting + " " + value
	}
	return "git config " + config.TranscriptsSetting + " " + value
}

// Ask sets it for a first set-up, and only suggests it for a later one. An answer of the user's stands.
func (c Consent) Ask(ctx context.Context, isFirst bool) ([]report.Line, error) {
	const step = "transcripts"
	if err := c.Git.Command("config", "--get", config.TranscriptsSetting).Run(ctx); !git.Exited(err, 1) {
		return nil, err
	}
	if !isFirst {
		return []report.Line{report.Skip(step, "your agents' own transcripts are not read").Hint("to start from those too: " + c.hint("true"))}, nil
	}
	line := report.OK(step, "your agents' own transcripts of a repository will be read there, so that earlier conversations are shown").
		Hint("if you would rather not: " + c.hint("false"))
	return []report.Line{line}, c.command(config.TranscriptsSetting, "true").Run(ctx)
}

// Withdraw unsets it, unless it says no.
func (c Consent) Withdraw(ctx context.Context) ([]report.Line, error) {
	value, _ := c.command("--type=bool", "--get", config.TranscriptsSetting).Text(ctx) // it may not be set
	if value != "true" {
		return nil, nil
	}
	return []report.Line{report.OK("transcripts", "transcripts are no longer read")}, c.command("--unset-all", config.TranscriptsSetting).Run(ctx)
}
