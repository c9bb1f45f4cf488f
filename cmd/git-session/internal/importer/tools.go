package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// This file has the lists of work that other tools keep.

// workItem reads a feature, a story, a task or a bead. Its id goes before its title, since
// titles repeat. A status that we do not know is kept as a mark, and counts as not done.
func workItem(o object, id string) Entry {
	subject := "description"
	if i := slices.IndexFunc([]string{"title", "name"}, func(name string) bool { return o.text(name) != "" }); i >= 0 {
		subject = []string{"title", "name"}[i]
	}
	item := Entry{Field: Todo, Text: cmp.Or(o.text(subject), id), Context: o.rest(subject, "id", "subtasks")}
	if id != "" && item.Text != id {
		item.Text = id + ": " + item.Text
	}
	status := strings.ToLower(o.text("status"))
	switch {
	case o.has("passes") && string(o["passes"]) == "true", !o.has("passes") && isListed(" done complete completed closed passed passing ", status):
		item.Field = Done
	case isListed(" cancelled canceled skipped ", status):
		item.Field = Skipped
	case status == "blocked":
		item.Field = BlockedItem
	case !isListed(" pending open todo ", status):
		item.Mark = text.Shorten(status, 20)
	}
	if reason := o.text("close_reason"); item.Field == Done && notFinished().MatchString(folded(reason)) {
		item.Field = Skipped
		status = reason
	}
	item.Reason = text.Shorten(status, maxLabel)
	item.IsReady = item.Field == Todo && (item.Mark == "" || isInProgress(item))
	return item
}

func isInProgress(item Entry) bool {
	return strings.Join(wordsOf(item.Mark), " ") == "in progress"
}

// inOrderOfWork puts first what is in progress, then what is ready, and adds the first of those as Next.
func inOrderOfWork(items []Entry) []Entry {
	rank := func(item Entry) int {
		switch {
		case item.IsReady && isInProgress(item):
			return 0
		case item.IsReady || item.Field != Todo:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(items, func(a, b Entry) int { return rank(a) - rank(b) })
	if first := list.Find(items, func(item Entry) bool { return item.IsReady }); first.IsReady {
		items = append(items, Entry{Field: Next, Text: first.Text})
	}
	return items
}

// ids returns a member that is a list of ids, which may be numbers.
func (o object) ids(name string) []string {
	var raw []json.RawMessage
	_ = json.Unmarshal(o[name], &raw) // anything else names none
	return list.Map(raw, func(id json.RawMessage) string { return strings.Trim(string(id), `"`) })
}

// openIDs returns the ids of the work that is neither finished nor given up.
func openIDs(work []object) []string {
	isOpen := func(o object) bool {
		return o.text("status") != "tombstone" && workItem(o, "").Field.isAnyOf(Todo, BlockedItem)
	}
	return list.Map(list.Where(work, isOpen), func(o object) string { return o.text("id") })
}

var notFinished = lazyPattern(`^(?:duplicate|dup of|won.?t ?(?:fix|do)|obsolete|superseded|not needed|no longer|cancel|invalid|abandon)`)

// byPriority puts the lowest number first, or "high" before "low". Without one, the file's order stands.
func byPriority(work []object) []object {
	priority := func(o object) float64 {
		named := map[string]float64{"critical": -2, "high": -1, "low": 1}
		number, _ := strconv.ParseFloat(o.text("priority"), 64) // a name is no number
		return cmp.Or(number, named[o.text("priority")])
	}
	slices.SortStableFunc(work, func(a, b object) int { return cmp.Compare(priority(a), priority(b)) })
	return work
}

// checklist returns the items as a document, with what the file says besides as a note.
func checklist(items []Entry, goal, besides string) (*Document, error) {
	if len(items) == 0 {
		return nil, ErrUnknownJSON
	}
	if i := slices.IndexFunc(items, func(item Entry) bool { return item.Text == "" }); i >= 0 {
		return nil, fmt.Errorf("its item %d has no title, description or id", i+1)
	}
	items[0].Context = strings.Trim(besides+"; "+items[0].Context, "; ")
	if goal != "" {
		items = slices.Insert(items, 0, Entry{Field: Goal, Text: goal})
	}
	return &Document{Entries: inOrderOfWork(separateNamesakes(items))}, nil
}

// featureList reads feature_list.json: a list with "description" and "passes", bare or as "features".
func featureList(wrapper object, features []object) (*Document, error) {
	if !slices.ContainsFunc(features, func(o object) bool { return o.has("passes") || wrapper != nil && o.has("status") }) {
		return nil, ErrUnknownJSON
	}
	var items []Entry
	for _, feature := range features {
		items = append(items, workItem(feature, feature.text("id")))
	}
	return checklist(items, "", wrapper.rest("features"))
}

// ralph reads prd.json, whose stories are worked on in order of priority.
func ralph(prd object) (*Document, error) {
	var items []Entry
	for _, story := range byPriority(prd.list("userStories")) {
		items = append(items, workItem(story, story.text("id")))
	}
	return checklist(items, prd.text("description"), prd.rest("userStories", "description"))
}

// taskMaster reads tasks.json, with its tasks at the top or under tags.
func taskMaster(file object) (*Document, error) {
	const mainTag = "master"
	tags := map[string]object{mainTag: file}
	if !file.has("tasks") {
		clear(tags)
		for name, raw := range file {
			var tag object
			if json.Unmarshal(raw, &tag) != nil || !tag.has("tasks") {
				return nil, ErrUnknownJSON
			}
			tags[name] = tag
		}
	}
	var items []Entry
	var besides []string
	for _, name := range record.Distinct([]string{mainTag}, slices.Sorted(maps.Keys(tags))) {
		jobs := byPriority(tags[name].list("tasks"))
		open := openIDs(jobs)
		for _, job := range jobs {
			if !job.has("title") || !job.has("status", "passes") {
				return nil, ErrUnknownJSON
			}
			items = append(items, taskMasterItems(job, strings.TrimPrefix(text.Clean(name)+"/"+job.text("id"), mainTag+"/"), open)...)
		}
		besides = append(besides, tags[name].rest("tasks"))
	}
	return checklist(items, "", strings.Join(besides, "; "))
}

// taskMasterItems returns a task and its subtasks. None is ready while it waits for an open one.
func taskMasterItems(job object, id string, open []string) []Entry {
	waitsFor := func(o object, open []string) bool {
		return slices.ContainsFunc(o.ids("dependencies"), func(other string) bool {
			return slices.Contains(open, strings.TrimPrefix(other, job.text("id")+"."))
		})
	}
	whole := workItem(job, id)
	whole.IsReady = whole.IsReady && (isInProgress(whole) || !waitsFor(job, open))
	items := []Entry{whole}
	parts := job.list("subtasks")
	openParts := openIDs(parts)
	for _, part := range parts {
		item := workItem(part, id+"."+part.text("id"))
		item.IsReady = item.IsReady && whole.IsReady && !waitsFor(part, openParts)
		items = append(items, item)
	}
	return items
}

func isBead(o object) bool {
	return o.has("id") && o.has("title") && o.has("issue_type", "priority") && o.has("created_at", "status")
}

// beads reads issues.jsonl. A deleted issue is none, and a line of another type is a note.
func beads(lines []object) (*Document, error) {
	if !slices.ContainsFunc(lines, isBead) {
		return nil, ErrUnknownJSON
	}
	open := make(map[string]bool)
	for _, id := range openIDs(lines) {
		open[id] = true
	}
	isOpenBlocker := func(link object) bool { return link.text("type") == "blocks" && open[link.text("depends_on_id")] }
	var items, notes []Entry
	for _, line := range byPriority(lines) {
		switch kind := line.text("_type"); {
		case kind != "" && kind != "issue":
			notes = append(notes, Entry{Field: Note, Text: line.rest()})
		case line.text("status") != "tombstone":
			item := workItem(line, line.text("id"))
			waits := line.text("defer_until") != "" || slices.ContainsFunc(line.list("dependencies"), isOpenBlocker)
			item.IsReady = item.IsReady && !waits
			items = append(items, item)
		}
	}
	return checklist(append(items, notes...), "", "")
}
