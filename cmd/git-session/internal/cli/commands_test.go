package cli

import (
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/text"
)

func quietApp() *app {
	a := &app{Process: Process{Stdin: strings.NewReader("text"), Stdout: io.Discard, Stderr: io.Discard}}
	a.out = newPrinter(a)
	return a
}

func TestEveryCommandIsExplainedEverywhere(t *testing.T) {
	man := strings.ReplaceAll(manPage("test"), `\-`, "-")
	words := regexp.MustCompile(`"[^"]*"|\S+`)
	for _, c := range commands() {
		if c.group == "" {
			continue
		}
		if !strings.Contains(commandList(), "\n  "+c.name+" ") || !strings.Contains(man, "git session "+c.name) {
			t.Errorf("%s is missing from the list or the man page", c.name)
		}
		if _, err := quietApp().parse(splitArgs(words.FindAllString(c.example, -1))); err != nil || !strings.HasPrefix(c.example, c.name) {
			t.Errorf("the example of %s does not parse: %v", c.name, err)
		}
		usage := c.usage(c.model())
		completions := quietApp().completions([]string{c.name}, "--")
		for i, flag := range c.model().Children[0].Flags {
			if flag.Help == "" || !strings.Contains(usage, "--"+flag.Name) || !strings.Contains(man, "--"+flag.Name) || completions[i].Word != "--"+flag.Name {
				t.Errorf("%s --%s is missing from its help, the man page or completion", c.name, flag.Name)
			}
			if flag.IsSlice() && flag.Tag.Sep != -1 {
				t.Errorf("%s --%s splits at commas", c.name, flag.Name)
			}
		}
		for line := range strings.Lines(overview() + usage) {
			if text.Width(line) > helpColumns {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

// TestEveryMentionNamesARealCommand reads the hints, the templates and the manual.
func TestEveryMentionNamesARealCommand(t *testing.T) {
	mention := regexp.MustCompile("git session ([a-z][a-z-]*)((?: [^`;\n|#]*)?)")
	flagName := regexp.MustCompile(` --([a-z-]+)`)
	prose := []string{"has", "keeps"}
	root := os.DirFS("../../../..")
	found := 0
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (file == ".ci" || file == ".git") {
			return fs.SkipDir
		}
		if err != nil || !slices.Contains([]string{".go", ".md", ".tmpl"}, path.Ext(file)) || strings.HasSuffix(file, "_test.go") {
			return err
		}
		content, err := fs.ReadFile(root, file)
		for _, m := range mention.FindAllStringSubmatch(strings.ReplaceAll(string(content), " git ", "\ngit "), -1) {
			c, known := findCommand(m[1])
			found++
			if !known {
				if !slices.Contains(prose, m[1]) {
					t.Errorf("%s: there is no command %q", file, m[1])
				}
				continue
			}
			ours, _, _ := strings.Cut(m[2], " -- ")
			ours, _, _ = strings.Cut(ours, `", `) // the end of a Go string
			usage := c.usage(c.model()) + "--task --json --help"
			for _, flag := range flagName.FindAllString(ours, -1) {
				if !strings.Contains(usage, strings.TrimSpace(flag)) {
					t.Errorf("%s: %s has no%s", file, c.name, flag)
				}
			}
		}
		return err
	})
	if err != nil || found < 100 {
		t.Fatalf("found %d mentions: %v", found, err)
	}
}

func TestWrappingHangsUnderTheText(t *testing.T) {
	got := style{columns: 40}.document("    - 全文検索の索引を見直して、空の検索語にも対応した [4c19e07]")
	if want := "    - 全文検索の索引を見直して、空の検索\n      語にも対応した [4c19e07]"; got != want {
		t.Errorf("got\n%s", got)
	}
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("broken") }

func TestAHookThatPanicsExitsZero(t *testing.T) {
	var stdout, stderr strings.Builder
	status := Run(Process{Args: []string{"hook", "claude", "stop"}, Stdin: panicking{}, Stdout: &stdout, Stderr: &stderr})
	if status != 0 || stdout.Len() > 0 || !strings.Contains(stderr.String(), "broken") {
		t.Errorf("status %d, output %q, errors %q", status, &stdout, &stderr)
	}
}

func TestOverviewFitsOneScreen(t *testing.T) {
	lines := strings.Split(overview(), "\n")
	if len(lines) > 24 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > helpColumns }) {
		t.Errorf("the overview does not fit 80 by 24:\n%s", overview())
	}
}
