package agent

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
)

// An edit is one file before set-up and after it. Empty content means no file.
type edit struct {
	path          string
	existed       bool
	before, after string
}

// edits change files in memory, so that none is written unless every change succeeds.
type edits struct {
	// target returns the file that a path leads to, or why that may not be written.
	target func(path string) (string, error)
	read   func(path string) ([]byte, error)
	files  []*edit
}

// apply reports whether the file is now other than it was.
func (e *edits) apply(path string, change func(content string) (string, error)) (isChanged bool, err error) {
	target, unwritable := e.target(path)
	if unwritable != nil { // it matters only if there is something to write
		target = path
	}
	file, err := e.open(target)
	if err == nil {
		file.after, err = change(file.after)
		isChanged = file.after != file.before
	}
	if isChanged && strings.ContainsRune(file.after, 0) {
		unwritable = errors.New("it is not UTF-8 text")
	}
	if isChanged && err == nil {
		err = unwritable
	}
	if err != nil {
		return false, fault.Usage("agent-file", "cannot edit %s, so nothing was changed: %w", path, err).Hint("mend or move that file, then repeat the command")
	}
	return isChanged, nil
}

func (e *edits) open(path string) (*edit, error) {
	if i := slices.IndexFunc(e.files, func(file *edit) bool { return file.path == path }); i >= 0 {
		return e.files[i], nil
	}
	data, err := e.read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	file := &edit{path: path, existed: err == nil, before: string(data), after: string(data)}
	e.files = append(e.files, file)
	return file, nil
}

func (e *edits) changed() []*edit {
	return slices.DeleteFunc(slices.Clone(e.files), func(file *edit) bool { return file.after == file.before })
}
