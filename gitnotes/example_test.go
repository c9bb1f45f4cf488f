package gitnotes_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-git/go-git/v5/storage/memory"

	"git-session/gitnotes"
	"git-session/gitnotes/git"
)

// Any object id can carry a note.
const reviewed gitnotes.ID = "8f2c1d0e5b7a49368f2c1d0e5b7a49368f2c1d0e"

// Write a note to a repository on disk, and read it with stock git.
func Example() {
	ctx := context.Background()
	runner := git.Elsewhere(must(os.MkdirTemp("", "notes")))
	defer os.RemoveAll(runner.Dir)
	check(runner.Command("init", "-q", "--object-format=sha1").Run(ctx))

	disk := gitnotes.NewDisk(must(runner.Open(ctx)))
	defer disk.Close()
	store := gitnotes.New(disk)

	tip := must(store.Tip(ctx, "refs/notes/commits"))
	tree := must(store.Load(ctx, tip))
	check(tree.Set(ctx, reviewed, []byte("Looks good\n")))
	next := must(tree.Commit(ctx, gitnotes.Commit{Parents: []gitnotes.ID{tip}, Author: tester, Message: "Add a review"}))
	check(store.Swap(ctx, "refs/notes/commits", tip, next))

	fmt.Println(must(runner.Command("notes", "show", string(reviewed)).Text(ctx)))
	// Output: Looks good
}

func inMemory() *gitnotes.Store { return gitnotes.New(gitnotes.NewGoGit(memory.NewStorage())) }

func treeWith(ctx context.Context, store *gitnotes.Store, text string) *gitnotes.Tree {
	tree := must(store.Load(ctx, ""))
	check(tree.Set(ctx, reviewed, []byte(text)))
	return tree
}

func ExampleTree_List() {
	ctx := context.Background()
	tree := treeWith(ctx, inMemory(), "Looks good")
	for _, note := range must(tree.List(ctx)) {
		fmt.Printf("%.7s %s\n", note.Target, must(tree.Read(ctx, note.Target)))
	}
	// Output: 8f2c1d0 Looks good
}

func ExampleTree_Diff() {
	ctx := context.Background()
	store := inMemory()
	before := must(store.Load(ctx, ""))
	after := treeWith(ctx, store, "Looks good")
	for _, change := range must(before.Diff(ctx, after)) {
		fmt.Printf("%.7s added: %t\n", change.Target, change.Old == "")
	}
	// Output: 8f2c1d0 added: true
}

func ExampleTree_Merge() {
	ctx := context.Background()
	store := inMemory()
	ours := treeWith(ctx, store, "Looks good\n")
	theirs := treeWith(ctx, store, "Tested\n")
	check(ours.Merge(ctx, nil, theirs, gitnotes.Union))
	fmt.Printf("%s", must(ours.Read(ctx, reviewed)))
	// Output:
	// Looks good
	//
	// Tested
}

func ExampleStore_Swap() {
	ctx := context.Background()
	store := inMemory()
	first := must(treeWith(ctx, store, "first").Commit(ctx, gitnotes.Commit{Author: tester, Message: "First"}))
	second := must(treeWith(ctx, store, "second").Commit(ctx, gitnotes.Commit{Author: tester, Message: "Second"}))

	// Both writers saw no ref. The slower one must load the notes again and retry.
	fmt.Println(store.Swap(ctx, "refs/notes/commits", "", first))
	fmt.Println(errors.Is(store.Swap(ctx, "refs/notes/commits", "", second), gitnotes.ErrMoved))
	// Output:
	// <nil>
	// true
}
