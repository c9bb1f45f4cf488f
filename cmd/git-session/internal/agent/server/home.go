package server

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/gitnotes/git"
)

// A home is the worktree that the server serves unless a call names another of its clone.
type home struct{ dir, clone string }

func homeAt(ctx context.Context, dir string) home {
	repo, err := git.Runner{Dir: dir}.Open(ctx)
	if err != nil {
		return home{dir: dir}
	}
	return home{dir: dir, clone: repo.CommonDir}
}

// findHome asks the client for its workspace, if the server was started outside any.
func (s *server) findHome(ctx context.Context, client *mcp.ServerSession) home {
	const patience = 3 * time.Second
	s.finding.Lock()
	defer s.finding.Unlock()
	params := client.InitializeParams()
	if s.home.clone != "" || params == nil || params.Capabilities == nil || params.Capabilities.RootsV2 == nil { //nolint:staticcheck // clients still offer roots
		return s.home
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := client.ListRoots(asking, nil) //nolint:staticcheck // as above
	if err != nil {
		return s.home
	}
	for _, root := range answer.Roots {
		if dir := pathOf(root.URI); dir != "" && s.home.clone == "" {
			s.home = homeAt(ctx, dir)
		}
	}
	return s.home
}

func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	if drive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(drive) != "" {
		return drive
	}
	return parsed.Path
}

// A place is what every tool may be told besides its own arguments.
type place struct {
	Worktree string `json:"worktree,omitempty"`
	Task     string `json:"task,omitempty"`
}

// open refuses another clone. The server runs outside the agent's sandbox, and a
// repository that the agent made could name any command as its check.
func (h home) open(ctx context.Context, env workspace.Env, at place) (*workspace.Workspace, error) {
	env.Dir = cmp.Or(at.Worktree, h.dir)
	env.Task = cmp.Or(at.Task, env.Task)
	opened, err := workspace.Open(ctx, env)
	if err == nil && h.clone != "" && opened.Repo.CommonDir != h.clone {
		opened.Close()
		return nil, fault.Usage("other-clone", "%s is not a worktree of the clone that this server serves", at.Worktree).Hint("git worktree list")
	}
	return opened, err
}
