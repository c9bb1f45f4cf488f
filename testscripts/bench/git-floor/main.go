// Git-floor is the least that a git subcommand in Go can do to learn the state of the work tree.
// The benchmark compares "git session start" with it.
package main

import (
	"log"
	"os/exec"
)

func main() {
	if _, err := exec.Command("git", "status", "--porcelain=v2", "--branch", "-z", "--untracked-files=all").Output(); err != nil {
		log.Fatal(err)
	}
}
