package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"git-session/cmd/git-session/internal/cli"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/usecase/ops"
	"git-session/cmd/git-session/internal/workspace"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files in the scripts")
	tag    = flag.String("tag", "", `run only the scripts with this word in their "# Tags:" line`)
)

// firstMorning is the time at which every scenario begins.
const firstMorning = "2026-03-02T09:00:00Z"

// TestMain puts this test binary on PATH as git-session, with a clock that stands
// still at $NOW and the machine name $MACHINE. With $ANSWERS it is on a terminal.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"git-session": func() {
		p := process()
		if now, err := time.Parse(time.RFC3339, os.Getenv("NOW")); err == nil {
			p.Now = func() time.Time { return now }
		}
		p.Machine = cmp.Or(os.Getenv("MACHINE"), "laptop")
		if answers, ok := os.LookupEnv("ANSWERS"); ok {
			p.Terminal = &fakeTerminal{answers: strings.Fields(answers)}
		}
		os.Exit(cli.Run(p))
	}})
}

// A fakeTerminal prints each question, and gives the next of its answers. A question
// too many is an error, and "-" stands for Enter.
type fakeTerminal struct{ answers []string }

func (t *fakeTerminal) Choose(_ context.Context, question string, choices workspace.Choices) (string, error) {
	var names []string
	for _, choice := range choices {
		names = append(names, choice.Name)
	}
	fmt.Fprintln(os.Stderr, "ASKED:", question, names)
	if len(t.answers) == 0 {
		return "", errors.New("no answer is left")
	}
	answer := strings.TrimPrefix(t.answers[0], "-")
	t.answers = t.answers[1:]
	return answer, nil
}

func (t *fakeTerminal) Confirm(ctx context.Context, question string) (bool, error) {
	answer, err := t.Choose(ctx, question, workspace.Choices{{Name: "yes"}, {Name: "no"}})
	return answer == "yes", err
}

// isolated returns the environment of a user with only a name and a default
// branch in their git config. The variables by which git picks an object format
// and a ref storage pass through, so that the whole suite can run on each.
func isolated(home string) ([]string, error) {
	env := []string{
		"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(home), "TZ=UTC", "GORACE=atexit_sleep_ms=0",
		"NOW=" + firstMorning, "GIT_AUTHOR_DATE=" + firstMorning, "GIT_COMMITTER_DATE=" + firstMorning,
	}
	for _, name := range []string{"PATH", "GIT_DEFAULT_HASH", "GIT_DEFAULT_REF_FORMAT"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	const config = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[gc]\nautoDetach = false\n[maintenance]\nauto = false\n"
	return env, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o600)
}

// scripts returns the scenarios to run. The tag "storage" marks those that depend on git's
// version or formats, and "race" those that reach concurrent code.
func scripts(t *testing.T) (files []string) {
	all, err := filepath.Glob("../../testscripts/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	tagged := regexp.MustCompile(`(?m)^# Tags:.* ` + *tag + `\b`)
	for _, file := range all {
		script, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if *tag == "" || tagged.Match(script) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		t.Fatalf("no script has the tag %q", *tag)
	}
	return files
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Files: scripts(t), UpdateScripts: *update, RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(e *testscript.Env) error {
			env, err := isolated(e.WorkDir)
			source, _ := filepath.Abs("../..")
			e.Vars = append(append(e.Vars, env...), "SOURCE="+source)
			return err
		},
		Condition: condition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exit": exitCmd, "json": jsonCmd, "valid": validCmd, "size": sizeCmd, "clock": clockCmd,
			"project": projectCmd, "clone": cloneCmd, "put": putCmd, "commit": commitCmd, "capture": captureCmd, "hook": hookCmd,
		},
	})
}

// condition knows [git:2.45], for a git at least that new, and [sha256] and
// [reftable], for a run of the whole suite on those.
func condition(name string) (bool, error) {
	if name == "sha256" || name == "reftable" {
		return os.Getenv("GIT_DEFAULT_HASH") == name || os.Getenv("GIT_DEFAULT_REF_FORMAT") == name, nil
	}
	var wanted, have [2]int
	if _, err := fmt.Sscanf(name, "git:%d.%d", &wanted[0], &wanted[1]); err != nil {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	out, err := exec.Command("git", "version").Output()
	if err == nil {
		_, err = fmt.Sscanf(string(out), "git version %d.%d", &have[0], &have[1])
	}
	return have[0] > wanted[0] || have[0] == wanted[0] && have[1] >= wanted[1], err
}

func need(ts *testscript.TestScript, ok bool, usage string) {
	if !ok {
		ts.Fatalf("usage: %s", usage)
	}
}

// exit STATUS COMMAND... runs a command that must end with that status.
func exitCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) > 1, "exit STATUS COMMAND...")
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		status = failed.ExitCode()
		err = nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// json PATH REGEXP matches a whole value in the last standard output. In a path,
// * maps over a list, giving "a;b", and len is its length.
func jsonCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 2, "json PATH REGEXP")
	got := query(ts, args[0])
	if regexp.MustCompile("^(?s:"+args[1]+")$").MatchString(got) == neg {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// capture NAME [PATH] sets a variable to the last standard output, or to a value in it.
func captureCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) > 0, "capture NAME [PATH]")
	value := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) > 1 {
		value = query(ts, args[1])
	}
	ts.Setenv(args[0], value)
}

func query(ts *testscript.TestScript, path string) string {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	var walk func(value any, path []string) string
	walk = func(value any, path []string) string {
		if len(path) == 0 {
			return fmt.Sprint(value)
		}
		if object, ok := value.(map[string]any); ok && path[0] != "len" {
			return walk(object[path[0]], path[1:])
		} else if ok {
			return strconv.Itoa(len(object))
		}
		list, isList := value.([]any)
		switch index, err := strconv.Atoi(path[0]); {
		case isList && path[0] == "len":
			return strconv.Itoa(len(list))
		case isList && path[0] == "*":
			var each []string
			for _, element := range list {
				each = append(each, walk(element, path[1:]))
			}
			return strings.Join(each, ";")
		case err == nil && index < len(list):
			return walk(list[index], path[1:])
		}
		ts.Fatalf("no %q in %v", path[0], value)
		return ""
	}
	return walk(document, strings.Split(path, "."))
}

// valid SCHEMA checks each line of the last standard output against one of our schemas.
func validCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 1, "valid SCHEMA")
	s, err := ops.Schema(args[0])
	ts.Check(err)
	published, err := json.Marshal(s)
	ts.Check(err)
	validator, err := schema.Compile(published)
	ts.Check(err)
	for line := range strings.SplitSeq(strings.TrimSpace(ts.ReadFile("stdout")), "\n") {
		if err := validator.Check([]byte(line)); line != "" && (err != nil) != neg {
			ts.Fatalf("%s: %v", line, err)
		}
	}
}

// size MOST checks that the last standard output is UTF-8 of at most that many bytes.
func sizeCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 1, "size MOST")
	most, err := strconv.Atoi(args[0])
	ts.Check(err)
	if out := ts.ReadFile("stdout"); len(out) > most != neg || strings.ToValidUTF8(out, "") != out {
		ts.Fatalf("the output has %d bytes, or is not UTF-8", len(out))
	}
}

// clock SPAN moves our clock and git's.
func clockCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 1, "clock SPAN")
	span, err := time.ParseDuration(args[0])
	ts.Check(err)
	now, err := time.Parse(time.RFC3339, ts.Getenv("NOW"))
	ts.Check(err)
	for _, name := range []string{"NOW", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"} {
		ts.Setenv(name, now.Add(span).Format(time.RFC3339))
	}
}

func gitIn(ts *testscript.TestScript, dir string, args ...string) {
	ts.Check(ts.Exec("git", append([]string{"-C", dir}, args...)...))
}

// project makes $WORK/origin.git and its clone $WORK/a, with one pushed commit of
// app.txt, README.md and whatever the script has under a/, and goes there.
func projectCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 0, "project")
	work := ts.Getenv("WORK")
	gitIn(ts, work, "init", "-q", "--bare", "origin.git")
	gitIn(ts, work, "init", "-q", "a")
	ts.Check(ts.Chdir(filepath.Join(work, "a")))
	putCmd(ts, false, []string{"README.md", "# App"})
	commitCmd(ts, false, []string{"app.txt", "one"})
	gitIn(ts, ".", "remote", "add", "origin", filepath.Join(work, "origin.git"))
	gitIn(ts, ".", "push", "-q", "-u", "origin", "main")
}

// clone NAME [OPTION]... clones origin.git into $WORK/NAME, and goes there.
func cloneCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) > 0, "clone NAME [OPTION]...")
	work := ts.Getenv("WORK")
	gitIn(ts, work, append(append([]string{"clone", "-q"}, args[1:]...), "file://"+filepath.Join(work, "origin.git"), args[0])...)
	ts.Check(ts.Chdir(filepath.Join(work, args[0])))
}

// put FILE [LINE]... writes a file. One that begins with #! is executable.
func putCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) > 0, "put FILE [LINE]...")
	path := ts.MkAbs(args[0])
	content := strings.Join(args[1:], "\n") + "\n"
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(content), mode))
}

// commit FILE LINE... writes a file and commits everything.
func commitCmd(ts *testscript.TestScript, neg bool, args []string) {
	putCmd(ts, neg, args)
	gitIn(ts, ".", "add", "-A")
	gitIn(ts, ".", "commit", "-q", "-m", "Change "+args[0])
}

// hook AGENT EVENT MEMBERS calls a hook with a JSON object of those members.
func hookCmd(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 3, "hook AGENT EVENT MEMBERS")
	ts.Check(ts.Exec("sh", "-c", `printf '{%s}' "$3" | git-session hook "$1" "$2"`, "sh", args[0], args[1], args[2]))
	if problem := ts.ReadFile("stderr"); problem != "" {
		ts.Fatalf("the hook says: %s", problem)
	}
}
