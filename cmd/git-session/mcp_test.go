package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCP(t *testing.T) {
	t.Parallel()
	w := newWorld(t, t.TempDir(), "a", "other")
	// This check would swallow the protocol, and break it, if it got the server's streams.
	w.sh("a", `git worktree add -q -b side ../side && git session init --check 'cat; echo "not JSON"; test -f fixed'`)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "codex-mcp-client"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: w.command("a", "git", "session", "mcp")}, nil)
	w.check(err)
	defer client.Close()

	expect := func(tool, arguments string, isError bool, want string) {
		t.Helper()
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Errorf("%s %s: %v", tool, arguments, err)
		} else if got := result.Content[0].(*mcp.TextContent).Text; result.IsError != isError || !strings.Contains(got, want) {
			t.Errorf("%s %s gave error %t and %q, want %t and %q", tool, arguments, result.IsError, got, isError, want)
		}
	}
	var names []string
	size := 0
	for tool, err := range client.Tools(t.Context(), nil) {
		w.check(err)
		names = append(names, tool.Name)
		encoded, err := json.Marshal(tool)
		w.check(err)
		size += len(encoded)
	}
	slices.Sort(names)
	if !slices.Equal(names, []string{"end", "pause", "record", "resume", "search", "verify"}) {
		t.Errorf("the tools are %v", names)
	}

	if size > 2500 {
		t.Errorf("the tools take %d bytes of every request", size)
	}

	expect("resume", `{}`, false, "Nothing is saved")
	expect("record", `{"ops":[{"op":"todo","text":"one"},{"op":"note","text":"-"}]}`, false, "todo ")
	expect("record", `{"ops":[{"op":"note","txt":"typo"}]}`, true, `line 1: field \"txt\" is unknown`)
	expect("verify", `{"command":["touch","ran"]}`, true, `field \"command\" is unknown`)
	expect("verify", `{}`, true, "not JSON")

	// A repeated call acts as the command line does, and not as a repeated batch.
	for _, goal := range []string{"A", "B", "A"} {
		expect("record", `{"ops":[{"op":"note","goal":true,"text":"`+goal+`"}]}`, false, "  "+goal+"\n")
	}
	expect("resume", `{}`, false, "\nGoal: A\n")

	expect("pause", `{"task":"side","next":"Go on"}`, false, "Task: side\npause ")

	var wg sync.WaitGroup
	for n := range 12 {
		worktree := filepath.Join(w.root, []string{"a", "side"}[n%2])
		wg.Go(func() {
			expect("record", fmt.Sprintf(`{"worktree":%q,"ops":[{"op":"tried","text":"call %d"}]}`, worktree, n), false, "tried ")
		})
	}
	wg.Wait()
	expect("search", `{"kind":"tried","task":"side","limit":2}`, false, "4 older records not shown")
	expect("search", `{"grep":"call 10"}`, false, "Dev (codex)")
	expect("search", `{"trail":"all"}`, false, "No conversation is kept")
	expect("search", `{"trail":"c1"}`, true, "no conversation here has the id")
	expect("search", `{"why":"app.txt:1"}`, false, "tried: call 11")
	expect("resume", fmt.Sprintf(`{"worktree":%q}`, filepath.Join(w.root, "other")), true, "other-clone")

	w.write("a/fixed", "")
	expect("end", `{"summary":"Fixed","next":["Release it"]}`, true, "choice-needed")
	expect("end", `{"commit":true}`, false, "main and notes pushed")
	packet, err := client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "git-session://packet"})
	w.check(err)
	if !strings.Contains(packet.Contents[0].Text, "\nNext: Release it\n") {
		t.Errorf("the packet is %q", packet.Contents[0].Text)
	}

	w.write("a/.gitsession", "[session \"check.team\"]\ncommand = touch ran\n")
	expect("verify", `{}`, true, "untrusted")
	w.sh("a", "test ! -e ran")
}

func TestMCPStartedElsewhereFindsTheRootAndReportsProgress(t *testing.T) {
	t.Parallel()
	w := newWorld(t, t.TempDir(), "a", "other")
	w.sh("a", `git session init --check 'until test -f .git/heard; do sleep 0.1; done'`)
	client := mcp.NewClient(&mcp.Implementation{Name: "cursor"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { w.write("a/.git/heard", "") },
	})
	client.AddRoots(&mcp.Root{URI: "file://" + filepath.Join(w.root, "a")}) //nolint:staticcheck // clients still offer roots
	transport := &mcp.CommandTransport{Command: w.command(".", "git", "session", "mcp")}
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"})
	w.check(err)
	defer session.Close()

	for arguments, want := range map[string]string{`{}`: "verify passed", fmt.Sprintf(`{"worktree":%q}`, filepath.Join(w.root, "other")): "other-clone"} {
		call := &mcp.CallToolParams{Name: "verify", Arguments: json.RawMessage(arguments), Meta: mcp.Meta{"progressToken": "p"}}
		result, err := session.CallTool(t.Context(), call)
		w.check(err)
		if got := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, want) {
			t.Errorf("%s gave %q", arguments, got)
		}
	}
}
