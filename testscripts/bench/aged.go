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

// aged returns a copy of the large repository on a task that has been going for long: items
// done at commits of their own, 50 decisions, a trail, and then a commit that reformats every
// file that they touched. It is built once.
func (b *bench) aged(items int) string {
	const decisions = 50
	name := fmt.Sprint("aged-", items)
	if _, err := os.Stat(b.path(name + ".built")); err == nil {
		return b.path(name)
	}
	dir := b.copyOf(large, name)
	log.Printf("building %s", dir)
	git(dir, "switch", "-q", "-c", "aged").do()
	session(dir, "note", "--goal", "Grow old").do()
	source := func(n int, indent string) string {
		return fmt.Sprintf("package p\n\nfunc retry%d() int {\n%sattempts := %d\n%[2]sreturn attempts + 1\n}\n", n, indent, n)
	}
	for n := range items {
		write(filepath.Join(dir, filePath(n)), source(n, "  "))
		git(dir, "commit", "-q", "-m", fmt.Sprint("Retry ", n), filePath(n)).do()
		session(dir, "done", "--new", sentence(n)).do()
		if n%(items/decisions) == 0 {
			session(dir, "decide", fmt.Sprint("Retry at most ", n, " times"), "--evidence", filePath(n)).do()
		}
	}
	session(dir, "end", "-m", "All done", "--next", "Reformat").do()
	for n := range items {
		write(filepath.Join(dir, filePath(n)), source(n, "\t"))
	}
	git(dir, "commit", "-q", "-a", "-m", "Reformat").do()
	b.hookStep(dir, "prompt", `"prompt":"Tidy the retry loops"`).do()
	b.hookStep(dir, "stop", `"last_assistant_message":"They are tidy."`).do()
	git(dir, "gc", "-q").do()
	time.Sleep(1100 * time.Millisecond)
	git(dir, "status").do()
	write(b.path(name+".built"), "")
	return dir
}

func (b *bench) hookStep(dir, event, members string) step {
	write(b.path("payload"), `{"session_id":"s",`+members+`}`)
	return session(dir, "hook", "claude", event).from(b.path("payload"))
}

func (b *bench) agedTask() {
	dir := b.aged(250)
	comparison{"`start`, 250 items after a reformat", "the floor", startIn(dir), floorIn(dir), *runs, 2.2}.measure()
	comparison{"`start`, 250 items after a reformat", "`git status`", startIn(dir), statusIn(dir), *runs, 3}.measure()
	comparison{"`status --short`, the same", "`git status`", always(session(dir, "status", "--short")), statusIn(dir), *runs, 0}.measure()
	comparison{"`start`, 2,500 such items", "250", startIn(b.aged(2500)), startIn(dir), *runs / 4, 10}.measure()
	fmt.Printf("| git processes of `start`, 250 and 2,500 items | %d and %d | | | | | |\n", b.processes(dir), b.processes(b.aged(2500)))
}

// processes counts the gits that start runs.
func (b *bench) processes(dir string) int {
	trace := b.path("trace")
	write(trace, "")
	run(dir, "env", "GIT_TRACE="+trace, "git-session", "start", "--no-fetch")
	return strings.Count(string(must(os.ReadFile(trace))), "trace: built-in: ")
}
