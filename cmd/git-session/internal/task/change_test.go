package task

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/record"
)

func changeSeen(done record.Record, from Inputs) Change {
	var h history
	h.add(done)
	s := h.fold()
	return NewJudge(s, from).Item(s.Items[0]).Change
}

func TestWhatBecameOfAChange(t *testing.T) {
	const (
		old   = "def search():\n    return []\n"
		added = "def by_tag(tag):\n    return index[tag]\n"
		other = "def unrelated():\n    pass\n"
	)
	before := tree{"a.py": old}
	after := tree{"a.py": old + added}
	for _, c := range []struct {
		name string
		now  tree
		want Change
	}{
		{"untouched", after, Same},
		{"another file edited", tree{"a.py": old + added, "b.py": other}, Same},
		{"appended to", tree{"a.py": old + added + other}, Edited},
		{"reformatted", tree{"a.py": strings.ReplaceAll(old+added, "\n", " \r\n")}, Edited},
		{"renamed", tree{"b.py": old + added}, Edited},
		{"moved to a new file", tree{"a.py": other + old, "b.py": added}, Edited},
		{"written another way", tree{"a.py": old + "by_tag = index.get\n"}, Edited},
		{"reverted", before, Gone},
		{"reverted under other work", tree{"a.py": other + old}, Gone},
		{"deleted", tree{"b.py": other}, Gone},
	} {
		seen := &repository{files: c.now, commits: []Commit{{Edits: after.editsTo(c.now)}}}
		released := finishing(before, after)
		released.Sketch.Parts = nil
		for _, done := range []record.Record{finishing(before, after), released} {
			if got := changeSeen(done, Inputs{Code: seen}); got != c.want {
				t.Errorf("%s, with %d parts: got %s, want %s", c.name, len(done.Sketch.Parts), got, c.want)
			}
		}
	}
}

func TestACreatedFileIsFollowed(t *testing.T) {
	const content = "def by_tag(tag):\n    return index[tag]\n"
	after := tree{"new.py": content}
	for _, c := range []struct {
		name string
		now  tree
		want Change
	}{
		{"renamed", tree{"other.py": content}, Edited},
		{"made part of another", tree{"other.py": "import index\n" + content}, Edited},
		{"deleted", tree{"other.py": "import index\n"}, Gone},
	} {
		seen := &repository{files: c.now, commits: []Commit{{Edits: after.editsTo(c.now)}}}
		if got := changeSeen(finishing(tree{}, after), Inputs{Code: seen}); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestUncommittedWorkIsGoneOnlyWhereItWas(t *testing.T) {
	before := tree{"a.py": "first line\n"}
	after := tree{"a.py": "first line\nsecond line\n"}
	for _, c := range []struct {
		name string
		from Inputs
		want Change
	}{
		{"thrown away", Inputs{Basis: Basis{WorktreeID: "here"}, Code: &repository{files: before}}, Gone},
		{"stashed", Inputs{Basis: Basis{WorktreeID: "here"}, Code: &repository{files: before, stash: after}}, Absent},
		{"in another clone", Inputs{Basis: Basis{WorktreeID: "there"}, Code: &repository{files: before}}, Absent},
	} {
		if got := changeSeen(finishing(before, after), c.from); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

// TestOnlyARevertUndoesAChange inserts lines anywhere in a file, and then appends others.
func TestOnlyARevertUndoesAChange(t *testing.T) {
	numbered := func(word string, count int) (lines []string) {
		for i := range count {
			lines = append(lines, fmt.Sprintln(word, i))
		}
		return lines
	}
	file := func(parts ...[]string) tree { return tree{"f": strings.Join(slices.Concat(parts...), "")} }
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		old := numbered("old", 2+random.IntN(100))
		added := numbered("added", 1+random.IntN(100))
		later := numbered("later", 1+random.IntN(100))
		at := random.IntN(len(old))
		done := finishing(file(old), file(old[:at], added, old[at:]))
		for want, now := range map[Change]tree{Edited: file(old[:at], added, old[at:], later), Gone: file(old, later)} {
			if got := changeSeen(done, Inputs{Basis: Basis{WorktreeID: "here"}, Code: &repository{files: now}}); got != want {
				t.Fatalf("%d lines at %d of %d: got %s, want %s", len(added), at, len(old), got, want)
			}
		}
	}
}

func TestOwnEdits(t *testing.T) {
	const me = "dev@example.com"
	edit := func(path, from, to string) []Edit { return []Edit{{Path: path, Old: from, New: to}} }
	by := func(email string, edits []Edit) Commit {
		return Commit{ID: fmt.Sprint(edits), Email: email, Edits: edits}
	}
	for _, c := range []struct {
		name    string
		commits []Commit
		want    []Edit
	}{
		{"my commits", []Commit{by(me, edit("f", "2", "3")), by(me, edit("f", "1", "2"))}, edit("f", "1", "3")},
		{"uncommitted", []Commit{{Edits: edit("f", "1", "3")}}, edit("f", "1", "3")},
		{"a teammate's", []Commit{by("mate@example.com", edit("f", "1", "3"))}, nil},
		{"mine after a teammate's", []Commit{by(me, edit("f", "2", "3")), by("mate@example.com", edit("f", "1", "2"))}, edit("f", "2", "3")},
		{"brought by a merge", nil, nil},
	} {
		if got := OwnEdits(edit("f", "1", "3"), c.commits, func(c Commit) bool { return c.IsBy(me) }, new(record.Record)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

func TestWhatBecameOfAPart(t *testing.T) {
	const (
		old   = "first old line\nsecond old line\n"
		added = "new line one\nnew line two\nnew line three\nnew line four\n"
		tests = "test line one\ntest line two\ntest line three\n"
	)
	before := tree{"a": old, "b": "a line to remove\n" + old}
	after := tree{"a": added + old, "b": old, "test": tests}
	for _, c := range []struct {
		name, by string
		now      tree
		want     Change
		isIntact bool
	}{
		{"added to", "mate", tree{"a": added + old + "more\n", "b": old, "test": tests}, Edited, true},
		{"half edited", "mate", tree{"a": "new line one\nnew line two\n" + old, "b": old, "test": tests}, Edited, false},
		{"reverted, with the tests left", "mate", tree{"a": old, "b": old, "test": tests}, Gone, false},
		{"the same by its author", "", tree{"a": old, "b": old, "test": tests}, Edited, false},
		{"a minor part is back", "mate", tree{"a": added + old, "b": before["b"], "test": tests}, Edited, false},
		{"a file of it deleted", "mate", tree{"a": added + old, "b": old}, Edited, false},
		{"moved to a file that was there", "mate", tree{"a": old, "b": old + added, "test": tests}, Edited, true},
		{"rewritten", "mate", tree{"a": "another way\n" + old, "b": old, "test": tests}, Edited, false},
	} {
		var h history
		done := finishing(before, after)
		done.Author = "Dev <>"
		h.add(done)
		s := h.fold()
		later := Commit{ID: "later", Email: c.by, At: s.Records[0].At, Edits: after.editsTo(c.now)}
		got := NewJudge(s, Inputs{Code: &repository{files: c.now, commits: []Commit{later}}}).Item(s.Items[0])
		if got.Change != c.want || got.IsIntact != c.isIntact {
			t.Errorf("%s: got %s, intact %t", c.name, got.Change, got.IsIntact)
		}
	}
}

func TestPartsAreBounded(t *testing.T) {
	after := make(tree)
	for n := range 5000 {
		after[fmt.Sprint("file", n)] = fmt.Sprintf("line a %d\nline b %d\nline c %d\n", n, n, n)
	}
	if parts := finishing(tree{}, after).Sketch.Parts; len(parts) != maxParts {
		t.Errorf("%d parts", len(parts))
	}
}
