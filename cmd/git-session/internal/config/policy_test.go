package config

import (
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes/git"
)

func TestPolicy(t *testing.T) {
	const private = "this clone is private"
	files, err := store.OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	for settings, want := range map[string]Policy{
		"":                                   {Mode: Shared, Trailers: true, CommitHandoff: true},
		"trailers=false":                     {Mode: Shared, CommitHandoff: true},
		"trailers=false commithandoff=false": {Mode: NotesOnly},
		"push=notes trailers=no":             {Mode: Shared, CommitHandoff: true, BranchStays: "session.push is notes"},
		"private=true":                       {Mode: Private, BranchStays: private, NotesStay: private},
		"private=ture remote=(private)":      {Mode: Private, BranchStays: private, NotesStay: private},
		"private=true remote=mine":           {Mode: Private, BranchStays: private},
		"private=true remote=mine push=none": {Mode: Private, BranchStays: private, NotesStay: "session.push is none"},
	} {
		var r reader
		for setting := range strings.FieldsSeq(settings) {
			key, value, _ := strings.Cut(setting, "=")
			r.own = append(r.own, git.Setting{Key: "session." + key, Value: value})
		}
		if got := r.policy(files); got != want {
			t.Errorf("%s: got %+v, want %+v", settings, got, want)
		}
	}
}
