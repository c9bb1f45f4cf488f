package main

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"pgregory.net/rapid"
)

var long = flag.Int("long", 0, "run the model test this many times, with a new seed")

// TestClonesConverge has three clones record, sync, rewrite commits and damage
// their refs at random. In the end they must hold the same records: every one that
// was acknowledged, and none that was redacted.
func TestClonesConverge(t *testing.T) {
	settings := map[string]string{"rapid.checks": "4", "rapid.seed": "1", "rapid.steps": "30", "rapid.nofailfile": "true"}
	if *long > 0 {
		settings["rapid.checks"], settings["rapid.seed"] = fmt.Sprint(*long), "0"
	}
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		root, err := os.MkdirTemp(t.TempDir(), "")
		if err != nil {
			r.Fatal(err)
		}
		defer os.RemoveAll(root)
		m := &model{world: newWorld(r, root, clones...), present: make(map[string]bool)}
		r.Repeat(m.actions())
		m.converge()
	})
}

var clones = []string{"a", "b", "c"}

type model struct {
	*world
	// present says of each acknowledged text whether it must still be there.
	present map[string]bool
}

func (m *model) actions() map[string]func(*rapid.T) {
	inAClone := func(lines ...string) func(*rapid.T) {
		return func(t *rapid.T) {
			m.sh(rapid.SampledFrom(clones).Draw(t, "clone"), rapid.SampledFrom(lines).Draw(t, "line"))
		}
	}
	const ref = "refs/notes/session"
	return map[string]func(*rapid.T){
		"record": m.record, "record more": m.record, "redact": m.redact,
		"sync": inAClone("git session sync", "git session sync", "git session start"),
		"rewrite": inAClone(
			"git -c notes.rewriteRef="+ref+" commit -q --amend --allow-empty -m Amended",
			"git commit -q --allow-empty -m More", "git reset -q --hard origin/main",
			"git reflog expire --expire=now --all && git gc -q --prune=now && git notes --ref session prune"),
		"damage": inAClone(
			"git update-ref -d "+ref, "git update-ref "+ref+" "+ref+"~1 || true", "rm -rf .git/session/index",
			"git fetch -q --prune origin '+refs/notes/*:refs/notes/*'", "git notes --ref session add -f -m Overwritten",
			"git notes --ref session list | sed -n '1,2s/.* //p' | git notes --ref session remove --stdin",
			"git -C ../origin.git update-ref -d "+ref, "git -C ../origin.git update-ref "+ref+" "+ref+"~1 || true"),
	}
}

func (m *model) record(t *rapid.T) {
	text := fmt.Sprintf("text-%d-", len(m.present))
	command := rapid.SampledFrom([]string{"note", "todo", "decide --by Ops", "done --new", "tried", "note --task other"}).Draw(t, "command")
	now := rapid.SampledFrom([]string{"2026-03-02T09:00:00Z", "2020-01-01T00:00:00Z", "2026-03-06T17:00:00Z"}).Draw(t, "clock")
	m.sh(rapid.SampledFrom(clones).Draw(t, "clone"), "NOW="+now+" git session "+command+" "+text)
	m.present[text] = true
}

func (m *model) redact(t *rapid.T) {
	clone := rapid.SampledFrom(clones).Draw(t, "clone")
	text := fmt.Sprintf("text-%d-", rapid.IntRange(0, len(m.present)).Draw(t, "text"))
	if m.texts(clone)[text] > 0 {
		m.sh(clone, "git session redact "+text+rapid.SampledFrom([]string{"", " --purge"}).Draw(t, "how"))
		m.present[text] = false
	}
}

func (m *model) converge() {
	for _, clone := range append(clones, clones...) {
		m.sh(clone, "git session sync")
	}
	m.sh(".", "git clone -q origin.git fresh && git -C fresh session sync")
	const state = "git session log --all --json && git rev-parse 'refs/notes/session^{tree}' || true"
	for _, clone := range append(clones, "fresh") {
		if got, want := m.sh(clone, state), m.sh("a", state); got != want {
			m.t.Fatalf("%s differs from a:\n%s\n%s", clone, got, want)
		}
		m.sh(clone, "git fsck --strict")
	}
	texts := m.texts("fresh")
	for text, present := range m.present {
		inNotes := m.sh("fresh", "git grep -l "+text+" refs/notes/session || true") != ""
		if (texts[text] == 1) != present || inNotes != present {
			m.t.Fatalf("%s is in the log %d times, and in the notes: %t; it should be: %t", text, texts[text], inNotes, present)
		}
	}
}
