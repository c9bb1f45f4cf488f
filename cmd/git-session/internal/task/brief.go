package task

import (
	"cmp"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// Revisions returns the brief records that nothing supersedes.
func (s *State) Revisions() Register { return s.briefs }

// Brief returns the task's contract. Concurrent revisions are joined, so that
// neither side's criteria are lost.
func (s *State) Brief() *record.Brief {
	brief := new(record.Brief)
	for _, r := range s.briefs {
		brief.Merge(r.Brief)
		brief.Revision = max(brief.Revision, r.Brief.Revision)
	}
	return brief
}

// Commands returns the commands under the brief's Verification: an entry that is
// a command, or code spans in an entry that is prose. They run in the brief's folder.
func Commands(brief *record.Brief) []string {
	var commands []string
	for _, entry := range brief.Verification {
		parts := strings.Split(entry, "`")
		switch {
		case len(parts) == 1 && looksLikeCommand(entry) && !readsAsProse(entry):
			commands = append(commands, strings.TrimPrefix(entry, "$ "))
		case len(parts) == 3 && parts[0] == "" && parts[2] == "":
			commands = append(commands, strings.TrimPrefix(parts[1], "$ "))
		default:
			for i := 1; i < len(parts)-1; i += 2 {
				if looksLikeCommand(parts[i]) {
					commands = append(commands, strings.TrimPrefix(parts[i], "$ "))
				}
			}
		}
	}
	for i, command := range commands {
		if !strings.HasPrefix(command, "cd ") && !strings.Contains(command, brief.Dir+"/") { // or it is written for the top
			commands[i] = InFolder(brief.Dir, command)
		}
	}
	return record.Distinct(commands)
}

const programs = " bash bazel bun bundle cargo cd cmake cmp composer ctest curl dart deno diff docker dotnet echo eslint exit false flutter" +
	" git go golangci-lint gradle grep jest just make mix mvn mypy node nox npm npx php phpunit pnpm poetry pytest python python3" +
	" rake rg rspec ruby ruff sbt sh swift task test touch tox true tsc uv vitest yarn zig "

func looksLikeCommand(s string) bool {
	program, _, _ := strings.Cut(s, " ")
	return !strings.Contains(s, "\n") && program != "" &&
		(program == "$" || strings.HasPrefix(program, "./") || strings.Contains(programs, " "+program+" "))
}

const proseWords = " the that sure should must passes pass is are by with and to manually "

// readsAsProse tells "make sure it works" and "go test passes" from commands.
func readsAsProse(entry string) bool {
	return !strings.ContainsAny(entry, `'"`) && slices.ContainsFunc(strings.Fields(text.Loose(entry)), func(word string) bool {
		return strings.Contains(proseWords, " "+word+" ") || word[0] >= 0x80
	})
}

// CurrentGoal returns the goal that was set last, by a note or in the brief.
func (s *State) CurrentGoal() string {
	goal := s.Brief().Goal
	if s.Goal != nil && (goal == "" || s.Goal.Clock > s.GoalRevisedAt()) {
		return s.Goal.Text
	}
	return goal
}

// GoalRevisedAt returns the clock of the latest revision that changed the goal.
// A "note --goal" from before it is out of date.
func (s *State) GoalRevisedAt() (clock int64) {
	var goal string
	for _, r := range s.Records {
		if r.Kind == record.KindBrief && !s.dropped[r.ID] && r.Brief.Goal != goal {
			if goal != "" {
				clock = r.Clock
			}
			goal = r.Brief.Goal
		}
	}
	return clock
}

// Typed returns the part of the brief that flags or the editor gave it, and no file.
func (s *State) Typed() *record.Brief {
	typed := new(record.Brief)
	previous := new(record.Brief)
	var source record.Source
	for _, r := range s.Records {
		if r.Kind != record.KindBrief || s.dropped[r.ID] {
			continue
		}
		if r.Source == nil || *r.Source == source {
			typed.Merge(r.Brief.Without(previous))
		} else {
			source = *r.Source
		}
		typed.Merge(cmp.Or(r.Typed, new(record.Brief)))
		typed = typed.Without(typed.Without(r.Brief))
		previous = r.Brief
	}
	return typed
}
