//go:build unix

package main

import (
	"fmt"
	"path/filepath"
)

func (b *bench) snapshots() {
	ours := b.copyOf(small, "ours")
	theirs := b.copyOf(small, "stock")
	create := func(dir string, files, version int) {
		for n := range files {
			write(filepath.Join(dir, "new", filePath(n)), fmt.Sprintln(sentence(n), version))
		}
	}
	comparison{"`pause`, 3,000 new files", "`git stash -u`", func(n int) []step {
		create(ours, 3000, n)
		return []step{session(ours, "pause")}
	}, func(n int) []step {
		create(theirs, 3000, n)
		return []step{git(theirs, "stash", "-q", "-u")}
	}, 5, 1.5}.measure()

	withSavePoints := func(name string, count int) trial {
		dir := b.copyOf(small, name)
		create(dir, 60, 0)
		for n := range count {
			create(dir, 1, n)
			session(dir, "pause").do()
		}
		return always(session(dir, "status"))
	}
	comparison{"`status`, 200 save points", "one", withSavePoints("ours", 200), withSavePoints("stock", 1), *runs, 1.1}.measure()
}
