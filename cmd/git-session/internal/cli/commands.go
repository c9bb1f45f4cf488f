package cli

import (
	"context"

	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/usecase/ops"
	"git-session/cmd/git-session/internal/usecase/query"
	"git-session/cmd/git-session/internal/usecase/redact"
	"git-session/cmd/git-session/internal/usecase/resume"
	"git-session/cmd/git-session/internal/workspace"
)

// A command is one subcommand. Parsing, help, the man page and completion all
// come from this table and from the flags' struct tags.
type command struct {
	name, group, help, example string
	// bind returns a new struct for kong to fill, and the function that acts on it.
	bind func() (flags any, run func(*app) error)
	// runs says that words after "--" are a command to run.
	runs bool
}

// The groups of commands, in the order of the help. Hidden ones have no group.
var groups = []string{"Day", "Record", "Task", "Prove", "History", "Team", "Agents", "Set-up"}

func commands() []command {
	table := []command{
		{"start", "Day", "Fetch, open the session, and show what you need to resume", "start FEATURE-001", anywhere(start), false},
		{"status", "Day", "Show the same, with no network and nothing recorded", "status", anywhere(status), false},
		{"pause", "Day", "Save your place at once, offline", "pause --reason rate-limit --until 45m", records(finish.Pause), false},
		{"end", "Day", "Verify, write HANDOFF.md, commit and push", `end --commit -m "Tag search works" --next "Cover the empty query"`, reports(finish.End), false},
		{"restore", "Day", "Bring back uncommitted work that was carried, discarded or saved", "restore --list", reports(resume.Restore), false},
		{"check", "Day", "Say if all is verified, handed off and pushed; exit 1 if not", "check", reports(finish.Check), false},
		{"brief", "Task", "Show or revise the goal, scope and acceptance criteria", `brief --goal "Find tickets by keyword" --accept "Tags match"`, inWorkspace(brief), false},
		{"import", "Task", "Read a hand-written handoff, checklist or brief", "import NOTES.md --dry-run", records(ops.Import), false},
		{"tasks", "Task", "Show each task's Next, what it waits for, and where it is", "tasks --everywhere", anywhere(tasks), false},
		{"close", "Task", "Finish a task, if it is done", `close --abandon "No longer needed"`, reports(finish.Close), false},
		{"verify", "Prove", "Run the checks and record the results", "verify -- git diff --check", inWorkspace(verify), true},
		{"once", "Prove", "Run a step that must not be repeated", "once announce --key v1.2 -- echo released", inWorkspace(runOnce), true},
		{"log", "History", "Search the records", "log --kind decide --since 2d -- src", inWorkspace(log), false},
		{"report", "History", "Tell what was done, by task, as text or as a web page", "report --since monday", anywhere(standUp), false},
		{"show", "History", "Show one record whole, or what led to a commit", `show "substring match"`, shows(query.Show), false},
		{"why", "History", "Show what was decided and tried about a file or a line", "why src/search.py:12", shows(query.Why), false},
		{"trail", "History", "List, print, search or forget agents' conversations", `trail --words "rate limit"`, inWorkspace(showTrail), false},
		{"render", "History", "Print a document, such as a pull request description", "render pr", inWorkspace(render), false},
		{"sync", "Team", "Exchange notes with a remote", "sync --dry-run", inWorkspace(syncNotes), false},
		{"redact", "Team", "Remove a record from every clone", `redact "substring match" --purge`, reports(redact.Redact), false},
		{"batch", "Agents", "Record many things from JSON, all or none", "batch ops.jsonl", records(ops.Batch), false},
		{"schema", "Agents", "Print a JSON Schema", "schema batch", anywhere(printSchema), false},
		{"hook", "Agents", "Answer a coding agent's hook", "hook claude start", anywhere(hook), false},
		{"mcp", "Agents", "Serve MCP on standard input and output", "mcp", anywhere(serveMCP), false},
		{"init", "Set-up", "Set the check, agents, and how much the project sees", `init --check "make test" --agent claude`, anywhere(initialise), false},
		{"trust", "Set-up", "Approve commands and templates that came with the clone", "trust", inWorkspace(trust), false},
		{"doctor", "Set-up", "Check the set-up and every record", "doctor --fix", reports(doctor), false},
		{"help", "Set-up", "Explain a command or a topic", "help daily", anywhere(help), false},
		{"completion", "Set-up", "Print the completion script for a shell", "completion bash", anywhere(completion), false},
		{"version", "Set-up", "Print the version", "version", anywhere(version), false},
		{"merge-driver", "", "Merge the handoff file, for git", "", inWorkspace(mergeDriver), false},
		{"complete", "", "List completions, for a shell", "", anywhere(complete), true},
	}
	for _, kind := range ops.Kinds {
		table = append(table, command{name: kind.Name, group: "Record", help: kind.Help, example: kind.Example, bind: recordsOp(kind)})
	}
	return table
}

func findCommand(name string) (command, bool) {
	for _, c := range commands() {
		if c.name == name {
			return c, true
		}
	}
	return command{}, false
}

type binder = func() (flags any, run func(*app) error)

// anywhere binds a command that needs no repository.
func anywhere[Flags any](run func(*app, Flags) error) binder {
	return func() (any, func(*app) error) {
		flags := new(Flags)
		return flags, func(a *app) error { return run(a, *flags) }
	}
}

func inWorkspace[Flags any](run func(*app, *workspace.Workspace, Flags) error) binder {
	return anywhere(func(a *app, flags Flags) error {
		w, err := a.open()
		if err != nil {
			return err
		}
		return run(a, w, flags)
	})
}

// printing binds a use case whose flags are its request.
func printing[Request, Result any](useCase func(context.Context, *workspace.Workspace, Request) (Result, error), show func(*printer, Result) error) binder {
	return inWorkspace(func(a *app, w *workspace.Workspace, request Request) error {
		result, err := useCase(a.ctx, w, request)
		if err != nil {
			return err
		}
		return show(a.out, result)
	})
}

func records[Request any](useCase func(context.Context, *workspace.Workspace, Request) (*report.Recorded, error)) binder {
	return printing(useCase, (*printer).recorded)
}

func reports[Request any](useCase func(context.Context, *workspace.Workspace, Request) (*report.Report, error)) binder {
	return printing(useCase, func(out *printer, result *report.Report) error { return out.report(result, result) })
}

func shows[Request any, Result interface{ String() string }](useCase func(context.Context, *workspace.Workspace, Request) (Result, error)) binder {
	return printing(useCase, func(out *printer, result Result) error { return out.result(result, result.String) })
}

func recordsOp(kind ops.Kind) binder {
	return func() (any, func(*app) error) {
		op := kind.New()
		_, run := inWorkspace(func(a *app, w *workspace.Workspace, _ struct{}) error { return recordOp(a, w, op) })()
		return op, run
	}
}

func recordOp(a *app, w *workspace.Workspace, op ops.Op) error {
	if todo, isTodo := op.(*ops.TodoRequest); isTodo && todo.IsBare() {
		list, err := query.ListItems(a.ctx, w)
		if err != nil {
			return err
		}
		return a.out.result(list, list.String)
	}
	result, err := ops.Record(a.ctx, w, op)
	if err != nil {
		return err
	}
	return a.out.recorded(result)
}
