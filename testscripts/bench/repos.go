//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A shape is the size of a repository.
type shape struct {
	name           string
	files, commits int
	// records is the number in all, and current that in the current task.
	records, current int
}

var (
	large   = shape{"large", 5000, 20_000, 100_000, 1000}
	small   = shape{"small", 5000, 20_000, 10, 10}
	busy    = shape{"busy", 5000, 20_000, 2000, 2000}
	wide    = shape{"wide", 50_000, 100, 1000, 1000}
	longRun = shape{"long", 5000, 100, 10_000, 10_000}
)

type bench struct{ root string }

func (b *bench) path(names ...string) string {
	return filepath.Join(append([]string{b.root}, names...)...)
}

// fresh returns a new, empty directory.
func (b *bench) fresh(name string) string {
	check(os.RemoveAll(b.path(name)))
	check(os.MkdirAll(b.path(name), 0o755))
	return b.path(name)
}

// repo returns a repository with records, a handoff and a current verify result,
// after "git gc". It is built once.
func (b *bench) repo(s shape) string {
	dir := b.path(s.name)
	finished := b.path(s.name + ".built")
	if _, err := os.Stat(finished); err == nil {
		return dir
	}
	log.Printf("building %s: %+v", dir, s)
	git(b.fresh(s.name), "init", "-q").do()
	git(dir, "fast-import", "--quiet").from(b.history(s)).do()
	git(dir, "reset", "-q", "--hard").do()
	const ownRecords = 3 // the result, the handoff and its end
	session(dir, "batch").from(b.ops(s.records-ownRecords, s.current-ownRecords)).do()
	session(dir, "end", "-m", "Benchmark", "--next", "Measure again").do()
	git(dir, "gc", "-q").do()
	time.Sleep(1100 * time.Millisecond) // so that git does not take the files for racily clean
	git(dir, "status").do()
	write(finished, "")
	return dir
}

func filePath(n int) string { return fmt.Sprintf("pkg%03d/part%d/file%d.go", n%100, n%7, n) }

func (b *bench) history(s shape) string {
	var stream strings.Builder
	change := func(file, version int) {
		content := fmt.Sprintf("package p\n\n// File %d, version %d.\n", file, version)
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", filePath(file), len(content), content)
	}
	for n := range s.commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\ndata <<END\nChange %d\nEND\n", 1_700_000_000+n*60, n)
		for file := 0; n == 0 && file < s.files; file++ {
			change(file, 0)
		}
		change(n%s.files, n)
	}
	write(b.path("history"), stream.String())
	return b.path("history")
}

// ops writes a batch of mostly notes, with items, decisions and dead ends. Beyond
// the current task it fills 999 others.
func (b *bench) ops(records, current int) string {
	var lines strings.Builder
	for n := range records {
		task := "main"
		kind := "note"
		extra := ""
		if n >= current {
			task = fmt.Sprint("task-", n%999)
		}
		switch n % 20 {
		case 0:
			kind = "todo"
		case 1:
			kind = "decide"
			extra = `,"by":"Bench"`
		case 2:
			kind = "tried"
		}
		fmt.Fprintf(&lines, `{"op":%q,"task":%q,"text":%q%s}`+"\n", kind, task, sentence(n), extra)
	}
	write(b.path("ops"), lines.String())
	return b.path("ops")
}

func sentence(n int) string {
	return fmt.Sprintf("Step %d: moved the retry loop into %s", n, filePath(n))
}

// copyOf returns a copy of a repository, for the cases that change it.
func (b *bench) copyOf(s shape, name string) string {
	source := b.repo(s)
	check(os.RemoveAll(b.path(name)))
	run(b.root, "cp", "-Rp", source, name)
	git(b.path(name), "status").do()
	return b.path(name)
}
