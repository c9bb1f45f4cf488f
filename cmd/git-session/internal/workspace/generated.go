package workspace

import (
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/handoff"
)

// IsGenerated reports whether a file is one that we write. Scans, fingerprints and commits' edits
// leave those out by themselves. With one handoff file for each task, a name alone could take in
// the user's own documents, so there the file must be the current task's or hold our block.
func (w *Workspace) IsGenerated(path string) bool {
	settings := w.Settings()
	if path == settings.HandoffFile || path == settings.HistoryFile {
		return true
	}
	prefix, suffix, perTask := strings.Cut(settings.HandoffFile, config.TaskPlaceholder)
	if !perTask || !strings.HasPrefix(path, prefix) || !strings.HasSuffix(path, suffix) {
		return false
	}
	if w.named != nil && path == settings.HandoffPath(w.named.task) {
		return true
	}
	if _, seen := w.hasBlock[path]; !seen {
		content, _ := w.Files.ReadStart(path, MaxFile)
		w.hasBlock[path] = handoff.Parse(string(content)).Block != nil
	}
	return w.hasBlock[path]
}

// GeneratedNames implements [history.Generated].
func (w *Workspace) GeneratedNames() string {
	return w.Settings().HandoffFile + "\n" + w.Settings().HistoryFile
}
