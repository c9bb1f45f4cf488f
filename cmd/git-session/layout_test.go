package main

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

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
