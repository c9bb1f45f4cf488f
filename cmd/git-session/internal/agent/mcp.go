package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/step/screen"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/usecase/resume"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

const packetURI = "git-session://packet"

// A server answers each call with a session of its own, so calls may run side by side.
type server struct {
	*mcp.Server
	env workspace.Env
	// clone is the git directory that the server was started in, if any.
	clone string
}

// Serve speaks MCP on the two streams until the client leaves. No child process
// gets either stream, and no tool grants trust.
func Serve(ctx context.Context, env workspace.Env, version string, out io.Writer) error {
	in := env.Stdin
	env.Stdin = strings.NewReader("")
	env.Progress = io.Discard
	env.Terminal = nil
	env.Edit = nil
	s := &server{env: env, Server: mcp.NewServer(&mcp.Implementation{Name: serverName, Version: version}, &mcp.ServerOptions{
		Instructions: "Keeps the state of the work in git notes. Call resume first, record as you go, and verify before you call anything done.",
	})}
	if repo, err := (git.Runner{Dir: env.Dir}).Open(ctx); err == nil {
		s.clone = repo.CommonDir
	}
	s.addTools()
	s.AddResource(&mcp.Resource{URI: packetURI, Name: "packet", MIMEType: "text/plain", Description: "Where the current task stands."}, s.readPacket)
	err := s.Run(ctx, newTransport(in, out))
	if errors.Is(err, io.EOF) || ctx.Err() != nil || err != nil && strings.HasSuffix(err.Error(), io.EOF.Error()) {
		return nil
	}
	return err
}

// A place is what every tool may be told besides its own arguments.
type place struct {
	Worktree string `json:"worktree,omitempty" help:"The absolute path of the worktree. The default is the one that the server was started in."`
	Task     string `json:"task,omitempty" help:"The task. The default is the current branch's."`
}

// open refuses another clone. The server runs outside the agent's sandbox, and a
// repository that the agent made could name any command as its check.
func (s *server) open(ctx context.Context, env workspace.Env, at place) (*workspace.Workspace, error) {
	env.Dir = cmp.Or(at.Worktree, env.Dir)
	env.Task = cmp.Or(at.Task, env.Task)
	opened, err := workspace.Open(ctx, env)
	if err == nil && s.clone != "" && opened.Repo.CommonDir != s.clone {
		opened.Close()
		return nil, fault.Usage("other-clone", "%s is not a worktree of the clone that this server was started in", at.Worktree).Hint("git worktree list")
	}
	return opened, err
}

// A reply is a tool's result: text for the model, and whether a gate said no.
type reply struct {
	text    string
	refused bool
}

// addTool offers a use case. Its schema comes from the request's struct.
func addTool[Request any](s *server, tool *mcp.Tool, handle func(context.Context, *workspace.Workspace, Request) (reply, error)) {
	input := schema.ForInput(reflect.TypeFor[Request]())
	if input.Properties == nil {
		input.Properties = make(map[string]*schema.Schema)
	}
	for name, property := range schema.ForInput(reflect.TypeFor[place]()).Properties {
		input.Properties[name] = property
	}
	validator, err := schema.New(input)
	if err != nil {
		panic(err) // the schemas are ours, and a test calls each tool
	}
	tool.InputSchema = forModels(input)
	s.AddTool(tool, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var remarks strings.Builder
		env := s.env
		env.Agent = agentOf(call.Session)
		env.Warn = func(message string) { remarks.WriteString("\nwarning: " + message) }
		env.Hint = func(string) {}
		var request Request
		answer, err := s.call(ctx, env, call.Params.Arguments, validator, &request, func(opened *workspace.Workspace) (reply, error) {
			return handle(ctx, opened, request)
		})
		if err != nil {
			answer.text, _ = report.JSON(report.Failure{Error: fault.From(err)})
		}
		return &mcp.CallToolResult{IsError: err != nil || answer.refused, Content: []mcp.Content{&mcp.TextContent{Text: answer.text + remarks.String()}}}, nil
	})
}

func (s *server) call(ctx context.Context, env workspace.Env, arguments json.RawMessage, validator *schema.Validator, request any, run func(*workspace.Workspace) (reply, error)) (reply, error) {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	}
	if err := validator.Check(arguments); err != nil {
		return reply{}, fault.Usage("usage", "%s", cmp.Or(strings.Join(validator.Explain(arguments), "; "), err.Error())).Hint("mend the arguments and call again")
	}
	var at place
	if err := errors.Join(json.Unmarshal(arguments, &at), json.Unmarshal(arguments, request)); err != nil {
		return reply{}, err
	}
	opened, err := s.open(ctx, env, at)
	if err != nil {
		return reply{}, err
	}
	defer opened.Close()
	return run(opened)
}

func agentOf(client *mcp.ServerSession) string {
	name := "mcp"
	if params := client.InitializeParams(); params != nil && params.ClientInfo != nil {
		name = cmp.Or(text.Shorten(text.OneLine(text.Clean(params.ClientInfo.Name)), 40), name)
	}
	for _, known := range Names() {
		if strings.Contains(strings.ToLower(name), known) {
			return known
		}
	}
	return name
}

func (s *server) readPacket(ctx context.Context, _ *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	opened, err := s.open(ctx, s.env, place{})
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	p, err := resume.Status(ctx, opened)
	if err != nil {
		return nil, err
	}
	shown, err := screen.Text(ctx, opened, p, screen.Shape{})
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: packetURI, MIMEType: "text/plain", Text: shown}}}, err
}
