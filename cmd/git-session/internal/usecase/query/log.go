// Package query holds the commands that only read: log, show, why, tasks, report and render.
package query

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// LogRequest searches the records.
type LogRequest struct {
	All    bool                   `json:"all,omitempty" help:"Search every task."`
	Grep   string                 `json:"grep,omitempty" placeholder:"TEXT" help:"Only records that hold this text, in any letter case."`
	Words  string                 `json:"words,omitempty" placeholder:"TEXT" help:"Only records that hold all these words, in any order."`
	Kind   workspace.List[string] `json:"kind,omitempty" sep:"none" placeholder:"K" help:"Only records of this kind, such as decide, tried or verify."`
	Since  string                 `json:"since,omitempty" placeholder:"T" help:"Only records since then: 2d, yesterday, 2026-03-02 or handoff."`
	Until  string                 `json:"until,omitempty" placeholder:"T" help:"Only records up to then. A day is included."`
	Author string                 `json:"author,omitempty" placeholder:"NAME" help:"Only records of this person or agent."`
	Path   workspace.Files        `arg:"" optional:"" json:"path,omitempty" help:"Only records that touch these files or folders."`
}

// Log returns all the matching records, newest first.
func Log(ctx context.Context, w *workspace.Workspace, request LogRequest) (*report.Log, error) {
	if err := w.Accept(&request); err != nil {
		return nil, err
	}
	kinds, err := parseKinds(request.Kind)
	if err != nil {
		return nil, err
	}
	state, err := w.State(ctx)
	if err != nil {
		return nil, err
	}
	within, err := parsePeriod(request.Since, request.Until, state, w.Env.Now())
	if err != nil {
		return nil, err
	}
	records := state.Records
	if request.All {
		if records, err = w.Journal.All(ctx); err != nil {
			return nil, err
		}
	}
	flags := flagsFor(records)
	wanted := strings.ToLower(text.Normal(request.Grep))
	log := &report.Log{Records: []entry.Entry{}}
	for _, r := range slices.Backward(records) {
		if within.holdsRecord(r) && isByAuthor(request.Author, r.Author, r.Agent) && (kinds == nil || slices.Contains(kinds, r.Kind)) &&
			(wanted == "" || strings.Contains(strings.ToLower(text.Normal(r.Words())), wanted)) &&
			(request.Words == "" || text.HasWords(r.Words(), request.Words)) &&
			(len(request.Path) == 0 || slices.ContainsFunc(request.Path, func(path workspace.Path) bool { return touches(r, string(path)) })) {
			e := entry.Whole(r, w.Env.Now())
			e.Flag = flags[r.ID]
			log.Records = append(log.Records, e)
		}
	}
	return log, nil
}

// flagsFor says, by id, which records no longer stand.
func flagsFor(records []*record.Record) map[string]string {
	flags := make(map[string]string)
	for _, r := range records {
		switch r.Kind {
		case record.KindDrop:
			flags[r.Target] = task.Dropped
		case record.KindDecide, record.KindAnswer:
			for _, id := range r.Supersedes {
				flags[id] = "replaced by " + record.Short(r.ID)
			}
		}
	}
	return flags
}

func parseKinds(typed []string) ([]record.Kind, error) {
	aliases := map[string]record.Kind{"decision": record.KindDecide, "question": record.KindAsk, "result": record.KindVerify, "memory": record.KindRemember}
	var kinds []record.Kind
	for _, name := range strings.FieldsFunc(strings.ToLower(strings.Join(typed, ",")), func(r rune) bool { return r == ',' }) {
		kind := cmp.Or(aliases[name], record.Kind(name))
		if !slices.Contains(record.Kinds, kind) {
			return nil, fault.Usage(fault.NotFound, "no kind of record is named %q", name).Hint("use one of: %s", strings.Trim(fmt.Sprint(record.Kinds), "[]"))
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}

// touches reports whether a record lists a path or a file below it, or names it
// in its text.
func touches(r *record.Record, wanted string) bool {
	paths := slices.Concat(record.Paths(r.Files), r.Near)
	for _, evidence := range r.Evidence {
		paths = append(paths, evidence.Ref)
	}
	if r.Handoff != nil {
		paths = slices.Concat(paths, r.Handoff.Files, r.Handoff.Changed)
	}
	if r.Result != nil {
		paths = slices.Concat(paths, record.Paths(r.Dirty), r.Result.Paths)
	}
	matches := func(p string) bool {
		p = path.Clean(p)
		return p == wanted || p == path.Base(wanted) || strings.HasPrefix(p, wanted+"/") || strings.HasPrefix(wanted, p+"/")
	}
	return wanted == "." || slices.ContainsFunc(paths, matches) || len(text.NamedPaths(r.Words(), matches)) > 0
}
