package packet

import (
	"path"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// guides are the files that tell anyone how to work in a repository.
var guides = []string{"README.md", "README", "README.rst", "README.txt", "AGENTS.md", "CLAUDE.md", "PLAN.md", "MEMORY.md"}

const (
	// KindDefaultStep is the kind of a resume step that nobody wrote.
	KindDefaultStep = "open"

	maxChangedToOpen = 6
	maxDefaultSteps  = 5
)

// ChangedFiles returns the files in play, the most recently changed first. The
// handoff may be nil.
func ChangedFiles(uncommitted []string, commits []task.Commit, handoff *record.Record) []string {
	lists := [][]string{uncommitted}
	for _, c := range commits {
		lists = append(lists, c.Files())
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
			candidate = f.renamed(candidate)
			isOurs := limit > 0 && strings.Contains(candidate, "/skills/session-") // init wrote it
			if limit != 0 && !isOurs && f.Exists(candidate) && !slices.ContainsFunc(files, func(file File) bool { return file.Path == candidate }) {
				files = append(files, File{Path: candidate, Why: why})
				limit--
			}
		}
	}
	const unlimited = -1
	add("named in the resume steps", unlimited, f.mentioned(p.Progress.ResumeSteps))
	if i := slices.IndexFunc(p.Checklist.Items, func(i Item) bool { return i.ID == p.Checklist.FirstID }); i >= 0 {
		item := p.Checklist.Items[i]
		add("for the first open item", maxChangedToOpen, slices.Concat(item.Files, text.NamedPaths(item.Text, f.Exists)))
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
	add("project guide", unlimited, append(slices.Clip(guides), f.MemoryFile))
	for i := forTask; i < len(files); i++ {
		files[i].Guide = true
	}
	return files
}

// renamed returns the present name of a path that one of the packet's texts names.
func (f *Facts) renamed(file string) string {
	for _, fate := range f.fates {
		if fate.Path == file {
			return fate.To
		}
	}
	return file
}

// mentioned returns the paths that entries name. One in an imported file may be relative
// to that file's folder, or to a folder above it.
func (f *Facts) mentioned(entries []Entry) (paths []string) {
	for _, e := range entries {
		locate := func(word string) bool {
			for dir := path.Dir(e.importedFrom); ; dir = path.Dir(dir) {
				if candidate := f.renamed(path.Join(dir, word)); f.Exists(candidate) {
					paths = append(paths, candidate)
					return true
				}
				if dir == "." || dir == "/" {
					return false
				}
			}
		}
		if !locate(strings.Trim(e.Text, "`")) {
			text.NamedPaths(e.Text, locate)
		}
	}
	return paths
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
