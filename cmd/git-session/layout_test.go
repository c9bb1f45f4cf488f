package main

import (
	"bytes"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// layers lists our packages from the top. Each may import only later ones.
var layers = strings.Fields(`git-session cli agent session packet journal worktree runner config importer handoff task record
	schema secret local text fault docs gitnotes git templates`)

// pure packages touch neither files nor processes.
var pure = strings.Fields("packet importer handoff task record schema secret text fault")

func TestImportDirection(t *testing.T) {
	err := fs.WalkDir(os.DirFS("../.."), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (file == ".ci" || file == ".git" || file == "testscripts") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", file), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := path.Base(path.Dir(file))
		if !slices.Contains(layers, from) {
			t.Errorf("%s is in no layer", file)
		}
		for _, spec := range parsed.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			to, ours := path.Base(imported), strings.HasPrefix(imported, "git-session/")
			upward := ours && (slices.Index(layers, to) <= slices.Index(layers, from) || to == "templates" && !strings.HasPrefix(file, "cmd/"))
			startsProcesses := imported == "os/exec" && from != "git" && from != "runner"
			if upward || startsProcesses || imported == "os" && slices.Contains(pure, from) {
				t.Errorf("%s may not import %s", file, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTopLevel(t *testing.T) {
	entries, err := os.ReadDir("../..")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name != "dist" && name != "git-session" { // git ignores those two
			names = append(names, name)
		}
	}
	if want := strings.Fields("README.md cmd gitnotes go.mod go.sum install.sh templates testscripts"); !slices.Equal(names, want) {
		t.Errorf("the top level is %v", names)
	}
}

// TestTheReadmeShowsRealOutput ties its day to the scenario that plays it.
func TestTheReadmeShowsRealOutput(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := txtar.ParseFile("../../testscripts/end_two_days.txtar")
	if err != nil {
		t.Fatal(err)
	}
	shown := 0
	for _, file := range scenario.Files {
		if (file.Name == "end.out" || file.Name == "start.out") && bytes.Contains(readme, slices.Concat(file.Data, []byte("```"))) {
			shown++
		}
	}
	if shown != 2 {
		t.Error("the README's output is not that of end_two_days.txtar")
	}
	for line := range strings.Lines(string(readme)) {
		if command, ok := strings.CutPrefix(line, "$ "); ok && !bytes.Contains(scenario.Comment, []byte("exec "+command)) {
			t.Errorf("the scenario does not run %s", command)
		}
	}
}
