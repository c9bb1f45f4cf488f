package ops

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/importer"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

var reportKinds = map[importer.Field]record.Kind{
	importer.Unplaced: record.KindNote, importer.Note: record.KindNote, importer.Changed: record.KindNote, importer.Goal: record.KindGoal,
	importer.Completed: record.KindCompleted, importer.Verification: record.KindClaim, importer.Blocked: record.KindBlocker,
	importer.Next: record.KindNext, importer.Resume: record.KindStep, importer.Tried: record.KindTried, importer.Caution: record.KindCaution,
	importer.Decided: record.KindDecide, importer.Questions: record.KindAsk,
	importer.Todo: record.KindTodo, importer.Done: record.KindDone, importer.Skipped: record.KindSkip, importer.BlockedItem: record.KindBlock,
}

// A saying identifies what a record says, across readings of a file. An item is the same in any state.
type saying struct {
	kind record.Kind
	text string
}

func sayingOf(kind record.Kind, words string) saying {
	if kind.IsItem() {
		kind = record.KindTodo
	}
	return saying{kind, text.Normal(words)}
}

// importEntries has the task follow a file: what it no longer says is withdrawn, what is new is
// added, and what the user has changed since stays.
func importEntries(tx *workspace.Tx, file imported) error {
	var records []record.Record
	unplaced := make(map[saying]bool)
	for _, entry := range file.Entries {
		for _, piece := range text.Split(entry.Text, workspace.MaxText) {
			records = append(records, recordOf(tx.State.Name, file.source, entry, piece))
			unplaced[sayingOf(reportKinds[entry.Field], piece)] = entry.Field == importer.Unplaced
		}
	}
	if err := withdraw(tx, file, records); err != nil {
		return err
	}
	earlier := tx.State.ImportOf(file.source)
	skipped := shownTexts(tx.State)
	for _, r := range earlier.Records {
		isStale := r.Kind == record.KindDecide && r.Source.Blob != file.source.Blob // its evidence is the file as it was
		skipped[sayingOf(r.Kind, r.Text)] = earlier.IsTouched(r) || !r.Kind.IsItem() && !isStale
	}
	notes := 0
	for _, r := range records {
		before := len(tx.Added)
		if skipped[sayingOf(r.Kind, r.Text)] {
			continue
		}
		if err := importRecord(tx, r); err != nil {
			return err
		}
		if unplaced[sayingOf(r.Kind, r.Text)] && len(tx.Added) > before {
			notes++
		}
	}
	if notes > 0 {
		tx.Notice("git session log --kind note", "%s of %s had no field, and %s kept word for word as %s",
			text.Count(notes, "part"), file.source.Path, text.Agree(notes, "is", "are"), text.Agree(notes, "a note", "notes"))
	}
	return nil
}

func recordOf(taskName string, source record.Source, entry importer.Entry, words string) record.Record {
	source.Context = entry.Context
	source.Changed = entry.Path
	source.Heading = text.Shorten(strings.Trim(entry.Heading, "*_ :："), 40)
	source.IsNotNext = entry.Field == importer.Todo && !entry.IsReady
	r := record.Record{Kind: reportKinds[entry.Field], Text: words, Body: record.Body{Source: &source}}
	switch {
	case r.Kind == record.KindDecide:
		r.Evidence = []record.Evidence{{Kind: record.ByFile, Ref: source.Path, Blob: source.Blob}}
	case r.Kind.IsItem():
		r.Key = record.ItemKey(taskName, words)
	}
	if r.Kind == record.KindSkip || r.Kind == record.KindBlock {
		r.Reason = entry.Reason
	}
	if entry.Mark != "" {
		r.Item = &record.Item{Mark: entry.Mark}
	}
	return r
}

// withdraw drops what an earlier reading recorded and the file no longer says. Steps are in
// order, so a list of them that has changed goes whole.
func withdraw(tx *workspace.Tx, file imported, now []record.Record) error {
	if !file.isFollowed {
		return nil
	}
	earlier := tx.State.ImportOf(file.source)
	standing := slices.DeleteFunc(slices.Clone(earlier.Records), func(r *record.Record) bool { return earlier.IsTouched(r) || tx.State.IsDropped(r.ID) })
	place := make(map[saying]int)
	for i, r := range slices.Backward(now) {
		place[sayingOf(r.Kind, r.Text)] = i + 1
	}
	for _, kind := range []record.Kind{record.KindNext, record.KindStep} {
		if hasNewOrder(kind, earlier.Records, now, place) {
			maps.DeleteFunc(place, func(said saying, _ int) bool { return said.kind == kind })
		}
	}
	var drops []record.Record
	for _, r := range standing {
		if place[sayingOf(r.Kind, r.Text)] == 0 {
			drop := dropOf(r)
			drop.Text = fmt.Sprintf("%s %q", r.Kind, text.Shorten(text.OneLine(r.Text), 120)) + ", which " + file.source.Path + " no longer says"
			drop.Source = &file.source
			drops = append(drops, drop)
		}
	}
	return tx.Add(drops...)
}

// hasNewOrder reports whether adding the new records of a kind at the end would put them out of order.
func hasNewOrder(kind record.Kind, earlier []*record.Record, now []record.Record, place map[saying]int) bool {
	var places []int
	for _, r := range earlier {
		if at := place[sayingOf(r.Kind, r.Text)]; r.Kind == kind && at > 0 {
			places = append(places, at)
		}
	}
	for _, r := range now {
		if at := place[sayingOf(r.Kind, r.Text)]; r.Kind == kind && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return !slices.IsSorted(places)
}

// shownTexts returns what the progress note shows under each kind, which it may
// have derived from records of other kinds.
func shownTexts(state *task.State) map[saying]bool {
	shown := map[saying]bool{sayingOf(record.KindGoal, state.CurrentGoal()): true}
	for _, r := range state.List(record.KindCompleted) {
		shown[sayingOf(record.KindCompleted, r.Text)] = true
	}
	for _, item := range state.Items {
		if item.Recorded() == task.Done {
			shown[sayingOf(record.KindCompleted, item.Text())] = true
		}
	}
	for _, d := range state.Decisions {
		shown[sayingOf(record.KindDecide, d.Statement())] = true
	}
	for _, q := range state.Questions {
		shown[sayingOf(record.KindAsk, q.Text)] = true
	}
	for _, line := range state.SaidNext() {
		shown[sayingOf(record.KindNext, line.Text)] = true
	}
	for _, line := range state.ResumeSteps() {
		shown[sayingOf(record.KindStep, line.Text)] = true
	}
	return shown
}

func importRecord(tx *workspace.Tx, r record.Record) error {
	switch {
	case r.Kind.IsItem():
		return importItem(tx, r)
	case r.Kind == record.KindDecide:
		if same := tx.State.Find(r.Kind, r.Text); same != nil && same.Source != nil && same.Source.Blob != r.Source.Blob && same.Source.IsSameFile(*r.Source) {
			r.Supersedes = []string{same.ID}
			return tx.Add(r)
		}
		return addDecision(tx, r)
	case r.Kind == record.KindAsk:
		return addQuestion(tx, r)
	}
	return addText(tx, r)
}

// importItem leaves an item alone once anyone has changed its state here. Only the file that
// finished one can open it again.
func importItem(tx *workspace.Tx, r record.Record) error {
	item := tx.State.Item(r.Key)
	if item == nil {
		return tx.Add(r)
	}
	current := item.Current()
	isUsers := len(item.Changes) > 0 && current.Source == nil
	isOpen := item.Recorded() == task.Todo
	isFiles := func(known *record.Record) bool {
		return known.Key == r.Key && known.Source != nil && known.Source.IsSameFile(*r.Source) && !tx.State.IsDropped(known.ID)
	}
	if isOpen && r.Kind == record.KindTodo && item.First.Source != nil && !isFiles(item.First) && !slices.ContainsFunc(tx.State.Records, isFiles) {
		return tx.Add(r) // so that it stays if the other file lets it go
	}
	if isUsers || current.Kind == r.Kind || r.Kind == record.KindTodo && (isOpen || !current.Source.IsSameFile(*r.Source)) {
		tx.Skip(current)
		return nil
	}
	if r.Kind == record.KindTodo {
		r.Kind = record.KindReopen
	}
	r.Supersedes = item.Changes.IDs()
	return tx.Add(r)
}
