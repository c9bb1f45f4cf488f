package journal

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes/git"
)

func emptyDir(t *testing.T) *store.Dir {
	t.Helper()
	dir, err := store.Open(new(git.Repository), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dir.Close() })
	return dir
}

func TestIsLocalFindsExactlyWhatWasWrittenHere(t *testing.T) {
	j := &Journal{dir: emptyDir(t)}
	rapid.Check(t, func(t *rapid.T) {
		var size int64
		isLocal := make(map[*record.Record]bool)
		tx := new(Tx)
		for _, length := range rapid.SliceOfN(rapid.IntRange(0, 9000), 1, 12).Draw(t, "lengths") {
			r := &record.Record{Kind: record.KindNote, Task: `,"clock":9,`, At: time.Unix(1, 0), Text: strings.Repeat("x", length)}
			if err := tx.Add(r); err != nil {
				t.Fatal(err)
			}
			isLocal[r] = rapid.Bool().Draw(t, "is local")
			if !isLocal[r] {
				continue
			}
			lines := tx.lines[len(tx.lines)-1:]
			if rapid.Bool().Draw(t, "after damage") {
				lines = slices.Concat([][]byte{[]byte("damaged\n")}, lines)
			}
			var err error
			if size, err = j.appendLocalLog(size, lines); err != nil {
				t.Fatal(err)
			}
		}
		for r, want := range isLocal {
			if got := j.IsLocal(r); got != want && size > 0 {
				t.Fatalf("record %d of %d is local: %t, want %t", r.Clock, len(isLocal), got, want)
			}
		}
	})
}

func TestOutlineKeepsTheEndsOfEachSessionsNotes(t *testing.T) {
	ix := emptyIndex(emptyDir(t))
	for _, clock := range []int64{3, 1, 2, 5, 4, 6, 7, 8} {
		r := &record.Record{Kind: record.KindNote, Task: "t", Session: "a", Clock: clock, ID: fmt.Sprint(clock)}
		switch clock {
		case 2:
			r.Kind = record.KindTodo
		case 4:
			r.Cost = &record.Cost{Amount: "1"}
		case 6:
			r.Session = "b"
		}
		if err := ix.add(entry{Record: r}); err != nil {
			t.Fatal(err)
		}
	}
	entries, err := ix.outline(plainBuckets(), stored.isOfTask)
	var kept []string
	for _, e := range entries {
		kept = append(kept, e.ID)
	}
	slices.Sort(kept)
	if want := []string{"1", "2", "4", "6", "8"}; err != nil || !slices.Equal(kept, want) {
		t.Errorf("kept %v (%v), want %v", kept, err, want)
	}
}
