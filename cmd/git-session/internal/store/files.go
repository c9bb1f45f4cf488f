package store

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
)

// The precious files, which hold what cannot be had again. Released ones stay where they are.
const (
	Records    = "records.jsonl"
	Approvals  = "trusted.json"
	Steps      = "once"
	Vault      = "vault"
	WorktreeID = "worktree-id"
	AgentFiles = "agent-files.json"
)

// Precious lists them.
var Precious = []string{Records, Approvals, Steps, Vault, WorktreeID, AgentFiles}

// CacheDir holds the caches, but for the journal's index.
const CacheDir = "cache"

// A Cache is a file that saves work. Version changes with the rule that makes its value.
type Cache[T any] struct {
	Name    string
	Version int
}

type cached[T any] struct {
	Version int    `json:"version"`
	Inputs  string `json:"inputs"`
	Value   T      `json:"value"`
}

func (c Cache[T]) file() string { return CacheDir + "/" + c.Name + ".json" }

// Get returns the value that was put for the same inputs, or the zero value. The directory may be nil.
func (c Cache[T]) Get(d *Dir, inputs string) (value T, found bool) {
	if d == nil {
		return value, false
	}
	saved, _ := ReadJSON[cached[T]](d, c.file())
	if saved.Version != c.Version || saved.Inputs != inputs {
		return value, false
	}
	return saved.Value, true
}

// Put keeps a value if it can. Inputs stands for all that the value depends on.
func (c Cache[T]) Put(d *Dir, inputs string, value T) {
	if d != nil {
		_ = WriteJSON(d, c.file(), cached[T]{c.Version, inputs, value})
	}
}

// State is the name of a file that commands hand on to each other.
type State[T any] string

// Get returns the zero value for a file that is missing or damaged.
func (s State[T]) Get(d *Dir) T {
	value, _ := ReadJSON[T](d, string(s))
	return value
}

// Update changes the file under its lock, unless change fails.
func (s State[T]) Update(ctx context.Context, d *Dir, change func(*T) error) error {
	unlock, err := d.Lock(ctx, string(s)+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	value := s.Get(d)
	if err := change(&value); err != nil {
		return err
	}
	return WriteJSON(d, string(s), value)
}

// Set replaces the file in one step. Of several writers the last wins, so it needs no lock.
func (s State[T]) Set(d *Dir, value T) error { return WriteJSON(d, string(s), value) }

// ReadJSON reads a JSON file. A missing file gives the zero value and no error.
func ReadJSON[T any](d *Dir, file string) (T, error) {
	var value, zero T
	data, err := d.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return zero, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return zero, err
	}
	return value, nil
}

// WriteJSON writes a JSON file, as [Dir.Write] does, for a caller that holds a lock of its own.
func WriteJSON[T any](d *Dir, file string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return d.Write(file, append(data, '\n'))
}
