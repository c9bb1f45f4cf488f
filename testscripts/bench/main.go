//go:build unix

// Bench measures whole git-session processes against stock git, and prints a
// Markdown table. It builds the binary and its own repositories:
//
//	go run ./testscripts/bench [-runs N] [-only WORD] [-dir DIR]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

var (
	runs = flag.Int("runs", 41, "timed runs of each quick command")
	only = flag.String("only", "", "run only the groups whose names hold this word")
	keep = flag.String("dir", "", "build the repositories here and keep them, for profiling")
)

func main() {
	log.SetFlags(0)
	if os.Getenv(peakVariable) != "" {
		printPeak(os.Args[1:])
		return
	}
	flag.Parse()
	root := *keep
	if root == "" {
		root = must(os.MkdirTemp("", "git-session-bench"))
		defer os.RemoveAll(root)
	}
	root = must(filepath.Abs(root))
	install(root)

	fmt.Printf("%s, %s/%s, %d cores\n\n", run(root, "git", "version"), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Print("| Case | Ours | Against | Its time | Ratio | Target | Peak memory |\n|---|---|---|---|---|---|---|\n")
	b := &bench{root: root}
	for _, group := range []struct {
		name    string
		measure func()
	}{
		{"start", b.start}, {"aged", b.agedTask}, {"note", b.note}, {"hook", b.hook}, {"end", b.end}, {"overview", b.overview}, {"memory", b.memory},
		{"snapshots", b.snapshots}, {"conversations", b.conversations}, {"transcripts", b.transcripts},
		{"rebuild", b.rebuild}, {"sync", b.sync}, {"batch", b.batch}, {"disk", b.disk}, {"tenfold", b.tenfold},
	} {
		if strings.Contains(group.name, *only) {
			group.measure()
		}
	}
}

// install builds the binary as install.sh does, and isolates git from the user's config.
func install(root string) {
	bin := filepath.Join(root, "bin")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", bin+"/", "git-session/cmd/git-session", "git-session/testscripts/bench/git-floor")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	check(build.Run())

	config := filepath.Join(root, "gitconfig")
	write(config, "[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[session]\nverify = true\n")
	check(os.Setenv("GIT_CONFIG_GLOBAL", config))
	check(os.Setenv("XDG_STATE_HOME", filepath.Join(root, "state")))
	check(os.Setenv("GIT_CONFIG_NOSYSTEM", "1"))
	check(os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func write(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}
