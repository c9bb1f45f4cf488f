package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// ShowRequest names one record.
type ShowRequest struct {
	ID string `arg:"" help:"The id of a record or an item, a piece of its text, or a commit."`
}

// Shown is a record, with the later ones that are about it.
type Shown struct {
	entry.Entry
	Later []entry.Entry `json:"later"`
}

// Show returns one record whole, or what is behind a commit. A record's id goes before a
// commit, and a commit's id before a piece of text.
func Show(ctx context.Context, w *workspace.Workspace, request ShowRequest) (fmt.Stringer, error) {
	commit, err := w.Repo.Resolve(ctx, request.ID+"^{commit}")
	if err != nil { // a text is not always a revision that git can parse
		commit = ""
	}
	if commit != "" && (strings.HasPrefix(request.ID, "HEAD") || len(request.ID) > record.ShortLength && strings.HasPrefix(commit, request.ID)) {
		return explainCommit(ctx, w, commit)
	}
	found, among, err := w.FindRecord(ctx, request.ID)
	isByID := err == nil && (strings.HasPrefix(found.ID, request.ID) || strings.HasPrefix(found.Key, request.ID))
	if commit != "" && !isByID && (err != nil || strings.HasPrefix(commit, request.ID)) {
		return explainCommit(ctx, w, commit)
	}
	if err != nil {
		return nil, err
	}
	later := slices.DeleteFunc(slices.Clone(among), func(r *record.Record) bool { return r.Clock <= found.Clock || !isAbout(r, found) })
	shown := &Shown{entry.Whole(found, w.Env.Now()), entry.WholeList(later, w.Env.Now())}
	shown.Flag = flagsFor(among)[found.ID]
	return shown, nil
}

func isAbout(r, other *record.Record) bool {
	return r.Target == other.ID || r.Kind.IsItem() && other.Kind.IsItem() && r.Key == other.Key
}

func (s *Shown) String() string {
	var out strings.Builder
	field := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&out, "%-9s %s\n", label+":", text.OneLine(value))
			}
		}
	}
	fmt.Fprintf(&out, "%s %s\n", s.Kind, s.ID)
	field("Task", s.Task)
	field("Author", strings.TrimSuffix(s.Author+" <"+s.Email+">", " <>"))
	field("Date", s.At.Format("2006-01-02 15:04:05 MST")+" ("+s.Ago+")")
	field("Commit", strings.TrimSuffix(record.Short(s.Commit)+" on "+s.Branch, " on "))
	field("State", s.Flag)
	out.WriteString("\n" + report.Indented(s.Text) + "\n")
	field("Detail", s.Detail)
	field("File", record.Paths(s.Files)...)
	field("Near", s.Near...)
	if s.Source != nil {
		field("Under", s.Source.Context)
	}
	if h := s.Handoff; h != nil {
		field("Next", h.Next...)
		field("Step", h.Steps...)
		field("Open", h.Files...)
	}
	if p := s.Pause; p != nil {
		field("Phase", p.Phase)
		field("Next", p.Next)
	}
	if b := s.Brief; b != nil {
		for _, list := range b.Lists() {
			field(list.Name, *list.Entries...)
		}
	}
	if step := s.Step; step != nil {
		field("State", step.State)
		field("Command", step.Command)
	}
	if r := s.Result; r != nil {
		field("Machine", r.Machine)
		field("Code", r.Fingerprint)
		out.WriteString(strings.TrimPrefix(report.Indented(r.Output), "    \n"))
	}
	if len(s.Later) > 0 {
		out.WriteString("\n" + report.Log{Records: s.Later}.Text(false))
	}
	return strings.TrimRight(strings.ReplaceAll(out.String(), "\n\n\n", "\n\n"), "\n") + "\n"
}
