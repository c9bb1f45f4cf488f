package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"git-session/cmd/git-session/docs"
)

func readPage(t *testing.T, file string) string {
	t.Helper()
	page, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// TestTranscriptsAreReal holds each console block against the scenario that plays it: the commands in
// their order, and any output against the file that the scenario compares it with.
func TestTranscriptsAreReal(t *testing.T) {
	console := regexp.MustCompile("(?s)```console\n(.*?)```")
	comparison := regexp.MustCompile(`^(?:\[!sha256\] )?cmp stdout \$WORK/(\S+)`)
	for file, name := range map[string]string{"../../README.md": "readme", "docs/tutorial.md": "tutorial"} {
		scenario, err := txtar.ParseFile("../../testscripts/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		golden := make(map[string]string)
		for _, f := range scenario.Files {
			golden[f.Name] = string(f.Data)
		}
		script := string(scenario.Comment)
		compared := 0
		for _, block := range console.FindAllStringSubmatch(readPage(t, file), -1) {
			for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)[1:] {
				command, output, _ := strings.Cut(step, "\n")
				var isRun bool
				if _, script, isRun = strings.Cut(script, "exec "+command+"\n"); !isRun {
					t.Fatalf("%s: the scenario does not go on to run %s", file, command)
				}
				if output == "" {
					continue
				}
				compared++
				if m := comparison.FindStringSubmatch(script); m == nil || golden[m[1]] != output {
					t.Errorf("%s: the output of %s is not the scenario's", file, command)
				}
			}
		}
		if compared != len(golden) {
			t.Errorf("%s shows %d of the scenario's %d outputs", file, compared, len(golden))
		}
	}
}

func TestReadmeLinksEveryPage(t *testing.T) {
	readme := readPage(t, "../../README.md")
	for _, topic := range docs.Topics() {
		if !strings.Contains(readme, "/"+topic+".md)") {
			t.Errorf("no link leads to %s", topic)
		}
	}
	for _, link := range regexp.MustCompile(`\]\((.*?)\)`).FindAllStringSubmatch(readme, -1) {
		if _, err := os.Stat(filepath.Join("../..", link[1])); err != nil {
			t.Error(err)
		}
	}
}

func TestReleasedTopicsOpen(t *testing.T) {
	const released = "agents briefs contributing daily finding footprint format library performance recall safety scripting settings teams"
	for topic := range strings.FieldsSeq(released) {
		if _, found := docs.Page(topic); !found {
			t.Errorf("help %s is gone", topic)
		}
	}
}
