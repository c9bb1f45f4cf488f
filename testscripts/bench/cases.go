//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const notesRef = "refs/notes/session"

func startIn(dir string) trial { return always(session(dir, "start", "--no-fetch")) }

func statusIn(dir string) trial { return always(git(dir, "status", "--porcelain=v2", "--branch")) }

func noteIn(dir string) trial {
	return func(int) []step { return []step{session(dir, "note", sentence(int(time.Now().UnixMicro()%1e9)))} }
}

func (b *bench) start() {
	dir := b.repo(large)
	comparison{"`start --no-fetch`", "`git status`", startIn(dir), statusIn(dir), *runs, 2}.measure()
	comparison{"`start`, 100,000 records", "10 records", startIn(dir), startIn(b.repo(small)), *runs, 1.25}.measure()
}

func (b *bench) note() {
	dir := b.copyOf(large, "large-copy")
	few := b.copyOf(small, "small-copy")
	appendNote := func(n int) []step { return []step{git(dir, "notes", "append", "-m", sentence(n))} }
	comparison{"`note`", "`git notes append`", noteIn(dir), appendNote, *runs, 6}.measure()
	comparison{"`note`, 100,000 records", "10 records", noteIn(dir), noteIn(few), *runs, 1.25}.measure()
	comparison{"`note`, 2,000 on one commit", "10 records", noteIn(b.copyOf(busy, "busy-copy")), noteIn(b.copyOf(small, "small-copy")), *runs, 1.25}.measure()
}

func (b *bench) hook() {
	dir := b.repo(large)
	edit := func(n int) []step {
		write(b.path("payload"), fmt.Sprintf(`{"session_id":"s","tool_use_id":"%d","tool_name":"Edit","tool_input":{"file_path":"a.go"}}`, n))
		return []step{session(dir, "hook", "claude", "tool").from(b.path("payload"))}
	}
	comparison{"`hook claude tool`", "`git session version`", edit, always(session(dir, "version")), *runs * 3, 1.3}.measure()
}

func (b *bench) rebuild() {
	dir := b.repo(large)
	withoutIndex := func(int) []step {
		check(os.RemoveAll(filepath.Join(dir, ".git", "session", "index")))
		return []step{session(dir, "status")}
	}
	pipeline := step{dir: dir, args: []string{"sh", "-c", "git ls-tree -r " + notesRef + " | cut -f1 | cut -d' ' -f3 | git cat-file --batch"}}
	comparison{"first read, no index", "`ls-tree`, `cat-file`", withoutIndex, always(pipeline), 3, 3}.measure()
}

// sync compares with stock git moving ten new notes, in one commit, between
// copies of the same repositories.
func (b *bench) sync() {
	withRemote := func(name string) string {
		dir := b.copyOf(large, name)
		remote := b.fresh(name + ".git")
		git(b.root, "clone", "-q", "--mirror", dir, remote).do()
		git(dir, "remote", "add", "origin", remote).do()
		return dir
	}
	addTen := func(dir string, n int) {
		var lines strings.Builder
		for i := range 10 {
			fmt.Fprintf(&lines, `{"op":"note","text":"%s"}`+"\n", sentence(1e6+n*10+i))
		}
		write(b.path("ten"), lines.String())
		session(dir, "batch").from(b.path("ten")).do()
	}
	ours := withRemote("sync-ours")
	theirs := withRemote("sync-stock")
	comparison{"`sync` of 10 records", "`git fetch`, `git push`", func(n int) []step {
		addTen(ours, n)
		return []step{session(ours, "sync")}
	}, func(n int) []step {
		addTen(theirs, n)
		return []step{git(theirs, "fetch", "-q", "origin", "+"+notesRef+":refs/notes/fetched"), git(theirs, "push", "-q", "origin", notesRef)}
	}, *runs / 2, 2}.measure()
}

func (b *bench) batch() {
	ops := b.ops(large.records, large.current)
	var stream strings.Builder
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(b.repo(large), ".git", "session", "records.jsonl"))))) {
		fmt.Fprintf(&stream, "blob\ndata %d\n%s\n", len(line), line)
	}
	write(b.path("blobs"), stream.String())
	inEmpty := func(s func(dir string) step) trial {
		return func(int) []step {
			dir := b.fresh("empty")
			git(dir, "init", "-q").do()
			return []step{s(dir)}
		}
	}
	comparison{"`batch` of 100,000", "`git fast-import`",
		inEmpty(func(dir string) step { return session(dir, "batch").from(ops) }),
		inEmpty(func(dir string) step { return git(dir, "fast-import", "--quiet").from(b.path("blobs")) }), 3, 5}.measure()
}

// disk counts the blocks that the whole git directory grows by.
func (b *bench) disk() {
	dir := b.fresh("disk")
	git(dir, "init", "-q").do()
	git(dir, "commit", "-q", "--allow-empty", "-m", "First").do()
	usage := func() (megabytes float64) {
		check(filepath.Walk(filepath.Join(dir, ".git"), func(_ string, info fs.FileInfo, err error) error {
			if err == nil {
				megabytes += float64(info.Sys().(*syscall.Stat_t).Blocks) * 512 / 1e6
			}
			return err
		}))
		return megabytes
	}
	empty := usage()
	for n := range 2000 {
		session(dir, "note", sentence(n)).do()
	}
	before := usage() - empty
	git(dir, "gc", "-q").do()
	after := usage() - empty
	fmt.Printf("| disk, 2,000 writes | %.1f MB | | | | %s | |\n", before, judge(before, 50))
	fmt.Printf("| the same after `git gc` | %.1f MB | | | | %s | |\n", after, judge(after, 3))
}

func (b *bench) tenfold() {
	quick := *runs / 4
	dir := b.repo(wide)
	comparison{"`start`, 50,000 files", "`git status`", startIn(dir), statusIn(dir), quick, 0}.measure()
	dir = b.repo(longRun)
	comparison{"`start`, 10,000 records in the task", "`git status`", startIn(dir), statusIn(dir), quick, 0}.measure()
	comparison{"`note`, 10,000 records in the task", "10 records", noteIn(b.copyOf(longRun, "long-copy")), noteIn(b.copyOf(small, "small-copy")), quick, 0}.measure()

	dir = b.copyOf(small, "dirty")
	for n := range 1000 {
		write(filepath.Join(dir, filePath(n)), sentence(n))
	}
	time.Sleep(100 * time.Millisecond)
	comparison{"`start`, 1,000 dirty files", "`git status`", startIn(dir), statusIn(dir), quick, 0}.measure()

	dir = b.copyOf(small, "dirty")
	write(filepath.Join(dir, "big.bin"), "")
	check(os.Truncate(filepath.Join(dir, "big.bin"), 1<<30))
	time.Sleep(100 * time.Millisecond)
	comparison{"`start`, a 1 GB untracked file, read before", "`git status`", startIn(dir), statusIn(dir), quick, 0}.measure()
}
