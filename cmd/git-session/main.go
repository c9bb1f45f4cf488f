// Git-session is a git subcommand that keeps your place between days, context
// resets and machines. Run "git session -h" for its commands.
package main

import (
	"os"
	"time"

	"git-session/cmd/git-session/internal/cli"
)

// version is set by install.sh.
var version = "dev"

func main() { os.Exit(cli.Run(process())) }

func process() cli.Process {
	machine, _ := os.Hostname() // it only labels results
	return cli.Process{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now, Machine: machine, Version: version}
}
