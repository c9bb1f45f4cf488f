package setup

import (
	"context"
	"os"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/workspace"
)

// MergeRequest is what git gives a merge driver. The result replaces Ours.
type MergeRequest struct {
	Base   string `arg:""`
	Ours   string `arg:""`
	Theirs string `arg:""`
	Path   string `arg:"" optional:""`
}

// placeholder stands in for the block while git merges the text around it.
var placeholder = handoff.NewBlock("", "", "", "")

// MergeHandoff merges two versions of the handoff file. The text around the block
// is merged by git; the block is generated again. On a conflict outside the block
// it changes nothing, and git's own merge takes over.
func MergeHandoff(ctx context.Context, w *workspace.Workspace, request MergeRequest) error {
	paths := []string{request.Ours, request.Base, request.Theirs}
	var docs []handoff.Document
	for i, path := range paths {
		data, err := os.ReadFile(w.Paths.Absolute(path))
		if err != nil {
			return err
		}
		doc := handoff.Parse(string(data))
		name := "tmp/merge-" + string(rune('a'+i))
		if err := w.WorktreeDir.Write(name, []byte(doc.With(placeholder))); err != nil {
			return err
		}
		defer w.WorktreeDir.Remove(name) //nolint:errcheck // a scratch file
		docs = append(docs, doc)
		paths[i] = w.WorktreeDir.Path(name)
	}
	merged, err := w.Repo.Command(append([]string{"merge-file", "--stdout", "--quiet"}, paths...)...).Output(ctx)
	if err != nil {
		return fault.Refused("conflict", "%s conflicts outside the generated block", request.Path).Hint("settle that text; the next git session end renews the block")
	}
	block := mergedBlock(ctx, w, docs[0].Block, docs[2].Block)
	return os.WriteFile(w.Paths.Absolute(request.Ours), []byte(handoff.Parse(string(merged)).With(block)), 0o666)
}

// mergedBlock returns the current task's handoff. A rebase replays old commits, so
// there each keeps the block that it had. With a quiet footprint, no record gets into a commit.
func mergedBlock(ctx context.Context, w *workspace.Workspace, ours, theirs *handoff.Block) *handoff.Block {
	isReplay := w.Position.Operation != "" && w.Position.Operation != "merge"
	if theirs != nil && isReplay || w.Policy().IsQuiet() {
		return theirs
	}
	state, err := w.State(ctx)
	if err != nil {
		return ours
	}
	if len(state.Handoffs) == 0 || state.Closed != nil {
		if theirs != nil && (ours == nil || ours.Task != state.Name) {
			return theirs
		}
		return ours
	}
	// The work tree is in mid-merge, so items are judged by the commit that it began from.
	view, err := load.At(ctx, w, state, w.Position.Head, w.Position.Branch)
	if err != nil {
		return ours
	}
	block, err := handofffile.Render(w, handofffile.Packet(view, "not verified since the merge"), state)
	if err != nil {
		return ours
	}
	return block
}
