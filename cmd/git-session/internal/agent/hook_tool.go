package agent

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// tool counts file-changing steps. It starts git only when the settings have changed.
func (h *hook) tool(ctx context.Context) (out string, err error) {
	if !h.changesFiles() {
		return "", nil
	}
	err = update(ctx, h.state, stepsFile, func(state *stepState) error {
		if h.ToolUseID != "" && h.ToolUseID == state.LastCall {
			return nil
		}
		if stamp := h.settingsStamp(); stamp != state.Settings {
			_, err := h.withWorkspace(ctx, func(ctx context.Context, w *workspace.Workspace) (string, error) {
				state.Every = w.Settings(ctx).ReportEvery
				state.Settings = stamp
				return "", nil
			})
			if err != nil {
				return err
			}
		}
		if marker, err := h.state.Stat(workspace.ReportedFile); err == nil && !marker.ModTime().Equal(state.Reported) {
			state.Steps = 0
			state.Reported = marker.ModTime()
		}
		state.Steps++
		state.LastCall = h.ToolUseID
		if state.Steps >= state.Every && state.Every > 0 {
			out = h.context(Tool, fmt.Sprintf(`%s changed files since progress was last recorded. It is recorded with: git session note "what changed, and what is next", or git session done ITEM.`,
				text.Count(state.Steps, "step")))
			state.Steps = 0
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return out, nil
}

func (h *hook) settingsStamp() string {
	common, _ := os.ReadFile(filepath.Join(h.gitDir, "commondir"))
	stamp := "times:"
	for _, path := range []string{filepath.Join(h.gitDir, strings.TrimSpace(string(common)), "config"), filepath.Join(h.top, config.TeamFile)} {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprintf(" %x.%x", info.ModTime().UnixNano(), info.Size())
		}
	}
	return stamp
}
