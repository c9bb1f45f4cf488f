package vault

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/store"
	"git-session/gitnotes/git"
)

func TestPruneTakesOnlyTheOldestSavePoints(t *testing.T) {
	dir, err := store.Open(new(git.Repository), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	v := Open(dir, "sha1")
	add := func(order int, why Why) string {
		id, err := v.Put(func(w io.Writer) error {
			_, err := fmt.Fprint(w, order)
			return err
		})
		entry := Entry{Path: "caf\xe9 \"1\"", Working: Version{Regular, id}}
		if err := cmp.Or(err, v.Update(&Manifest{ID: fmt.Sprint(order), Order: order, Why: why, Entries: []Entry{entry}})); err != nil {
			t.Fatal(err)
		}
		return id
	}
	discarded := add(0, Discarded)
	oldest := add(1, Saved)
	for i := range maxSavePoints {
		add(2+i, Saved)
	}
	pruneErr := v.Prune()
	all, err := v.List()
	if err := cmp.Or(pruneErr, err); err != nil || len(all) != maxSavePoints+1 || v.Has(oldest) || !v.Has(discarded) {
		t.Fatalf("%d snapshots are left, and error %v", len(all), err)
	}
	if got := all[0].Entries[0].Path; got != "caf\xe9 \"1\"" {
		t.Errorf("the path came back as %q", got)
	}
}

func TestCheckRefusesWhatIsNoFileOfTheWorkTree(t *testing.T) {
	file := Version{Regular, strings.Repeat("a", 40)}
	for _, e := range []Entry{
		{Path: "../a", Working: file},
		{Path: ".git/config", Working: file},
		{Path: "a", Working: Version{Regular, "../lock"}},
		{Path: "a", Staged: Version{"160000", file.ID}},
	} {
		if (&Manifest{Entries: []Entry{e}}).Check() == nil {
			t.Errorf("%+v passes", e)
		}
	}
}
