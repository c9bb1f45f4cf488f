package worktree

import (
	"bytes"
	"os"
	"path"

	"git-session/cmd/git-session/internal/list"
)

// PageMark ends the page that report --html writes.
const PageMark = "<!-- written by git session report -->\n"

// releasedPageMark is in the pages of release 0f72148, which have no other.
const releasedPageMark = ": the work</title>"

// IsReportPage reports whether a file is such a page, and so not the user's work.
func IsReportPage(file string) bool {
	const maxPage = 64 << 20
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxPage {
		return false
	}
	data, _ := os.ReadFile(file) // one that cannot be read is not ours
	isReleased := bytes.HasPrefix(data, []byte("<!doctype html>")) && bytes.Contains(list.First(data, 1024), []byte(releasedPageMark))
	return isReleased || bytes.HasSuffix(bytes.TrimSpace(data), bytes.TrimSpace([]byte(PageMark)))
}

// isNoWork knows the untracked files that the user did not make.
func (t *Tree) isNoWork(c Change) bool {
	switch extension := path.Ext(c.Path); {
	case !c.Untracked:
		return false
	case c.Nested:
		return t.isLinkedWorktree(c.Path)
	case extension == ".html" || extension == ".htm":
		return IsReportPage(t.path(c.Path))
	}
	return t.isPlaceholder(c.Path)
}
