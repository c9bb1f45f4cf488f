// Package gitnotes reads and writes git notes.
//
// A notes ref, such as refs/notes/commits, points to a commit whose tree maps
// object ids to blobs of text. A [Store] loads that tree as a [Tree], which is
// read lazily, edited in memory, and written with [Tree.Commit]. Nothing is
// visible to others until [Store.Swap] moves the ref:
//
//	for {
//		tip, _ := store.Tip(ctx, ref)
//		tree, _ := store.Load(ctx, tip)
//		tree.Set(ctx, target, text)
//		next, _ := tree.Commit(ctx, gitnotes.Commit{Parents: []gitnotes.ID{tip}, Author: me, Message: "Add a note"})
//		if err := store.Swap(ctx, ref, tip, next); !errors.Is(err, gitnotes.ErrMoved) {
//			return err
//		}
//	}
//
// Unlike "git notes append", that loop loses nothing to a parallel writer.
//
// Trees may have any fanout, even a mixed one, and entries that are not notes
// are kept. Stock git reads what this package writes, and the reverse.
//
// There are two back ends. [NewDisk] works on a repository on disk, with SHA-1
// or SHA-256 and any ref storage. [NewGoGit] works on any go-git storer.
package gitnotes
