package importer

import (
	"slices"
	"strings"
	"unicode"

	"git-session/cmd/git-session/internal/text"
)

const (
	statusColumns = "status state done progress 状態 状況 ステータス 進捗 状态 狀態 상태"
	textColumns   = "task title description item name feature what work step タスク 内容 項目 作業 任务 任務 描述 内容 內容 작업 항목 내용"
	// A table with one of these is a legend or a roll-up, and lists no work.
	otherColumns = "meaning symbol legend icon total count % percent 意味 合計"
)

// isTableRule recognises the line under a table's header.
func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
}

func cellsOf(row string) []string {
	row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, "\x00")
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|")
	}
	return cells
}

// columns returns the columns that have one of the names, the best first.
func columns(header []string, names string) []int {
	var found []int
	for name := range strings.FieldsSeq(names) {
		for i, cell := range header {
			if slices.Contains(strings.Fields(strings.Trim(text.Loose(cell), "*?")), name) && !strings.Contains(text.Loose(cell), " id") {
				found = append(found, i)
			}
		}
	}
	return found
}

// table reads rows that have a status as checklist items, and others as entries
// of the section's field.
func (r *reader) table(lines []string, field Field) {
	// Each row repeats the header in its context, and a row's own cells must fit there too.
	if len(lines[0]) > 2*maxLabel || slices.ContainsFunc(lines, func(row string) bool { return len(row) > maxJoined }) {
		r.keep(strings.Join(lines, "\n"))
		return
	}
	header := cellsOf(lines[0])
	status := columns(header, statusColumns)
	isRollUp := len(columns(header, otherColumns)) > 0 || len(columns(header, "phase")) > 0 && len(status) > 1
	listsWork := len(status) > 0 && field.isAnyOf(Unplaced, overview, Todo, Completed, Next)
	if isRollUp || len(lines) == 2 || field == Unplaced && !listsWork {
		r.keep(strings.Join(lines, "\n"))
		return
	}
	if r.topic || r.dropsContext(field) { // its rows cannot carry the header
		r.keep(lines[0])
	}
	for _, line := range lines[2:] {
		cells := cellsOf(line)
		if listsWork && len(cells) == len(header) && len(cells) > 1 && statusOf(cells[status[0]]) != Unplaced {
			r.row(header, cells, status[0], field)
			continue
		}
		filled := slices.DeleteFunc(cells, isEmpty)
		r.add(Entry{Field: field, Text: strings.Join(filled, " — "), Context: strings.Join(header, " — ")})
	}
}

// subjectOf returns the cell that says what a row is: that of a column with a telling name, else
// the first that is more than an id or a date. It is -1 if there is none.
func subjectOf(header, cells []string, status int) int {
	const shortID = 8
	candidates := columns(header, textColumns)
	for i := range cells {
		candidates = append(candidates, i)
	}
	for _, i := range candidates {
		isID := len(cells[i]) <= shortID && strings.ContainsAny(cells[i], "0123456789") || !strings.ContainsFunc(cells[i], unicode.IsLetter)
		if i != status && !isID && !isEmpty(cells[i]) {
			return i
		}
	}
	return -1
}

func (r *reader) row(header, cells []string, status int, section Field) {
	subject := subjectOf(header, cells, status)
	if subject < 0 && status > 0 && !isEmpty(cells[0]) {
		subject = 0
		cells[0] = header[0] + " " + cells[0]
	}
	if subject < 0 || isPlaceholder(cells[subject]) { // no item, but the other cells may say something
		r.keep(strings.Join(cells, " | "))
		return
	}
	var rest []string
	for i, cell := range cells {
		if i != subject && !isEmpty(cell) {
			rest = append(rest, header[i]+": "+cell)
		}
	}
	item := Entry{Field: statusOf(cells[status]), Text: cells[subject], Context: strings.Join(rest, "; "), Reason: cells[status]}
	r.addItem(item, section)
}
