package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// guides are the files that tell anyone how to work in a repository.
var guides = append(slices.Clip(introductions), "PLAN.md", "MEMORY.md")

// introductions are the guides that one reads once.
var introductions = []string{"README.md", "README", "README.rst", "README.txt", "AGENTS.md", "CLAUDE.md"}

// A File is one to open.
type File struct {
	Path string `json:"path"`
	Why  string `json:"why"`
	// Guide marks a file that is about the project, and not about this task.
	Guide   bool   `json:"guide,omitempty"`
	Content string `json:"content,omitempty"`
}

// IsIntroduction reports whether the file is listed only for someone who is new to the project.
func (f File) IsIntroduction() bool { return f.Guide && slices.Contains(introductions, f.Path) }

// ChangedFiles returns the files in play, the most recently changed first.
func ChangedFiles(uncommitted []string, commits []task.Commit) []string {
	return record.Distinct(uncommitted, slices.Concat(list.Map(commits, task.Commit.Files)...))
}

// RecordedChanges returns the files that a task's records say were changed: at the handoff, and in
// imported lists.
func RecordedChanges(state *task.State) (changed []string) {
	if handoff := state.Handoffs.Latest(); handoff != nil {
		changed = slices.Clone(handoff.Handoff.Changed)
	}
	for _, kind := range []record.Kind{record.KindNote, record.KindCompleted} {
		for _, r := range state.List(kind) {
			if r.Source != nil && r.Source.Changed != "" {
				changed = append(changed, r.Source.Changed)
			}
		}
	}
	return record.Distinct(changed)
}

// ChangedFiles returns all the files in play.
func (s *Situation) ChangedFiles() []string {
	return record.Distinct(ChangedFiles(s.Uncommitted, slices.Concat(s.Drift.Commits, s.OwnCommits)), RecordedChanges(s.State))
}

// fatesOf returns what became of the paths that a task's texts name, and some other lessons.
func fatesOf(v *task.View, others []task.Lesson) (fates []task.Fate) {
	add := func(more []task.Fate) {
		fates = append(fates, list.Where(more, func(fate task.Fate) bool { return !slices.Contains(fates, fate) })...)
	}
	for _, lesson := range slices.Concat(others, v.Tried, v.Cautions) {
		add(lesson.Fates)
	}
	for _, next := range v.Said {
		add(next.Fates)
	}
	return fates
}

func (s *Situation) fates() []task.Fate {
	others := slices.Clone(s.Memory)
	for _, ancestor := range s.Ancestors {
		others = append(others, ancestor.Lessons...)
	}
	return fatesOf(s.View, others)
}

const (
	maxChangedToOpen = 6
	unlimited        = -1
)

// A fileList collects the files to open. It takes only those that exist, each once.
type fileList struct {
	*task.View
	fates []task.Fate
	files []File
}

// FilesOfTask returns the files to open, as far as the records tell.
func FilesOfTask(v *task.View) []File {
	l := namedFiles(v, fatesOf(v, nil))
	l.addChanged(RecordedChanges(v.State))
	return l.withGuides("")
}

// FilesToOpen follows the resume steps, then the first open item, then what has changed.
func (s *Situation) FilesToOpen() []File {
	l := namedFiles(s.View, s.fates())
	l.add("uncommitted", maxChangedToOpen, s.Uncommitted)
	l.addChanged(s.ChangedFiles())
	return l.withGuides(s.MemoryFile)
}

func namedFiles(v *task.View, fates []task.Fate) *fileList {
	l := &fileList{View: v, fates: fates, files: []File{}}
	for _, step := range v.State.ResumeSteps() {
		l.add("named in the resume steps", unlimited, l.mentioned(step.Text, folderOf(step.Record)))
	}
	if item := v.First; item != nil {
		l.add("for the first open item", maxChangedToOpen, slices.Concat(item.Differing, item.Moved, item.Paths, text.NamedPaths(item.Text(), v.Reader.Exists)))
	}
	handoff := v.State.Handoffs.Latest()
	if handoff != nil {
		l.add("named at the handoff", unlimited, handoff.Handoff.Files)
	}
	for _, next := range v.Said {
		l.add("named in Next", unlimited, l.mentioned(next.Text, folderOf(next.Record)))
	}
	brief := v.State.Brief()
	for _, input := range brief.Inputs {
		l.add("input of the brief", unlimited, l.mentioned(input, cmp.Or(brief.Dir, folderOf(v.State.Revisions().Latest()))))
	}
	if handoff != nil {
		l.add("changed before the handoff", maxChangedToOpen, handoff.Handoff.Changed)
	}
	return l
}

func (l *fileList) addChanged(changed []string) {
	if len(l.State.Handoffs) == 0 {
		l.add("changed for this task", maxChangedToOpen, changed)
	}
}

func (l *fileList) withGuides(memoryFile string) []File {
	forTask := len(l.files)
	l.add("project guide", unlimited, append(slices.Clip(guides), memoryFile))
	for i := forTask; i < len(l.files); i++ {
		l.files[i].Guide = true
	}
	return l.files
}

func (l *fileList) add(why string, limit int, candidates []string) {
	for _, candidate := range candidates {
		candidate = l.renamed(candidate)
		isOurs := limit > 0 && strings.Contains(candidate, "/skills/session-") // init wrote it
		if limit == 0 || isOurs || !l.Reader.Exists(candidate) {
			continue
		}
		candidate = l.Reader.AsSpelled(candidate)
		if !slices.ContainsFunc(l.files, func(file File) bool { return file.Path == candidate }) {
			l.files = append(l.files, File{Path: candidate, Why: why})
			limit--
		}
	}
}

// renamed returns the present name of a path that one of the texts names.
func (l *fileList) renamed(file string) string {
	if i := slices.IndexFunc(l.fates, func(fate task.Fate) bool { return fate.Path == file }); i >= 0 {
		return l.fates[i].To
	}
	return file
}

// folderOf returns that of the file which a record was imported from, or else the top.
func folderOf(r *record.Record) string {
	if r.Source == nil {
		return "."
	}
	return path.Dir(r.Source.Path)
}

// mentioned returns the paths that a text names, from a folder or from one above it.
func (l *fileList) mentioned(words, folder string) (paths []string) {
	locate := func(word string) bool {
		for dir := folder; ; dir = path.Dir(dir) {
			if candidate := l.renamed(path.Join(dir, word)); l.Reader.Exists(candidate) {
				paths = append(paths, candidate)
				return true
			}
			if dir == "." || dir == "/" {
				return false
			}
		}
	}
	if !locate(strings.Trim(words, "`")) {
		text.NamedPaths(words, locate)
	}
	return paths
}
