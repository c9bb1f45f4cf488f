// Package server offers the use cases as MCP tools.
package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/render/screen"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

const packetURI = "git-session://packet"

// A server answers each call with a session of its own, so calls may run side by side.
type server struct {
	*mcp.Server
	env workspace.Env

	finding sync.Mutex
	home    home
}

// Serve speaks MCP on the two streams until the client leaves. No child process
// gets either stream, and no tool grants trust.
func Serve(ctx context.Context, env workspace.Env, version string, out io.Writer) error {
	in := env.Stdin
	env.Stdin = strings.NewReader("")
	env.Progress = io.Discard
	env.Terminal = nil
	env.Edit = nil
	s := &server{env: env, Server: mcp.NewServer(&mcp.Implementation{Name: client.ServerName, Version: version}, &mcp.ServerOptions{
		Instructions: "Keeps the state of the work. Record as you go, and verify before you call anything done.",
	})}
	s.home = homeAt(ctx, env.Dir)
	s.addTools()
	s.AddResource(&mcp.Resource{URI: packetURI, Name: "packet", MIMEType: "text/plain", Description: "Where the current task stands."}, s.readPacket)
	err := s.Run(ctx, newTransport(in, out))
	if errors.Is(err, io.EOF) || ctx.Err() != nil || err != nil && strings.HasSuffix(err.Error(), io.EOF.Error()) {
		return nil
	}
	return err
}

// A reply is a tool's result: text for the model, and whether a gate said no.
type reply struct {
	text    string
	refused bool
	// wrote has the reply name the task, or tasks if the call named its own.
	wrote bool
	tasks string
}

// addTool offers a use case. Its schema comes from the request's struct, and models are shown the
// arguments that are named.
func addTool[Request any](s *server, tool *mcp.Tool, shown string, handle func(context.Context, *workspace.Workspace, Request) (reply, error)) {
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
	tool.InputSchema = forModels(input, append(strings.Fields(shown), "worktree"))
	s.AddTool(tool, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var remarks strings.Builder
		env := s.env
		env.Agent = agentOf(call.Session)
		env.Warn = func(message string) { remarks.WriteString("\nwarning: " + message) }
		env.Hint = func(string) {}
		defer reportProgress(ctx, call)()
		var request Request
		answer, err := s.findHome(ctx, call.Session).call(ctx, env, call.Params.Arguments, validator, &request, func(opened *workspace.Workspace) (reply, error) {
			return handle(ctx, opened, request)
		})
		if err != nil {
			answer.text, _ = report.JSON(report.Failure{Error: fault.From(err)})
		}
		return &mcp.CallToolResult{IsError: err != nil || answer.refused, Content: []mcp.Content{&mcp.TextContent{Text: answer.text + remarks.String()}}}, nil
	})
}

func (h home) call(ctx context.Context, env workspace.Env, arguments json.RawMessage, validator *schema.Validator, request any, run func(*workspace.Workspace) (reply, error)) (reply, error) {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	}
	if err := validator.Check(arguments); err != nil {
		return reply{}, fault.Usage("usage", "%s", cmp.Or(strings.Join(validator.Explain(arguments), "; "), err.Error())).Hint("fix the arguments and call again")
	}
	var at place
	if err := errors.Join(json.Unmarshal(arguments, &at), json.Unmarshal(arguments, request)); err != nil {
		return reply{}, err
	}
	opened, err := h.open(ctx, env, at)
	if err != nil {
		return reply{}, err
	}
	defer opened.Close()
	answer, err := run(opened)
	if err != nil || !answer.wrote {
		return answer, err
	}
	name, err := opened.Task(ctx)
	answer.text = "Task: " + text.OneLine(cmp.Or(answer.tasks, name)) + "\n" + answer.text
	return answer, err
}

func agentOf(client *mcp.ServerSession) string {
	name := "mcp"
	if params := client.InitializeParams(); params != nil && params.ClientInfo != nil {
		name = cmp.Or(text.Shorten(text.OneLine(text.Clean(params.ClientInfo.Name)), 40), name)
	}
	for _, known := range registry.Names() {
		if strings.Contains(strings.ToLower(name), known) {
			return known
		}
	}
	return name
}

func (s *server) readPacket(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	opened, err := s.findHome(ctx, request.Session).open(ctx, s.env, place{})
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	situation, _, err := load.Situation(ctx, opened, remote.Fetched{})
	if err != nil {
		return nil, err
	}
	shown, _, err := screen.Text(ctx, opened, situation, screen.Shape{})
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: packetURI, MIMEType: "text/plain", Text: shown}}}, err
}
