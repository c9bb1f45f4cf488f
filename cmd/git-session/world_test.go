package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/report"
)

// failer is what *testing.T and *rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A world is origin.git and its clones, for the tests that a script cannot express.
type world struct {
	t    failer
	root string
	env  []string
}

// newWorld makes origin.git, with one commit, and the named clones of it.
func newWorld(t failer, root string, clones ...string) *world {
	env, err := isolated(root)
	w := &world{t, root, env}
	w.check(err)
	w.sh(".", "git init -q --bare origin.git && git init -q seed && cd seed && echo one >app.txt && git add . && git commit -q -m First && git push -q ../origin.git main")
	for _, name := range clones {
		w.sh(".", "git clone -q origin.git "+name)
	}
	return w
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w *world) command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = filepath.Join(w.root, dir)
	cmd.Env = w.env
	return cmd
}

// sh runs a line of shell that must succeed, and returns its output.
func (w *world) sh(dir, line string) string {
	w.t.Helper()
	var stderr strings.Builder
	cmd := w.command(dir, "sh", "-c", line)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("in %s: %s: %v\n%s%s", dir, line, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (w *world) write(path, content string) {
	w.t.Helper()
	path = filepath.Join(w.root, path)
	w.check(os.MkdirAll(filepath.Dir(path), 0o755))
	w.check(os.WriteFile(path, []byte(content), 0o755))
}

// texts returns how often each text is in a clone's log.
func (w *world) texts(dir string) map[string]int {
	w.t.Helper()
	var log report.Log
	w.check(json.Unmarshal([]byte(w.sh(dir, "git session log --all --json")), &log))
	texts := make(map[string]int)
	for _, entry := range log.Records {
		texts[entry.Text]++
	}
	return texts
}
