package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// WritesFiles guesses whether the script changes a file of the project.
func (s Script) WritesFiles() bool {
	return s.has(func(s Script) bool {
		return slices.ContainsFunc(s.redirects, isWritingRedirect) || slices.ContainsFunc(s.calls, call.writesFiles)
	})
}

func isWritingRedirect(r *syntax.Redirect) bool {
	writing := []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}
	return slices.Contains(writing, r.Op) && mayBeInProject(literal(r.Word.Parts))
}

func mayBeInProject(word string) bool {
	return !strings.HasPrefix(word, "/dev/") && !strings.HasPrefix(word, "/tmp/") && !strings.HasPrefix(word, "-")
}

func (c call) writesFiles() bool {
	name, arguments := c.program()
	switch name {
	case "apply_patch", "patch", "git apply":
		return !slices.Contains(arguments, "--check") && !slices.Contains(arguments, "--dry-run")
	case "tee", "mv", "rm", "touch", "git mv", "git rm", "git restore":
		return slices.ContainsFunc(arguments, mayBeInProject)
	case "cp":
		return len(arguments) > 0 && mayBeInProject(arguments[len(arguments)-1])
	case "sed", "perl":
		return slices.ContainsFunc(arguments, isInPlaceFlag)
	case "gofmt", "goimports":
		return slices.Contains(arguments, "-w")
	case "git session", "git-session", "grep", "rg", "echo":
		return false
	}
	return slices.Contains(arguments, "--write") || slices.Contains(arguments, "--fix")
}

// isInPlaceFlag knows -i, -i.bak, -pi and --in-place.
func isInPlaceFlag(word string) bool {
	flags, isFlag := strings.CutPrefix(word, "-")
	return isFlag && (strings.HasPrefix(strings.TrimLeft(flags, "Ernp0"), "i") || strings.HasPrefix(flags, "-in-place"))
}

// Opens returns the words that may name files which the script shows or edits whole. It follows cd.
func (s Script) Opens() (words []string) {
	s.has(func(s Script) bool {
		var dir string
		for _, c := range s.calls {
			switch name, arguments := c.program(); name {
			case "cd":
				dir = from(dir, strings.Join(arguments, ""))
			case "cat", "sed", "head", "tail", "nl", "less", "bat":
				for _, word := range arguments {
					if !strings.HasPrefix(word, "-") {
						words = append(words, from(dir, word))
					}
				}
			}
		}
		return false
	})
	return words
}

func from(dir, file string) string {
	if path.IsAbs(file) {
		return file
	}
	return path.Join(dir, file)
}

// Commits reports whether the script runs git commit.
func (s Script) Commits() bool {
	return s.has(func(s Script) bool {
		return slices.ContainsFunc(s.calls, func(c call) bool {
			name, arguments := c.program()
			return name == "git commit" && !slices.Contains(arguments, "--dry-run")
		})
	})
}

// IsOnlyOurs reports whether the script runs nothing but git session, whose records say
// what it did.
func (s Script) IsOnlyOurs() bool {
	return len(s.calls) > 0 && !slices.ContainsFunc(s.calls, func(c call) bool {
		name, _ := c.program()
		return name != "git session" && name != "git-session"
	})
}

// Variables returns the environment variables that the script reads, by their usual capitals.
func (s Script) Variables() []string {
	return slices.DeleteFunc(slices.Clone(s.parameters), func(name string) bool { return !isVariable(name) })
}

// OwnsExitCode reports whether the line's exit code says how its commands ended. That of a
// pipeline, of a list or of a command in the background does not.
func (s Script) OwnsExitCode() bool {
	return !s.has(func(s Script) bool { return s.hidesFailure || len(s.calls) == 0 })
}

// passesOnFailure is true of a simple command, and of several that are joined by &&.
func passesOnFailure(statement *syntax.Stmt) bool {
	if statement.Background || statement.Negated {
		return false
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause:
		return true
	case *syntax.BinaryCmd:
		return command.Op == syntax.AndStmt && passesOnFailure(command.X) && passesOnFailure(command.Y)
	case *syntax.Subshell:
		return len(command.Stmts) == 1 && passesOnFailure(command.Stmts[0])
	}
	return false
}
