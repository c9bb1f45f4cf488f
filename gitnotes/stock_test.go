package gitnotes_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

func run(t *testing.T, repo *git.Repository, stdin string, args ...string) string {
	return must(repo.Command(args...).WithStdin(strings.NewReader(stdin)).Text(t.Context()))
}

func TestStockGitAndWeReadEachOther(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		for _, size := range []int{3, 129, 1500} {
			t.Run(fmt.Sprint(format, "/", size), func(t *testing.T) {
				t.Parallel()
				repo, store := newRepository(t, "--object-format="+format)
				ours := commitNotes(t, store, "", numbered(0, size))
				check(store.Swap(t.Context(), ref, "", ours))

				var want []string
				for _, note := range must(must(store.Load(t.Context(), ours)).List(t.Context())) {
					want = append(want, fmt.Sprint(note.Blob, " ", note.Target))
				}
				if got := run(t, repo, "", "notes", "--ref", ref, "list"); len(want) != size || got != strings.Join(want, "\n") {
					t.Fatalf("git lists other notes than our %d", len(want))
				}

				// Git lays the whole tree out again, with a fanout of its own choice.
				object := gitnotes.ID(run(t, repo, "another\n", "hash-object", "-w", "--stdin"))
				run(t, repo, "", "notes", "--ref", ref, "add", "-m", "from git", string(object))
				run(t, repo, "", "gc", "-q")
				theirs := must(store.Tip(t.Context(), ref))
				changes := must(must(store.Load(t.Context(), ours)).Diff(t.Context(), must(store.Load(t.Context(), theirs))))
				added := gitnotes.Change{Target: object, New: store.Format().BlobID([]byte("from git\n"))}
				if len(changes) != 1 || changes[0] != added {
					t.Fatalf("Diff = %v, want only %v", changes, added)
				}

				check(store.Swap(t.Context(), ref, theirs, commitNotes(t, store, theirs, map[int]string{0: "", 1: "again\n"})))
				if got := run(t, repo, "", "notes", "--ref", ref, "show", string(target(store, 1))); got != "again" {
					t.Errorf("git shows %q", got)
				}
				run(t, repo, "", "fsck", "--strict")
			})
		}
	}
}

func TestEntriesThatAreNotNotesAreKept(t *testing.T) {
	repo, store := newRepository(t)
	blob := run(t, repo, "hello\n", "hash-object", "-w", "--stdin")
	inner := run(t, repo, "100644 blob "+blob+"\tinner.txt\n", "mktree")
	// "ab" is a file with the name that a fanout directory would have.
	root := run(t, repo, "100644 blob "+blob+"\tREADME\n100644 blob "+blob+"\tab\n040000 tree "+inner+"\tcd\n", "mktree")
	start := gitnotes.ID(run(t, repo, "", "commit-tree", "-m", "Start", root))

	grown := commitNotes(t, store, start, numbered(0, 1500))
	merged := must(store.Load(t.Context(), commitNotes(t, store, "", numbered(0, 2))))
	check(merged.Merge(t.Context(), nil, must(store.Load(t.Context(), start)), gitnotes.Union))

	for _, commit := range []gitnotes.ID{grown, must(merged.Commit(t.Context(), gitnotes.Commit{Author: tester, Message: "Merge"}))} {
		for _, path := range []string{"README", "ab", "cd/inner.txt"} {
			if got := run(t, repo, "", "cat-file", "blob", string(commit)+":"+path); got != "hello" {
				t.Errorf("%s holds %q", path, got)
			}
		}
	}
	if notes := must(must(store.Load(t.Context(), grown)).List(t.Context())); len(notes) != 1500 {
		t.Errorf("List gave %d notes", len(notes))
	}
	run(t, repo, "", "fsck", "--strict")
}

func TestATreeThatRepeatsItselfIsRefused(t *testing.T) {
	repo, store := newRepository(t)
	tree := run(t, repo, "", "mktree")
	for range 6 {
		var entries strings.Builder
		for n := range 256 {
			fmt.Fprintf(&entries, "040000 tree %s\t%02x\n", tree, n)
		}
		tree = run(t, repo, entries.String(), "mktree")
	}
	commit := gitnotes.ID(run(t, repo, "", "commit-tree", "-m", "Repeat", tree))
	if _, err := must(store.Load(t.Context(), commit)).List(t.Context()); !errors.Is(err, gitnotes.ErrMalformed) {
		t.Errorf("List: %v", err)
	}
}
