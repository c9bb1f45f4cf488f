package gitnotes_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/storage/memory"
	"pgregory.net/rapid"

	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

const ref = "refs/notes/test"

var tester = gitnotes.Signature{Name: "Tester", Email: "tester@example.com", When: time.Unix(1_700_000_000, 0).UTC()}

func TestMain(m *testing.M) {
	for key, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": tester.Name, "GIT_AUTHOR_EMAIL": tester.Email,
		"GIT_COMMITTER_NAME": tester.Name, "GIT_COMMITTER_EMAIL": tester.Email,
	} {
		if err := os.Setenv(key, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// must panics, which fails the test or example with a stack trace.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newRepository(t *testing.T, initArgs ...string) (*git.Repository, *gitnotes.Store) {
	t.Helper()
	runner := git.Elsewhere(t.TempDir())
	check(runner.Command(append([]string{"init", "-q"}, initArgs...)...).Run(t.Context()))
	repo := must(runner.Open(t.Context()))
	disk := gitnotes.NewDisk(repo)
	t.Cleanup(func() { check(disk.Close()) })
	return repo, gitnotes.New(disk)
}

func eachBackend(t *testing.T, test func(*testing.T, *gitnotes.Store)) {
	t.Run("go-git", func(t *testing.T) { test(t, gitnotes.New(gitnotes.NewGoGit(memory.NewStorage()))) })
	for _, option := range []string{"--object-format=sha1", "--object-format=sha256", "--shared=group", "--bare"} {
		t.Run("disk"+option, func(t *testing.T) {
			t.Parallel()
			_, store := newRepository(t, option)
			test(t, store)
		})
	}
}

func target(store *gitnotes.Store, n int) gitnotes.ID {
	return store.Format().BlobID(fmt.Appendf(nil, "object %d\n", n))
}

// commitNotes applies edits to parent. An empty text removes the note.
func commitNotes(t *testing.T, store *gitnotes.Store, parent gitnotes.ID, edits map[int]string) gitnotes.ID {
	tree := must(store.Load(t.Context(), parent))
	for n, text := range edits {
		if text == "" {
			check(tree.Remove(t.Context(), target(store, n)))
		} else {
			check(tree.Set(t.Context(), target(store, n), []byte(text)))
		}
	}
	return must(tree.Commit(t.Context(), gitnotes.Commit{Parents: []gitnotes.ID{parent}, Author: tester, Message: "Edit notes"}))
}

func numbered(from, to int) map[int]string {
	notes := make(map[int]string)
	for n := from; n < to; n++ {
		notes[n] = fmt.Sprintf("note %d\n", n)
	}
	return notes
}

func TestReadBack(t *testing.T) {
	eachBackend(t, func(t *testing.T, store *gitnotes.Store) {
		tree := must(store.Load(t.Context(), commitNotes(t, store, "", numbered(0, 300))))
		if got := must(tree.Read(t.Context(), target(store, 7))); string(got) != "note 7\n" {
			t.Errorf("Read = %q", got)
		}
		if _, err := tree.Read(t.Context(), target(store, 300)); !errors.Is(err, gitnotes.ErrNotFound) {
			t.Errorf("Read of an absent note: %v", err)
		}
		var blobs []gitnotes.ID
		for _, note := range must(tree.List(t.Context())) {
			blobs = append(blobs, note.Blob)
		}
		var texts []string
		check(store.Blobs(t.Context(), blobs, func(_ gitnotes.Header, r io.Reader) error {
			texts = append(texts, string(must(io.ReadAll(r))))
			return nil
		}))
		slices.Sort(texts)
		if !slices.Equal(texts, slices.Sorted(maps.Values(numbered(0, 300)))) {
			t.Errorf("Blobs gave %d texts that differ from those written", len(texts))
		}
	})
}

func TestBadInputLeavesTheStoreUsable(t *testing.T) {
	eachBackend(t, func(t *testing.T, store *gitnotes.Store) {
		tip := commitNotes(t, store, "", numbered(0, 200))
		if _, err := store.Load(t.Context(), target(store, 1)); !errors.Is(err, gitnotes.ErrNotFound) {
			t.Errorf("Load of a missing commit: %v", err)
		}
		if _, err := store.Load(t.Context(), store.Format().BlobID([]byte("note 1\n"))); !errors.Is(err, gitnotes.ErrMalformed) {
			t.Errorf("Load of a blob: %v", err)
		}
		tree := must(store.Load(t.Context(), tip))
		if err := tree.Set(t.Context(), "../x", nil); err == nil {
			t.Error("Set took a target that is no id")
		}
		if notes := must(tree.List(t.Context())); len(notes) != 200 {
			t.Errorf("List gave %d notes", len(notes))
		}
	})
}

func TestSwapChecksTheOldValue(t *testing.T) {
	eachBackend(t, func(t *testing.T, store *gitnotes.Store) {
		first := commitNotes(t, store, "", numbered(0, 1))
		second := commitNotes(t, store, "", numbered(1, 2))
		for _, step := range []struct {
			old, next gitnotes.ID
			want      error
		}{
			{first, second, gitnotes.ErrMoved},
			{"", first, nil},
			{"", second, gitnotes.ErrMoved},
			{second, first, gitnotes.ErrMoved},
			{first, second, nil},
		} {
			if err := store.Swap(t.Context(), ref, step.old, step.next); !errors.Is(err, step.want) {
				t.Fatalf("Swap(%q, %q) = %v, want %v", step.old, step.next, err, step.want)
			}
		}
		if tip := must(store.Tip(t.Context(), ref)); tip != second {
			t.Errorf("Tip = %s, want %s", tip, second)
		}
	})
}

func TestParallelWritersAreAllKept(t *testing.T) {
	eachBackend(t, func(t *testing.T, store *gitnotes.Store) {
		const writers = 6
		var wg sync.WaitGroup
		for n := range writers {
			wg.Go(func() {
				for err := gitnotes.ErrMoved; err != nil; {
					tip := must(store.Tip(t.Context(), ref))
					err = store.Swap(t.Context(), ref, tip, commitNotes(t, store, tip, numbered(n, n+1)))
					if err != nil && !errors.Is(err, gitnotes.ErrMoved) && !strings.Contains(err.Error(), ".lock") {
						t.Error(err)
						return
					}
				}
			})
		}
		wg.Wait()
		tree := must(store.Load(t.Context(), must(store.Tip(t.Context(), ref))))
		if notes := must(tree.List(t.Context())); len(notes) != writers {
			t.Errorf("%d notes were kept, want %d", len(notes), writers)
		}
	})
}

func TestMerge(t *testing.T) {
	eachBackend(t, func(t *testing.T, store *gitnotes.Store) {
		base := commitNotes(t, store, "", numbered(0, 5))
		ours := commitNotes(t, store, base, map[int]string{0: "ours\n", 1: "", 2: "ours\n", 4: ""})
		theirs := commitNotes(t, store, base, map[int]string{0: "theirs\n", 3: "", 4: "kept\n", 5: "new\n"})
		tree := must(store.Load(t.Context(), ours))
		check(tree.Merge(t.Context(), must(store.Load(t.Context(), base)), must(store.Load(t.Context(), theirs)), gitnotes.Union))

		want := commitNotes(t, store, "", map[int]string{0: "ours\n\ntheirs\n", 2: "ours\n", 4: "kept\n", 5: "new\n"})
		if changes := must(tree.Diff(t.Context(), must(store.Load(t.Context(), want)))); len(changes) > 0 {
			t.Errorf("the merge differs from the wanted notes: %v", changes)
		}
	})
}

func TestMergeTakesNilForAnEmptySide(t *testing.T) {
	eachBackend(t, func(t *testing.T, store *gitnotes.Store) {
		tree := must(store.Load(t.Context(), commitNotes(t, store, "", numbered(0, 3))))
		check(tree.Merge(t.Context(), nil, nil, gitnotes.Union))
		if notes := must(tree.List(t.Context())); len(notes) != 3 {
			t.Errorf("with no base, %d of 3 notes are left", len(notes))
		}
		base := must(store.Load(t.Context(), commitNotes(t, store, "", numbered(0, 2))))
		check(tree.Merge(t.Context(), base, nil, gitnotes.Union))
		if notes := must(tree.List(t.Context())); len(notes) != 1 {
			t.Errorf("their side removed 2 of 3 notes, and %d are left", len(notes))
		}
	})
}

func TestDiffAgreesWithAMap(t *testing.T) {
	store := gitnotes.New(gitnotes.NewGoGit(memory.NewStorage()))
	rapid.Check(t, func(r *rapid.T) {
		before := numbered(0, rapid.IntRange(0, 200).Draw(r, "size"))
		edits := rapid.MapOf(rapid.IntRange(0, 260), rapid.SampledFrom([]string{"", "a\n", "b\n"})).Draw(r, "edits")
		blob := func(text string) gitnotes.ID {
			if text == "" {
				return ""
			}
			return store.Format().BlobID([]byte(text))
		}
		var want []gitnotes.Change
		for n, text := range edits {
			if before[n] != text {
				want = append(want, gitnotes.Change{Target: target(store, n), Old: blob(before[n]), New: blob(text)})
			}
		}
		slices.SortFunc(want, func(a, b gitnotes.Change) int { return strings.Compare(string(a.Target), string(b.Target)) })

		from := commitNotes(t, store, "", before)
		to := must(store.Load(t.Context(), commitNotes(t, store, from, edits)))
		if got := must(must(store.Load(t.Context(), from)).Diff(t.Context(), to)); !slices.Equal(got, want) {
			r.Fatalf("Diff = %v, want %v", got, want)
		}
	})
}

func TestALargeReadGivesEveryBlobOrNamesAMissingOne(t *testing.T) {
	const count = 6000 // enough for a git process of their own
	eachBackend(t, func(t *testing.T, store *gitnotes.Store) {
		var blobs, seen []gitnotes.ID
		for _, note := range must(must(store.Load(t.Context(), commitNotes(t, store, "", numbered(0, count)))).List(t.Context())) {
			blobs = append(blobs, note.Blob)
		}
		collect := func(_ gitnotes.Header, r io.Reader) error {
			seen = append(seen, store.Format().BlobID(must(io.ReadAll(r))))
			return nil
		}
		check(store.Blobs(t.Context(), blobs, collect))
		slices.Sort(seen)
		if len(seen) != count || !slices.Equal(seen, slices.Sorted(slices.Values(blobs))) {
			t.Errorf("Blobs gave %d texts that differ from those written", len(seen))
		}
		absent := target(store, 0)
		err := store.Blobs(t.Context(), slices.Insert(blobs, 3, absent), collect)
		if !errors.Is(err, gitnotes.ErrNotFound) || !strings.Contains(err.Error(), string(absent)) {
			t.Errorf("Blobs with a missing one: %v", err)
		}
	})
}
