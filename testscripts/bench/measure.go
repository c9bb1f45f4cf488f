//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A step is one process.
type step struct {
	dir   string
	args  []string
	stdin string // a file's path
}

func git(dir string, args ...string) step {
	return step{dir: dir, args: append([]string{"git"}, args...)}
}

func session(dir string, args ...string) step {
	return git(dir, append([]string{"session"}, args...)...)
}

func (s step) from(file string) step {
	s.stdin = file
	return s
}

func run(dir string, args ...string) string {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	return strings.TrimSpace(string(must(cmd.Output())))
}

// do runs the step with its output discarded, and returns how long it took.
func (s step) do() time.Duration {
	var stderr strings.Builder
	cmd := s.command()
	cmd.Stderr = &stderr
	started := time.Now()
	if err := cmd.Run(); err != nil {
		log.Panicf("%v in %s: %v\n%s", s.args, s.dir, err, &stderr)
	}
	return time.Since(started)
}

func (s step) command() *exec.Cmd {
	cmd := exec.Command(s.args[0], s.args[1:]...)
	cmd.Dir = s.dir
	if s.stdin != "" {
		cmd.Stdin = must(os.Open(s.stdin)) // closed when collected
	}
	return cmd
}

// peakVariable makes this program run its arguments and print their peak memory.
// A child starts with its parent's peak, so the parent has to be a small one.
const peakVariable = "BENCH_PRINT_PEAK"

func printPeak(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = os.Stdin
	check(cmd.Run())
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" { // which alone counts bytes
		peak *= 1024
	}
	fmt.Print(float64(peak) / 1e6)
}

// peak runs the step, and returns the memory of its largest process, git included.
func (s step) peak() (megabytes float64) {
	s.args = append([]string{must(os.Executable())}, s.args...)
	cmd := s.command()
	cmd.Env = append(os.Environ(), peakVariable+"=1")
	return must(strconv.ParseFloat(string(must(cmd.Output())), 64))
}

// A trial prepares its nth run, which is not timed, and returns the steps that are.
type trial func(n int) []step

func always(steps ...step) trial { return func(int) []step { return steps } }

// A comparison is one row of the table.
type comparison struct {
	name, against string
	ours, theirs  trial
	runs          int
	target        float64 // 0 for none
}

// measure interleaves the two, so that a change in the machine's speed hits both.
func (c comparison) measure() {
	var times [2][]time.Duration
	for n := range c.runs + 1 {
		for side, t := range []trial{c.ours, c.theirs} {
			var total time.Duration
			for _, s := range t(n) {
				total += s.do()
			}
			if n > 0 { // the first run warms the caches
				times[side] = append(times[side], total)
			}
		}
	}
	ours := median(times[0])
	theirs := median(times[1])
	ratio := float64(ours) / float64(theirs)
	verdict := ""
	if c.target > 0 {
		verdict = judge(ratio, c.target)
	}
	fmt.Printf("| %s | %s | %s | %s | %.2f | %s | %.0f MB |\n", c.name, millis(ours), c.against, millis(theirs), ratio, verdict, c.ours(c.runs + 1)[0].peak())
}

func judge(value, target float64) string {
	if value > target {
		return fmt.Sprintf("%g, **missed**", target)
	}
	return fmt.Sprintf("%g, met", target)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func millis(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}
