package recall

import (
	"cmp"
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// maxAround bounds the commits before one that are read, to tell which a record was made for.
const maxAround = 200

// An Origin is a commit with the tasks and the records behind it.
type Origin struct {
	task.Commit
	Tasks   []string
	Records []*record.Record
}

// An inquiry is the search for one commit's origin.
type inquiry struct {
	w        *workspace.Workspace
	finder   *Finder
	commit   task.Commit
	trailers []handoff.Trailers
	// graph holds the commits before it, and aside those of other branches.
	graph, aside *history.Graph
	// tips are those of the branches that the candidates were recorded on.
	tips map[string]string
	// merges say how the candidates' tasks came into the commit's history.
	merges map[string]history.Merge
}

// Behind returns what led to a commit. A record's note is on the commit that was HEAD. Unless it is
// about that one, it belongs to the next: as it was made, or as a rebase or a squash has made it again.
func (f *Finder) Behind(ctx context.Context, w *workspace.Workspace, id string) (Origin, error) {
	message, messageErr := w.History().Message(ctx, id)
	own, err := w.History().Graph(ctx, []string{id}, 1, "--root", "--diff-merges=first-parent")
	if err := cmp.Or(messageErr, err); err != nil || len(own.Commits) == 0 {
		return Origin{Commit: task.Commit{ID: id}}, err
	}
	q := &inquiry{w: w, finder: f, commit: own.Commits[0], trailers: handoff.ParseTrailers(message)}
	candidates, err := q.candidates(ctx)
	if err != nil {
		return Origin{}, err
	}
	origin := Origin{Commit: q.commit}
	for _, t := range q.trailers {
		origin.Tasks = append(origin.Tasks, t.Task)
	}
	whole, err := q.mergedTasks(ctx, candidates)
	if err != nil {
		return Origin{}, err
	}
	origin.Records, err = q.madeFor(ctx, candidates)
	for _, state := range whole {
		origin.Tasks = append(origin.Tasks, state.Name)
		for _, r := range state.Records {
			if isTelling(r) && !r.At.After(q.commit.At) {
				origin.Records = append(origin.Records, r)
			}
		}
	}
	slices.SortFunc(origin.Records, record.Compare)
	origin.Records = slices.CompactFunc(origin.Records, func(a, b *record.Record) bool { return a.ID == b.ID })
	for _, r := range origin.Records {
		origin.Tasks = append(origin.Tasks, r.Task)
	}
	origin.Tasks = record.Distinct(origin.Tasks)
	return origin, err
}

func isTelling(r *record.Record) bool {
	return r.IsLesson() || r.Kind == record.KindDone && !r.IsRecheck()
}

// candidates returns the records on the commit and its parent, those about its files, and
// those of the tasks that it names or that the reader is on.
func (q *inquiry) candidates(ctx context.Context) ([]*record.Record, error) {
	const maxFiles = 50
	current, err := q.w.Task(ctx)
	if err != nil {
		return nil, err
	}
	keys := []journal.IndexKey{journal.Commit(q.commit.ID), journal.Task(current)}
	for _, parent := range list.First(q.commit.Parents, 1) {
		keys = append(keys, journal.Commit(parent))
	}
	for _, t := range q.trailers {
		keys = append(keys, journal.Task(t.Task))
	}
	for _, file := range list.First(q.commit.Files(), maxFiles) {
		for _, name := range q.finder.Renames.Names(file) {
			keys = append(keys, journal.File(name))
		}
	}
	records, err := q.finder.Read(keys...)
	return slices.DeleteFunc(records, func(r *record.Record) bool {
		return !isTelling(r) && (r.Kind != record.KindClose || r.Commit != q.commit.ID)
	}), err
}

func (q *inquiry) madeFor(ctx context.Context, candidates []*record.Record) (records []*record.Record, err error) {
	var earlier []*record.Record
	for _, r := range candidates {
		switch {
		case r.Kind == record.KindClose || q.namesAnotherTask(r):
		case q.isCited(r):
			records = append(records, r)
		case r.About != "":
			if r.Commit == q.commit.ID || r.About == q.commit.Signature() {
				records = append(records, r)
			}
		case r.IsLesson() && q.mayLeadTo(r):
			earlier = append(earlier, r)
		}
	}
	if len(earlier) == 0 {
		return records, nil
	}
	if err := q.readAround(ctx, earlier); err != nil {
		return nil, err
	}
	for _, r := range earlier {
		isNext, err := q.isNextAfter(ctx, r)
		if err != nil {
			return nil, err
		}
		if isNext {
			records = append(records, r)
		}
	}
	return records, nil
}

// readAround reads the commits before this one and before some records, and apart from those,
// the ones that the records' branches have gone on to instead.
func (q *inquiry) readAround(ctx context.Context, records []*record.Record) (err error) {
	starts := []string{q.commit.ID}
	aside := []string{"^" + q.commit.ID}
	q.tips = make(map[string]string)
	for _, r := range records {
		starts = append(starts, r.Commit)
		if _, isKnown := q.tips[r.Branch]; isKnown {
			continue
		}
		if q.tips[r.Branch], err = q.w.Tree.BranchTip(ctx, r.Branch, q.w.Remotes().All); err != nil {
			return err
		}
		aside = append(aside, q.tips[r.Branch])
	}
	if q.graph, err = q.w.History().Graph(ctx, record.Distinct(starts), maxAround); err != nil {
		return err
	}
	q.aside, err = q.w.History().Graph(ctx, aside, maxAround)
	return err
}

func (q *inquiry) namesAnotherTask(r *record.Record) bool {
	return len(q.trailers) > 0 && !q.namesTaskOf(r)
}

func (q *inquiry) namesTaskOf(r *record.Record) bool {
	return slices.ContainsFunc(q.trailers, func(t handoff.Trailers) bool { return t.Task == r.Task })
}

// isCited reports whether a record has the commit as its evidence, or is the done of its change.
func (q *inquiry) isCited(r *record.Record) bool {
	if r.Kind == record.KindDone {
		if r.Sketch != nil && slices.ContainsFunc(r.Sketch.Parts, func(p record.Part) bool { return p.Commit == q.commit.ID }) {
			return true
		}
		return r.Sketch != nil && slices.ContainsFunc(q.commit.Edits, func(e task.Edit) bool {
			isAltered := slices.ContainsFunc(r.Sketch.Before, func(f record.File) bool { return f.Path == e.Path })
			return isAltered && slices.Contains(r.Files, record.File{Path: e.Path, Blob: e.New})
		})
	}
	return slices.ContainsFunc(r.Evidence, func(e record.Evidence) bool { return e.Kind == record.ByCommit && e.Ref == q.commit.ID })
}

func (q *inquiry) isOnParent(r *record.Record) bool {
	return len(q.commit.Parents) > 0 && r.Commit == q.commit.Parents[0]
}

// mayLeadTo goes by the author and the author's date, which a rebase keeps.
func (q *inquiry) mayLeadTo(r *record.Record) bool {
	const longest = 14 * 24 * time.Hour
	if q.isOnParent(r) && q.touches(r, q.commit) {
		return !r.At.After(q.commit.At) || r.IsBy(q.commit.Email)
	}
	if merge := q.merges[r.Task]; merge.Commit != "" && merge.Commit != q.commit.ID && !merge.IsOnLine { // its work came earlier
		return false
	}
	wait := q.commit.Authored.Sub(r.At)
	return r.Commit != q.commit.ID && r.IsBy(q.commit.Email) && wait >= 0 && wait < longest
}

// touches reports whether a commit changed a file that a record is tied to.
func (q *inquiry) touches(r *record.Record, c task.Commit) bool {
	named := r.Named()
	return slices.ContainsFunc(c.Files(), func(file string) bool { return closenessOf(named, r.Near, q.finder.Renames.Names(file)) != untied })
}

// isNextAfter reports whether the commit is the first of the record's author since the record:
// the first to touch its files, if it touches them.
func (q *inquiry) isNextAfter(ctx context.Context, r *record.Record) (bool, error) {
	before := q.graph.From(r.Commit, nil)
	isBefore := func(c task.Commit) bool { return slices.ContainsFunc(before, c.IsSameWork) }
	touches := q.touches(r, q.commit)
	follows := func(c task.Commit) bool {
		return c.ID != q.commit.ID && r.IsBy(c.Email) && !c.Authored.Before(r.At) && (!touches || q.touches(r, c)) && !isBefore(c)
	}
	switch {
	case isBefore(q.commit), q.cameFirstAside(r, follows):
		return false, nil
	case touches && q.isOnParent(r) && r.At.After(q.commit.At) && q.tips[r.Branch] != "": // it may be a sibling's
		return q.w.History().Contains(ctx, q.tips[r.Branch], q.commit.ID)
	case touches && q.isOnParent(r):
		return true, nil
	case !touches && len(before) > 0 && q.touches(r, before[0]): // it is about the commit that it was recorded on
		return false, nil
	}
	if slices.ContainsFunc(q.graph.From(q.commit.ID, nil), follows) {
		return false, nil
	}
	if touches || q.namesTaskOf(r) {
		return true, nil
	}
	// Nothing else ties the two, so they have to be on one branch.
	return q.w.History().Contains(ctx, q.tips[r.Branch], q.commit.ID)
}

// cameFirstAside reports whether a record's branch lacks the commit, in any form, and has an
// earlier one that follows the record.
func (q *inquiry) cameFirstAside(r *record.Record, follows func(task.Commit) bool) bool {
	own := q.aside.From(q.tips[r.Branch], nil)
	holdsIt := func(c task.Commit) bool { return c.IsSameWork(q.commit) || slices.Contains(c.Parents, q.commit.ID) }
	cameFirst := func(c task.Commit) bool { return follows(c) && !c.Authored.After(q.commit.Authored) }
	return !slices.ContainsFunc(own, holdsIt) && slices.ContainsFunc(own, cameFirst)
}

// mergedTasks returns the tasks that the commit brings in whole, as a squash or a merge does.
func (q *inquiry) mergedTasks(ctx context.Context, candidates []*record.Record) (whole []*task.State, err error) {
	const maxTasks = 40
	var names []string
	for _, t := range q.trailers {
		names = append(names, t.Task)
	}
	brought, err := q.broughtHandoff(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(candidates, func(a, b *record.Record) int { return record.Compare(b, a) })
	for _, r := range candidates {
		if r.Kind == record.KindClose || !r.At.After(q.commit.At) && (q.touches(r, q.commit) || q.isOnParent(r)) {
			names = append(names, r.Task)
		}
	}
	var others []*task.State
	for _, name := range list.First(record.Distinct([]string{brought}, names), maxTasks) {
		state, err := q.finder.StateOf(name)
		if err != nil {
			return nil, err
		}
		switch {
		case len(state.Records) == 0:
		case name == brought && len(q.trailers) == 0 && !hasEndAt(state, q.commit.ID), q.countTrailers(name) > 1, q.isClosedAsMerge(state):
			whole = append(whole, state)
		case !hasEndAt(state, q.commit.ID):
			others = append(others, state)
		}
	}
	q.merges, err = branches.MergesInto(ctx, q.w, others, q.commit.ID)
	for _, state := range others {
		if merge := q.merges[state.Name]; merge.Commit == q.commit.ID && merge.IsWhole {
			whole = append(whole, state)
		}
	}
	return whole, err
}

func hasEndAt(state *task.State, commit string) bool {
	return slices.ContainsFunc(state.Records, func(r *record.Record) bool { return r.End != nil && r.Commit == commit })
}

func (q *inquiry) countTrailers(name string) int {
	return len(slices.DeleteFunc(slices.Clone(q.trailers), func(t handoff.Trailers) bool { return t.Task != name }))
}

// isClosedAsMerge tells a close at a merge commit from one at the last commit of the task's own branch.
func (q *inquiry) isClosedAsMerge(state *task.State) bool {
	return state.Closed != nil && state.Closed.Commit == q.commit.ID && state.Closed.Branch != state.HomeBranch()
}

// broughtHandoff returns the task whose block the commit puts in the handoff file, or "".
func (q *inquiry) broughtHandoff(ctx context.Context) (string, error) {
	for _, file := range q.commit.Generated {
		content, _, err := q.w.Tree.FileAt(ctx, q.commit.ID, file)
		if block := handoff.Parse(content).Block; block != nil || err != nil {
			return cmp.Or(block, new(handoff.Block)).Task, err
		}
	}
	return "", nil
}
