// Package config reads settings from git config and from a repository's
// .gitsession, and keeps the list of texts that the user has approved.
package config

import (
	"context"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes/git"
)

// TeamFile holds a team's defaults, at the top of the work tree.
const TeamFile = ".gitsession"

// The values of session.stop.
const (
	StopWarns  = "warn"
	StopBlocks = "block"
)

const (
	// MinBudget leaves room for the summary of the packet.
	MinBudget = 300
	// TaskPlaceholder stands for the task in session.handoffFile.
	TaskPlaceholder = "{task}"
	// ShorthandCheck is the name of the check that session.verify sets.
	ShorthandCheck = "verify"

	maxTeamFile = 64 << 10
)

// Config holds the settings that a team may give defaults for. Those that only a
// user may set are read straight from git config.
type Config struct {
	Checks      []task.Check
	Services    []Service
	HandoffFile string
	MemoryFile  string
	HistoryFile string
	// ShortHandoff leaves the task's rules out of the handoff file.
	ShortHandoff bool
	Budget       int
	Hooks
	Policy Policy
	// Stop is session.stop.
	Stop string
	// Problems are settings that could not be used. Their defaults are in force.
	Problems []*fault.Error
}

// A Service is something that must be running before checks can pass.
type Service struct {
	Name         string
	Check, Start Command
	Timeout      time.Duration
}

// A Command is a shell command, and the place it came from if that needs approval.
type Command struct{ Text, Origin string }

// Err returns the first problem, for commands that must not run on a guess.
func (c *Config) Err() error {
	if len(c.Problems) > 0 {
		return c.Problems[0]
	}
	return nil
}

// Load reads the settings. The user's own git config goes before the team's file.
func Load(ctx context.Context, repo *git.Repository, workTree *store.Dir) *Config {
	r := reader{own: repo.Settings}
	r.readTeamFile(ctx, repo, workTree)
	c := &Config{
		Checks:      r.checks(),
		Services:    r.services(),
		HandoffFile: r.generatedFile("session.handoffFile", DefaultHandoffFile),
		Policy:      r.policy(workTree),
		HistoryFile: r.generatedFile("session.historyFile", ""),
		MemoryFile:  r.generatedFile("session.memoryFile", ""),
		Budget:      r.number("session.budget", 8000, MinBudget),
		Hooks:       r.hooks(),
		Stop:        r.oneOf("session.stop", StopWarns, StopBlocks),
	}
	if _, _, isSet := r.lookup("session.shortHandoff"); isSet {
		c.ShortHandoff = r.isOn("session.shortHandoff")
	}
	c.Problems = r.problems
	for _, file := range []*string{&c.HandoffFile, &c.HistoryFile, &c.MemoryFile} {
		if target, err := workTree.Target(*file); err == nil { // any other link is refused when it is written
			*file = target
		}
	}
	if foldsCase, _ := git.ParseBool(repo.Settings.Get("core.ignorecase")); foldsCase {
		c.HandoffFile = workTree.AsSpelled(c.HandoffFile) // or HANDOFF.md is committed beside a handoff.md
	}
	return c
}

// HandoffPath returns a task's handoff file.
func (c *Config) HandoffPath(taskName string) string {
	return strings.ReplaceAll(c.HandoffFile, TaskPlaceholder, text.FileSafe(taskName))
}

// DefaultHandoffFile is the handoff file unless a setting names another.
const DefaultHandoffFile = "HANDOFF.md"
