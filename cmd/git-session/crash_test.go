package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// killer stands in for git. At the Nth call it kills its caller with SIGKILL:
// before git runs, after it, or as git's own death would leave things, with the
// ref's lock taken.
const killer = `#!/bin/sh
n=1
until mkdir "$CALLS/$n" 2>/dev/null; do n=$((n + 1)); done
[ $n = "$AT" ] || exec "$GIT" "$@"
case "$WHEN $*" in
after*cat-file\ --batch) ;;
after*) "$GIT" "$@" ;;
*update-ref*refs/notes/session*)
	if [ -d .git/reftable ]; then touch .git/reftable/tables.list.lock; else mkdir -p .git/refs/notes && touch .git/refs/notes/session.lock; fi ;;
esac
touch "$CALLS/killed"
kill -9 $PPID
`

// TestKillAtEveryStep kills each command at each of its git processes. Between two
// of them lie our own writes: the clone's file, the objects and the index.
func TestKillAtEveryStep(t *testing.T) {
	for _, c := range []struct {
		name, command string
		// after runs next, and must succeed by itself.
		after string
	}{
		{"note", "note killed", "git session note killed && git notes --ref session show | grep -c killed | grep -x 1"},
		{"sync", "sync", "git session sync && git -C ../origin.git grep -q acknowledged refs/notes/session && git session log | grep -q theirs"},
		{"rebuild", "status", "git session status | grep -q acknowledged"},
		{"end", "end --commit -m Summary --next More", "git session end --commit -m Summary --next More && git session check && " +
			"git rev-list --count origin/main | grep -x 2 && git log -1 --notes=session | grep -c 'Verify: pass\\|: passed' | grep -x 2"},
	} {
		for _, when := range []string{"before", "after"} {
			t.Run(c.name+"/"+when, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, t.TempDir(), "a", "b")
				w.sh("b", "git session note theirs && git session sync")
				w.sh("a", "git remote set-url origin ../origin.git && git session init --check true && git session note acknowledged && echo two >app.txt")
				if c.name == "rebuild" {
					w.sh("a", "git gc -q && git update-ref -d refs/notes/session && rm -r .git/session/index")
				}
				w.write("killer/git", killer)
				at := 1
				for ; w.killAt(at, when, c.command); at++ {
					w.sh("copy/a", c.after)
					if w.texts("copy/a")["acknowledged"] != 1 {
						t.Fatalf("killed at process %d: the acknowledged note is gone", at)
					}
					w.sh("copy/a", "git session doctor && git fsck --strict")
				}
				if at < 4 {
					t.Errorf("the command was killed only %d times", at-1)
				}
			})
		}
	}
}

// killAt runs the command on a copy of the world, and reports whether it got as far
// as being killed.
func (w *world) killAt(at int, when, command string) bool {
	w.sh(".", "rm -rf copy && mkdir -p copy/calls && cp -Rp a origin.git copy")
	git, err := exec.LookPath("git")
	w.check(err)
	calls := filepath.Join(w.root, "copy", "calls")
	// The pipe makes the shell wait for git processes that outlive their caller.
	w.sh("copy/a", fmt.Sprintf(`PATH=%q:$PATH GIT=%q CALLS=%q AT=%d WHEN=%s git-session %s 3>&1 2>&1 | cat`,
		filepath.Join(w.root, "killer"), git, calls, at, when, command))
	_, err = os.Stat(filepath.Join(calls, "killed"))
	return err == nil
}
