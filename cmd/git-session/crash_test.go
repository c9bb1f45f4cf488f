package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// killer stands in for git. At the Nth call it kills its caller with SIGKILL, before
// git runs or after it. It leaves the file "killed" to say that it did.
const killer = `#!/bin/sh
n=1
until mkdir "$CALLS/$n" 2>/dev/null; do n=$((n + 1)); done
[ $n = "$AT" ] || exec "$GIT" "$@"
case "$WHEN $*" in
after*cat-file\ --batch) ;;
after*) "$GIT" "$@" ;;
esac
touch "$CALLS/killed"
kill -9 $PPID
`

// dyingUpdate stands in for a git that is killed, along with its caller, while it holds the
// lock of the notes ref.
const dyingUpdate = `#!/bin/sh
case "$*" in *update-ref*--stdin*) ;; *) exec "$GIT" "$@" ;; esac
cat >"$CALLS/request"
grep -q refs/notes/session "$CALLS/request" || exec "$GIT" "$@" <"$CALLS/request"
if [ -d .git/reftable ]; then touch .git/reftable/tables.list.lock; else touch .git/refs/notes/session.lock; fi
touch "$CALLS/killed"
kill -9 $PPID
`

func TestKillWithTheRefLocked(t *testing.T) {
	t.Parallel()
	const locks = "find .git/refs .git/reftable -name '*.lock' 2>/dev/null || true"
	w := newWorld(t, t.TempDir(), "a")
	w.sh("a", "git session note acknowledged")
	w.write("killer/git", dyingUpdate)
	if !w.killAt(1, "", "note killed") || w.sh("copy/a", locks) == "" {
		t.Fatal("the command was not killed with the ref locked")
	}
	if warnings := w.sh("copy/a", "git session note after 2>&1 >/dev/null"); warnings != "" {
		t.Errorf("the next command says: %s", warnings)
	}
	if left := w.sh("copy/a", locks); left != "" {
		t.Errorf("%s is still there", left)
	}
	w.sh("copy/a", "git notes --ref session show | grep -cx '  acknowledged\\|  killed\\|  after' | grep -x 3")
}

// TestKillAtEveryStep kills each command at each of its git processes. Between two
// of them lie our own writes: the clone's file, the objects and the index.
func TestKillAtEveryStep(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, command string
		// after runs next, and must succeed by itself.
		after string
	}{
		{"note", "note killed", "git session note killed && git notes --ref session show | grep -c killed | grep -x 1"},
		{"sync", "sync", "git session sync && git -C ../origin.git grep -q acknowledged refs/notes/session && git session log | grep -q theirs"},
		{"rebuild", "status", "git session status | grep -q acknowledged"},
		{"end", "end --commit -m Summary --next More", "git session end --commit -m Summary --next More && git session check && " +
			"git rev-list --count origin/main | grep -x 2 && git log -1 --notes=session | grep -c 'Verify: pass\\|: passed' | grep -x 2 && " +
			"git ls-files | xargs | grep -x 'HANDOFF.md app.txt new.txt' && git diff --quiet HEAD && git diff --quiet --cached"},
	} {
		for _, when := range []string{"before", "after"} {
			t.Run(c.name+"/"+when, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, t.TempDir(), "a", "b")
				w.sh("b", "git session note theirs && git session sync")
				w.sh("a", "git remote set-url origin ../origin.git && git session init --check true && git session note acknowledged && echo two >app.txt && echo new >new.txt")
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
