package packet

import (
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// guides are the files that tell anyone how to work in a repository.
var guides = []string{"README.md", "README", "README.rst", "README.txt", "AGENTS.md", "CLAUDE.md", "PLAN.md"}

const (
	// KindDefaultStep is the kind of a resume step that nobody wrote.
	KindDefaultStep = "open"

	maxChangedToOpen = 8
	maxDefaultSteps  = 5
)

// ChangedFiles returns the files in play, the most recently changed first. The
// handoff may be nil.
func ChangedFiles(uncommitted []string, commits []task.Commit, handoff *record.Record) []string {
	lists := [][]string{uncommitted}
	for _, c := range commits {
		lists = append(lists, c.Files)
	}
	if handoff != nil {
		lists = append(lists, handoff.Handoff.Changed)
	}
	return record.Distinct(lists...)
}

// filesToOpen follows the resume steps, then the first open item. It lists only
// files that exist.
func (f *Facts) filesToOpen(p *Packet) []File {
	files := []File{}
	add := func(why string, limit int, candidates []string) {
		for _, candidate := range candidates {
			if limit != 0 && f.Exists(candidate) && !slices.ContainsFunc(files, func(file File) bool { return file.Path == candidate }) {
				files = append(files, File{Path: candidate, Why: why})
				limit--
			}
		}
	}
	const unlimited = -1
	add("named in the resume steps", unlimited, f.mentioned(p.Progress.ResumeSteps))
	if i := slices.IndexFunc(p.Checklist.Items, func(i Item) bool { return i.ID == p.Checklist.FirstID }); i >= 0 {
		item := p.Checklist.Items[i]
		add("for the first open item", maxChangedToOpen, slices.Concat(item.Files, PathWords(item.Text)))
	}
	handoff := f.State.Handoffs.Latest()
	if handoff != nil {
		add("named at the handoff", unlimited, handoff.Handoff.Files)
	}
	add("named in Next", unlimited, f.mentioned(p.Progress.Next))
	add("input of the brief", unlimited, f.mentioned(p.Brief.Inputs))
	if handoff != nil {
		add("changed before the handoff", maxChangedToOpen, handoff.Handoff.Changed)
	}
	add("uncommitted", maxChangedToOpen, f.Uncommitted)
	if handoff == nil {
		add("changed for this task", maxChangedToOpen, p.Progress.ChangedFiles)
	}
	forTask := len(files)
	add("project guide", unlimited, guides)
	for i := forTask; i < len(files); i++ {
		files[i].Guide = true
	}
	return files
}

// mentioned returns the paths that entries may mean. One in an imported file may
// be relative to that file's folder, or to a folder above it.
func (f *Facts) mentioned(entries []Entry) []string {
	var candidates []string
	for _, e := range entries {
		for _, word := range append([]string{strings.Trim(e.Text, "`")}, PathWords(e.Text)...) {
			for dir := path.Dir(e.importedFrom); ; dir = path.Dir(dir) {
				if candidate := path.Join(dir, word); f.Exists(candidate) {
					candidates = append(candidates, candidate)
					break
				}
				if dir == "." || dir == "/" {
					break
				}
			}
		}
	}
	return candidates
}

// PathWords returns the words of a text that look like paths. Japanese has no
// spaces, so each run of ASCII within a word is tried too.
func PathWords(s string) []string {
	isBreak := func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("`'\"()[]<>,;:#、。「」（）", r)
	}
	var words []string
	for _, word := range strings.FieldsFunc(s, isBreak) {
		for _, part := range append([]string{word}, strings.FieldsFunc(word, func(r rune) bool { return r > unicode.MaxASCII })...) {
			part = strings.TrimRight(strings.Trim(part, "*@"), ".!?")
			if strings.ContainsAny(part, "./") && !slices.Contains(words, part) {
				words = append(words, part)
			}
		}
	}
	return words
}

func defaultSteps(files []File, now time.Time) []Entry {
	steps := []Entry{}
	for _, file := range files {
		if !file.Guide && len(steps) < maxDefaultSteps {
			steps = append(steps, Entry{Kind: KindDefaultStep, Text: "Open " + file.Path, At: now.UTC().Truncate(time.Second)})
		}
	}
	return steps
}
