package redact

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/carry"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/workspace"
)

// redactTrail deletes the conversations that hold what is being redacted: the text that the user
// named, a line of the record, or a word of it that is long enough to be the secret itself.
// Target is nil if no record matches.
func redactTrail(ctx context.Context, w *workspace.Workspace, wanted string, target *record.Record) ([]report.Line, error) {
	var texts []string
	if text.Loose(wanted) != "" {
		texts = []string{wanted}
	}
	if target != nil {
		lines := strings.Split(target.Words(), "\n")
		for _, part := range list.First(slices.Concat(lines, strings.Fields(target.Words())), 2000) {
			if len(part) >= leastTelling || part == target.Text && part != "" {
				texts = append(texts, text.Prefix(part, 100))
			}
		}
	}
	transcript.Open(ctx, w) // or what is only there would come in afterwards
	count, err := trail.Redact(ctx, w, texts)
	if err == nil {
		var carried int
		carried, err = carry.Redact(ctx, w, texts)
		count = max(count, carried)
	}
	if count == 0 || err != nil {
		return nil, err
	}
	return []report.Line{report.OK("trail", "the trail of %s removed", text.Count(count, "conversation"))}, nil
}
