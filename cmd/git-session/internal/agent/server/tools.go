package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/screen"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/usecase/ops"
	"git-session/cmd/git-session/internal/usecase/query"
	"git-session/cmd/git-session/internal/usecase/resume"
	"git-session/cmd/git-session/internal/workspace"
)

type resumeArguments struct {
	screen.Shape
	Verify bool `json:"verify,omitempty"`
}

type recordArguments struct {
	// Each is checked by the batch's own schema, which gives better errors.
	Ops []opArguments `json:"ops"`
}

type opArguments map[string]any

type searchArguments struct {
	query.LogRequest
	Why   string `json:"why,omitempty"`
	Limit uint   `json:"limit,omitempty"`
}

func (s *server) addTools() {
	no := false
	addTool(s, &mcp.Tool{
		Name:        "resume",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: &no},
		Description: "Show the task's goal, next step, progress and last verify. Call it at the start, and after losing context. verify also runs the checks.",
	}, resumeTask)
	addTool(s, &mcp.Tool{
		Name:        "record",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: &no, IdempotentHint: true, OpenWorldHint: &no},
		Description: "Record progress, all ops or none. The ops:\n" + describeOps() +
			"\nnote's next sets the next step. item and id take an id or a piece of the text. tried is a dead end; remember is for all tasks. " +
			"evidence is verify, FILE[:LINE] or a commit, and by a person who ruled; a decision with neither is a proposal.",
	}, recordOps)
	addTool(s, &mcp.Tool{
		Name:        "pause",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: &no, OpenWorldHint: &no},
		Description: "Save your place and uncommitted work at once, offline. until is 15:30 or 45m.",
	}, func(ctx context.Context, w *workspace.Workspace, request finish.PauseRequest) (reply, error) {
		return recordedReply(finish.Pause(ctx, w, request))
	})
	addTool(s, &mcp.Tool{Name: "verify", Description: "Run the approved checks, and record the results against the present code."}, verify)
	addTool(s, &mcp.Tool{
		Name: "end",
		Description: "Hand off: record summary and next, verify, commit and push. Only when the user asks. " +
			"For uncommitted work the user chooses commit, keep or carry. unverified is a reason to run no check.",
	}, func(ctx context.Context, w *workspace.Workspace, request finish.EndRequest) (reply, error) {
		result, err := finish.End(ctx, w, request)
		return reportReply(result), err
	})
	addTool(s, &mcp.Tool{
		Name:        "search",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: &no},
		Description: "Search the records, newest first, by text, kind (decide, tried...), time (2d) or path. all covers every task. " +
			"why, as PATH or PATH:LINE, gives instead what any task decided or tried there.",
	}, search)
}

func resumeTask(ctx context.Context, w *workspace.Workspace, arguments resumeArguments) (reply, error) {
	if err := arguments.Check(); err != nil {
		return reply{}, err
	}
	started, err := resume.Start(ctx, w, resume.StartRequest{Verify: arguments.Verify})
	if err != nil {
		return reply{}, err
	}
	arguments.ForAgent = true
	arguments.Verified = arguments.Verify
	shown, _, err := screen.Text(ctx, w, started.Situation, arguments.Shape)
	return reply{text: shown}, err
}

func recordOps(ctx context.Context, w *workspace.Workspace, arguments recordArguments) (reply, error) {
	var lines strings.Builder
	for _, op := range arguments.Ops {
		if err := json.NewEncoder(&lines).Encode(op); err != nil {
			return reply{}, err
		}
	}
	return recordedReply(ops.RecordJSON(ctx, w, lines.String(), true)) // as the command line would
}

func recordedReply(recorded *report.Recorded, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	out := recorded.String()
	for _, notice := range recorded.Notices {
		out += notice.Text + "\n"
	}
	var tasks []string
	for _, e := range slices.Concat(recorded.Records, recorded.Unchanged) {
		tasks = append(tasks, e.Task)
	}
	return reply{text: text.Clean(out), wrote: true, tasks: text.List(record.Distinct(tasks))}, nil
}

func verify(ctx context.Context, w *workspace.Workspace, request finish.VerifyRequest) (reply, error) {
	verified, err := finish.Verify(ctx, w, request)
	if err != nil {
		return reply{}, err
	}
	answer := reportReply(verified.Report)
	if answer.refused && w.Env.Agent == "codex" {
		answer.text += "\nCodex gives this server only the variables in env_vars of .codex/config.toml. If the check lacks one, the user can add it there.\n"
	}
	return answer, nil
}

// reportReply adds the output of failed checks, which the model has not seen.
func reportReply(result *report.Report) reply {
	if result == nil {
		return reply{}
	}
	out := result.String()
	for _, r := range result.Records {
		if r.Result != nil && r.Result.Output != "" {
			out += fmt.Sprintf("\nThe end of the output of %s:\n%s\n", r.Result.Command, r.Result.Output)
		}
	}
	return reply{text: text.Clean(out), refused: result.Error != nil, wrote: true}
}

func search(ctx context.Context, w *workspace.Workspace, arguments searchArguments) (reply, error) {
	if arguments.Why != "" {
		explained, err := query.Why(ctx, w, query.WhyRequest{Place: arguments.Why})
		if err != nil {
			return reply{}, err
		}
		return reply{text: text.Clean(explained.String())}, nil
	}
	log, err := query.Log(ctx, w, arguments.LogRequest)
	if err != nil {
		return reply{}, err
	}
	total := len(log.Records)
	log.Records = log.Records[:min(uint(total), cmp.Or(arguments.Limit, 30))]
	out := cmp.Or(log.Text(arguments.All), "No record matches.\n")
	if more := total - len(log.Records); more > 0 {
		out += text.Count(more, "older record") + " not shown.\n"
	}
	return reply{text: text.Clean(out)}, nil
}

func describeOps() string {
	var lines []string
	for _, op := range ops.OpSchema().AnyOf {
		fields := slices.Clone(op.PropertyOrder[2:]) // after op and task
		for i, name := range fields {
			if !slices.Contains(op.Required, name) {
				fields[i] += "?"
			}
		}
		lines = append(lines, fmt.Sprintf("%s(%s)", op.Properties["op"].Enum[0], strings.Join(fields, ",")))
	}
	return strings.Join(lines, " ")
}

// forModels simplifies a schema to what every client's models take: one type for
// each field, and one flat object for all the ops. It is sent with every request, so the
// tool's description says what the fields' names do not.
func forModels(s *schema.Schema) *schema.Schema {
	s = s.CloneSchemas()
	s.AdditionalProperties = nil
	if list := s.Properties["ops"]; list != nil {
		name := &schema.Schema{Type: "string"}
		flat := &schema.Schema{Type: "object", Required: []string{"op"}, Properties: map[string]*schema.Schema{"op": name}}
		for _, op := range ops.OpSchema().AnyOf {
			name.Enum = append(name.Enum, op.Properties["op"].Enum...)
			for field, property := range op.Properties {
				flat.Properties[field] = cmp.Or(flat.Properties[field], property)
			}
		}
		list.Items = forModels(flat)
	}
	for _, property := range s.Properties {
		property.Description = ""
		if property.Types != nil {
			property.Type = "array"
			property.Types = nil
		}
	}
	return s
}
