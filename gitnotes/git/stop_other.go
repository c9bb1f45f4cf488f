//go:build !unix

package git

import "os/exec"

// stopGently leaves the default, a kill: these systems have no SIGTERM.
func stopGently(*exec.Cmd, bool) {}
