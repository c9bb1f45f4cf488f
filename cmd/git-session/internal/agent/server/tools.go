package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-session/cmd/git-session/internal/client/registry"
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
	Trail string `json:"trail,omitempty"`
	Limit uint   `json:"limit,omitempty"`
}

func (s *server) addTools() {
	no := false
	addTool(s, &mcp.Tool{
		Name:        "resume",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: &no},
		Description: "Show the task's goal, next step and progress.",
	}, "", resumeTask)
	addTool(s, &mcp.Tool{
		Name:        "record",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: &no, IdempotentHint: true, OpenWorldHint: &no},
		Description: "Record progress. note takes next, or marks its text as the goal or a rule of the user's. " +
			"item is a piece of its text; block and skip need why. tried is a dead end. evidence is FILE:LINE.",
	}, "ops op text item id why next goal rule evidence", recordOps)
	addTool(s, &mcp.Tool{
		Name:        "pause",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: &no, OpenWorldHint: &no},
		Description: "Save your place and uncommitted work.",
	}, "next", func(ctx context.Context, w *workspace.Workspace, request finish.PauseRequest) (reply, error) {
		return recordedReply(finish.Pause(ctx, w, request))
	})
	addTool(s, &mcp.Tool{Name: "verify", Description: "Run the checks, and record the results."}, "", verify)
	addTool(s, &mcp.Tool{
		Name:        "end",
		Description: "Hand off, commit and push. Only when the user asks.",
	}, "summary next commit keep carry", func(ctx context.Context, w *workspace.Workspace, request finish.EndRequest) (reply, error) {
		result, err := finish.End(ctx, w, request)
		return reportReply(result), err
	})
	addTool(s, &mcp.Tool{
		Name:        "search",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: &no},
		Description: "Search records. why: what was decided about a file. trail: a conversation's id, or all.",
	}, "words why trail", search)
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
	if hint := registry.Named(w.Env.Agent).CheckHint; answer.refused && hint != "" {
		answer.text += "\n" + hint + "\n"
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
	if arguments.Trail != "" {
		return searchTrail(ctx, w, arguments)
	}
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

// forModels cuts a schema down to the arguments of everyday use, since it is sent with every request.
// The others still work, and an error lists them. Each has one type, and the ops share one flat
// object, as every client's models need.
func forModels(s *schema.Schema, shown []string) *schema.Schema {
	s = s.CloneSchemas()
	s.AdditionalProperties = nil
	s.PropertyOrder = nil
	maps.DeleteFunc(s.Properties, func(name string, _ *schema.Schema) bool { return !slices.Contains(shown, name) })
	if list := s.Properties["ops"]; list != nil {
		name := &schema.Schema{Type: "string"}
		flat := &schema.Schema{Type: "object", Required: []string{"op"}, Properties: map[string]*schema.Schema{"op": name}}
		for _, op := range ops.OpSchema().AnyOf {
			name.Enum = append(name.Enum, op.Properties["op"].Enum...)
			for field, property := range op.Properties {
				flat.Properties[field] = cmp.Or(flat.Properties[field], property)
			}
		}
		list.Items = forModels(flat, shown)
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

// searchTrail lists the conversations, searches them, or prints one.
func searchTrail(ctx context.Context, w *workspace.Workspace, arguments searchArguments) (reply, error) {
	const maxReply = 40 << 10
	request := query.TrailRequest{ID: arguments.Trail, Words: cmp.Or(arguments.Words, arguments.Grep)}
	if request.ID == "all" {
		request.ID = ""
	}
	found, err := query.Trail(ctx, w, request)
	if err != nil {
		return reply{}, err
	}
	total := len(found.Conversations)
	found.Conversations = found.Conversations[:min(uint(total), cmp.Or(arguments.Limit, 30))]
	out := found.String()
	if len(out) > maxReply {
		out = text.Abridge(out, maxReply) + "The middle is left out. Search it with words.\n"
	}
	if more := total - len(found.Conversations); more > 0 {
		out += text.Count(more, "older conversation") + " not shown.\n"
	}
	return reply{text: text.Clean(out)}, nil
}
