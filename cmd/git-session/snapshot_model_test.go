package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

var snapshotSeeds = flag.Int("snapshot-seeds", 2, "how many histories TestSavedWorkCanBeRestored tries")

// A workModel plays with the uncommitted work of two clones, and remembers what was saved.
type workModel struct {
	*world
	random *rand.Rand
	edits  int
	// saved has the content of each file that a command promised to keep.
	saved map[string]bool
	steps []string
}

// TestSavedWorkCanBeRestored checks that every content that was ever saved is in a commit,
// or comes back from some snapshot.
func TestSavedWorkCanBeRestored(t *testing.T) {
	for seed := range *snapshotSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m := &workModel{world: newWorld(t, t.TempDir(), "a", "b"), random: rand.New(rand.NewPCG(uint64(seed), 1)), saved: make(map[string]bool)}
			m.write("killer/git", killer)
			for range 14 {
				m.step([]string{"a", "b"}[m.random.IntN(2)])
			}
			found := m.recoverAll("a") + m.recoverAll("b")
			if len(m.saved) == 0 {
				t.Error("nothing was saved")
			}
			for content := range m.saved {
				if !strings.Contains(found, content) {
					t.Errorf("%s is lost after:\n%s", content, strings.Join(m.steps, "\n"))
				}
			}
		})
	}
}

// contents prints every edit in the work tree and the index.
const contents = `{ git grep -ho --untracked 'edit-[0-9]*-'; git grep -ho --cached 'edit-[0-9]*-'; true; }`

func (m *workModel) edit() string {
	m.edits++
	file := []string{"app.txt", "new.txt", "other.txt"}[m.random.IntN(3)]
	return fmt.Sprintf("echo edit-%d- >%s", m.edits, file)
}

// step edits, and then does one thing. A command may refuse, and then promises nothing.
func (m *workModel) step(clone string) {
	m.do(clone, []string{m.edit(), m.edit() + " && git add -A && " + m.edit(), "rm -f app.txt"}[m.random.IntN(3)])
	const discard = "git session start --no-fetch --discard"
	switch m.random.IntN(8) {
	case 0:
		m.save(clone, "git session pause")
	case 1:
		m.save(clone, "git session end --carry -m Half --next More")
	case 2:
		m.save(clone, discard)
	case 3:
		m.save(clone, "git session start --discard")
		m.do(clone, "git pull -q --rebase || git rebase --abort; git session restore")
	case 4:
		m.do(clone, "git session end --commit -m Done --next More")
	case 5:
		m.do(clone, fmt.Sprintf("echo %d >unrelated-%s && git add unrelated-%[2]s && git commit -q -m Unrelated unrelated-%[2]s", m.edits, clone))
	case 6:
		m.killedDiscard(clone)
	case 7:
		m.do(clone, "git worktree add -q --detach ../side && cd ../side && "+m.edit())
		m.save("side", discard)
		m.do(clone, "git worktree remove --force ../side")
	}
}

// killedDiscard kills a discard at one of its git processes, and repeats it. A trial on a copy
// tells how many those are.
func (m *workModel) killedDiscard(clone string) {
	const underKiller = `export CALLS=$(mktemp -d -p ..)
		GIT=$(command -v git) PATH=$PWD/../killer:$PATH AT=%d WHEN=after git-session start --no-fetch --discard 3>&1 2>&1 | cat >/dev/null
		`
	m.sh(".", "rm -rf trial && cp -Rp "+clone+" trial")
	processes, err := strconv.Atoi(m.sh("trial", fmt.Sprintf(underKiller, 0)+`ls "$CALLS" | wc -l`))
	m.check(err)
	before := m.sh(clone, contents)
	m.sh(clone, fmt.Sprintf(underKiller, 1+m.random.IntN(processes-2))+`test -e "$CALLS/killed"`)
	if m.do(clone, "git session start --no-fetch --discard") {
		m.remember(before)
	}
}

func (m *workModel) remember(contents string) {
	for content := range strings.FieldsSeq(contents) {
		m.saved[content] = true
	}
}

func (m *workModel) do(dir, line string) bool {
	err := m.command(dir, "sh", "-c", line).Run()
	m.steps = append(m.steps, fmt.Sprintf("in %s: %s (%v)", dir, line, err))
	return err == nil
}

func (m *workModel) save(dir, line string) {
	before := m.sh(dir, contents)
	if m.do(dir, line) {
		m.remember(before)
	}
}

// recoverAll returns what a clone's commits hold, and what each snapshot gives on its own
// commit, which only the other clone may have.
func (m *workModel) recoverAll(clone string) string {
	return m.sh(clone, `git log -p --all --reflog --format= | grep -o 'edit-[0-9]*-'
		export GIT_ALTERNATE_OBJECT_DIRECTORIES=$PWD/../a/.git/objects:$PWD/../b/.git/objects
		for id in $(git session restore --list | awk '/^OK/ {print $2}'); do
			head=$(sed -n 's/.*"head":"\([0-9a-f]*\)".*/\1/p' .git/session/vault/manifests/$id.json) || continue
			git reset -q --hard "$head" && git clean -qfd && git session restore "$id" >&2 && `+contents+` || exit 1
		done`)
}
