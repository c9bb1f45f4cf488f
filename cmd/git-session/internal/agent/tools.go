package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/step/screen"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/finish"
	"git-session/cmd/git-session/internal/usecase/ops"
	"git-session/cmd/git-session/internal/usecase/query"
	"git-session/cmd/git-session/internal/usecase/resume"
	"git-session/cmd/git-session/internal/workspace"
)

type resumeArguments struct {
	screen.Shape
	Verify bool `json:"verify,omitempty" help:"Also run the checks, and recheck finished items."`
}

type recordArguments struct {
	// Each is checked by the batch's own schema, which gives better errors.
	Ops []opArguments `json:"ops" help:"What to record, in order. All are recorded, or none."`
}

type opArguments map[string]any

type searchArguments struct {
	query.LogRequest
	Limit uint `json:"limit,omitempty" help:"The most records to return, newest first. The default is 30."`
}

func (s *server) addTools() {
	no := false
	addTool(s, &mcp.Tool{
		Name: "resume", Annotations: &mcp.ToolAnnotations{DestructiveHint: &no},
		Description: "Show where the task stands: goal, next step, what needs attention, the brief, progress, the last verify and the files to open. " +
			"Call it at the start of a conversation and after losing context.",
	}, resumeTask)
	addTool(s, &mcp.Tool{
		Name: "record", Annotations: &mcp.ToolAnnotations{DestructiveHint: &no, IdempotentHint: true, OpenWorldHint: &no},
		Description: "Record progress so that it outlives this conversation. The ops, with their fields:\n" + describeOps(),
	}, recordOps)
	addTool(s, &mcp.Tool{
		Name:        "verify",
		Description: "Run the repository's approved checks and record the results against the present code. A check that has passed on this code in this session is not run again.",
	}, verify)
	addTool(s, &mcp.Tool{
		Name: "end",
		Description: "Hand the task off: record the summary and next step, verify, write HANDOFF.md, commit and push. Call it only when the user asks to end the session. " +
			"With uncommitted work, the user chooses one of commit, keep and carry.",
	}, func(ctx context.Context, w *workspace.Workspace, request finish.EndRequest) (reply, error) {
		result, err := finish.End(ctx, w, request)
		return reportReply(result), err
	})
	addTool(s, &mcp.Tool{
		Name: "search", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: &no},
		Description: "Search the records by text, kind, time or file: for example, what was decided or tried about a file.",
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
	started.Packet.HideUserOnlyHints()
	shown, err := screen.Text(ctx, w, started.Packet, arguments.Shape)
	return reply{text: shown}, err
}

func recordOps(ctx context.Context, w *workspace.Workspace, arguments recordArguments) (reply, error) {
	var lines strings.Builder
	for _, op := range arguments.Ops {
		if err := json.NewEncoder(&lines).Encode(op); err != nil {
			return reply{}, err
		}
	}
	recorded, err := ops.RecordJSON(ctx, w, lines.String(), true) // as the command line would
	if err != nil {
		return reply{}, err
	}
	out := recorded.String()
	for _, notice := range recorded.Notices {
		out += notice.Text + "\n"
	}
	return reply{text: text.Clean(out)}, nil
}

func verify(ctx context.Context, w *workspace.Workspace, request finish.VerifyRequest) (reply, error) {
	verified, err := finish.Verify(ctx, w, request)
	if err != nil {
		return reply{}, err
	}
	return reportReply(verified.Report), nil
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
	return reply{text.Clean(out), result.Error != nil}
}

func search(ctx context.Context, w *workspace.Workspace, arguments searchArguments) (reply, error) {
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
		lines = append(lines, fmt.Sprintf("%s(%s): %s.", op.Properties["op"].Enum[0], strings.Join(fields, ", "), op.Description))
	}
	return strings.Join(lines, "\n") + "\nA decision with neither evidence nor by is kept as a proposal."
}

// forModels simplifies a schema to what every client's models take: one type for
// each field, and one flat object for all the ops.
func forModels(s *schema.Schema) *schema.Schema {
	s = s.CloneSchemas()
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
		if property.Types != nil {
			property.Type = "array"
			property.Types = nil
		}
	}
	return s
}
