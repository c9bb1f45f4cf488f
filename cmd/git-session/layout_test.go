package main

import (
	"os"
	"slices"
	"strings"
	"testing"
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
