package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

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
	return item
}

var notFinished = lazyPattern(`^(?:duplicate|dup of|won.?t ?(?:fix|do)|obsolete|superseded|not needed|no longer|cancel|invalid|abandon)`)

func byPriority(list []object) []object {
	priority := func(o object) float64 {
		number, _ := strconv.ParseFloat(o.text("priority"), 64) // without one, the file's order stands
		return number
	}
	slices.SortStableFunc(list, func(a, b object) int { return cmp.Compare(priority(a), priority(b)) })
	return list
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
	return &Document{Entries: separateNamesakes(items)}, nil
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
		for _, job := range tags[name].list("tasks") {
			if !job.has("title") || !job.has("status", "passes") {
				return nil, ErrUnknownJSON
			}
			id := strings.TrimPrefix(text.Clean(name)+"/"+job.text("id"), mainTag+"/")
			items = append(items, workItem(job, id))
			for _, part := range job.list("subtasks") {
				items = append(items, workItem(part, id+"."+part.text("id")))
			}
		}
		besides = append(besides, tags[name].rest("tasks"))
	}
	return checklist(items, "", strings.Join(besides, "; "))
}

func isBead(o object) bool {
	return o.has("id") && o.has("title") && o.has("issue_type", "priority") && o.has("created_at", "status")
}

// beads reads issues.jsonl. A deleted issue is none, and a line of another type is a note.
func beads(lines []object) (*Document, error) {
	if !slices.ContainsFunc(lines, isBead) {
		return nil, ErrUnknownJSON
	}
	var items, notes []Entry
	for _, line := range byPriority(lines) {
		switch kind := line.text("_type"); {
		case kind != "" && kind != "issue":
			notes = append(notes, Entry{Field: Note, Text: line.rest()})
		case line.text("status") != "tombstone":
			items = append(items, workItem(line, line.text("id")))
		}
	}
	return checklist(append(items, notes...), "", "")
}
