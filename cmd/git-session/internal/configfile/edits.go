package configfile

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
)

// An Edit is one file before set-up and after it. Empty content means no file.
type Edit struct {
	Path          string
	Existed       bool
	Before, After string
}

// Edits change files in memory, so that none is written unless every change succeeds.
type Edits struct {
	// Target returns the file that a path leads to, or why that may not be written.
	Target func(path string) (string, error)
	Read   func(path string) ([]byte, error)
	files  []*Edit
}

// Apply reports whether the file is now other than it was.
func (e *Edits) Apply(path string, change func(content string) (string, error)) (isChanged bool, err error) {
	target, unwritable := e.Target(path)
	if unwritable != nil { // it matters only if there is something to write
		target = path
	}
	file, err := e.open(target)
	if err == nil {
		file.After, err = change(file.After)
		isChanged = file.After != file.Before
	}
	if isChanged && strings.ContainsRune(file.After, 0) {
		unwritable = errors.New("it is not UTF-8 text")
	}
	if isChanged && err == nil {
		err = unwritable
	}
	if err != nil {
		return false, fault.Usage("agent-file", "cannot edit %s, so nothing was changed: %w", path, err).Hint("fix or move that file, then repeat the command")
	}
	return isChanged, nil
}

func (e *Edits) open(path string) (*Edit, error) {
	if i := slices.IndexFunc(e.files, func(file *Edit) bool { return file.Path == path }); i >= 0 {
		return e.files[i], nil
	}
	data, err := e.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	file := &Edit{Path: path, Existed: err == nil, Before: string(data), After: string(data)}
	e.files = append(e.files, file)
	return file, nil
}

// Changed returns the files that are to be written.
func (e *Edits) Changed() []*Edit {
	return slices.DeleteFunc(slices.Clone(e.files), func(file *Edit) bool { return file.After == file.Before })
}
