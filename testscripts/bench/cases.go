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

// floorIn runs a git subcommand in Go that only runs git status.
func floorIn(dir string) trial { return always(git(dir, "floor")) }

func noteIn(dir string) trial {
	return func(int) []step { return []step{session(dir, "note", sentence(int(time.Now().UnixMicro()%1e9)))} }
}

func (b *bench) start() {
	dir := b.repo(large)
	comparison{"`start --no-fetch`", "the floor", startIn(dir), floorIn(dir), *runs, 1.6}.measure()
	comparison{"`start --no-fetch`", "`git status`", startIn(dir), statusIn(dir), *runs, 1.7}.measure()
	comparison{"`start`, 100,000 records", "10 records", startIn(dir), startIn(b.repo(small)), *runs, 1.25}.measure()
	comparison{"`status --short`", "`git status`", always(session(dir, "status", "--short")), statusIn(dir), *runs, 1.5}.measure()
}

func (b *bench) overview() {
	dir := b.repo(large)
	comparison{"`tasks`, 1,000 tasks", "`git status`", always(session(dir, "tasks")), statusIn(dir), *runs / 4, 10}.measure()
	blame := always(git(dir, "blame", "-L", "3,3", filePath(21)), session(dir, "status"))
	comparison{"`why FILE:LINE`", "`git blame`, `git session status`", always(session(dir, "why", filePath(21)+":3")), blame, *runs / 4, 3}.measure()
}

func (b *bench) note() {
	dir := b.copyOf(large, "large-copy")
	few := b.copyOf(small, "small-copy")
	appendNote := func(n int) []step { return []step{git(dir, "notes", "append", "-m", sentence(n))} }
	comparison{"`note`", "`git notes append`", noteIn(dir), appendNote, *runs, 5}.measure()
	comparison{"`note`, 100,000 records", "10 records", noteIn(dir), noteIn(few), *runs, 1.25}.measure()
	comparison{"`note`, 2,000 on one commit", "10 records", noteIn(b.copyOf(busy, "busy-copy")), noteIn(b.copyOf(small, "small-copy")), *runs, 1.25}.measure()
}

// hook times an agent's steps in a conversation that has begun. Each edit is of a new file
// that other tasks have decisions about.
func (b *bench) hook() {
	dir := b.copyOf(large, "large-copy")
	b.hookStep(dir, "start", `"source":"startup"`).do()
	edit := func(n int) []step {
		return []step{b.hookStep(dir, "tool", fmt.Sprintf(`"tool_use_id":"%d","tool_name":"Edit","tool_input":{"file_path":%q}`, n, filePath(n*20+1)))}
	}
	prompt := func(n int) []step { return []step{b.hookStep(dir, "prompt", fmt.Sprintf(`"prompt":%q`, sentence(n)))} }
	comparison{"`hook claude tool`", "`git session version`", edit, always(session(dir, "version")), *runs * 3, 1.3}.measure()
	comparison{"`hook claude prompt`", "`git session version`", prompt, always(session(dir, "version")), *runs * 3, 1.3}.measure()
}

// withRemote returns a copy of the large repository that is in step with a remote on this disk.
func (b *bench) withRemote(name string) string {
	dir := b.copyOf(large, name)
	remote := b.fresh(name + ".git")
	git(b.root, "clone", "-q", "--mirror", dir, remote).do()
	git(dir, "remote", "add", "origin", remote).do()
	git(dir, "push", "-q", "-u", "origin", "main").do()
	return dir
}

// end compares with stock git committing one edited file, and pushing the branch and a new note.
func (b *bench) end() {
	ours := b.withRemote("ours")
	theirs := b.withRemote("stock")
	comparison{"`end`, with a current pass", "`git commit`, two of `git push`", func(n int) []step {
		write(filepath.Join(ours, filePath(0)), sentence(n))
		session(ours, "verify").do()
		return []step{session(ours, "end", "--commit", "-m", sentence(n), "--next", "Measure again")}
	}, func(n int) []step {
		write(filepath.Join(theirs, filePath(0)), sentence(n))
		session(theirs, "note", sentence(1e6+n)).do()
		return []step{git(theirs, "commit", "-q", "-a", "-m", sentence(n)), git(theirs, "push", "-q"), git(theirs, "push", "-q", "origin", notesRef)}
	}, *runs / 2, 2}.measure()
}

// memory has 100,000 records of this clone's own, and a large untracked file, beside each command.
func (b *bench) memory() {
	dir := b.copyOf(large, "large-copy")
	write(filepath.Join(dir, "big.bin"), "")
	check(os.Truncate(filepath.Join(dir, "big.bin"), 30<<20))
	write(filepath.Join(dir, "bigger.bin"), "")
	check(os.Truncate(filepath.Join(dir, "bigger.bin"), 300<<20))
	for _, args := range [][]string{{"verify"}, {"pause"}, {"end", "--keep", "-m", "Measured", "--next", "Measure again"}} {
		megabytes := session(dir, args...).peak()
		fmt.Printf("| `%s`, with 330 MB untracked | | | | | %s | %.0f MB |\n", args[0], judge(megabytes, 40), megabytes)
	}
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
	addTen := func(dir string, n int) {
		var lines strings.Builder
		for i := range 10 {
			fmt.Fprintf(&lines, `{"op":"note","text":"%s"}`+"\n", sentence(1e6+n*10+i))
		}
		write(b.path("ten"), lines.String())
		session(dir, "batch").from(b.path("ten")).do()
	}
	ours := b.withRemote("ours")
	theirs := b.withRemote("stock")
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
