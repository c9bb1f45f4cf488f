package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Hooks are the settings of the hooks that start no git.
type Hooks struct {
	Trail       bool `json:"trail"`
	ReportEvery int  `json:"report_every"`
}

func (r *reader) hooks() Hooks {
	return Hooks{
		Trail:       r.isOn("session.trail"),
		ReportEvery: r.number("session.reportEvery", 5, 0),
	}
}

// Stamp changes when one of the usual files of settings does, so that a hook knows to ask git
// again. It does not cover the files that those include.
func Stamp(top, commonDir string) string {
	home, _ := os.UserHomeDir() // without one there is no global file
	var stamp strings.Builder
	for _, file := range []string{
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"),
		filepath.Join(commonDir, "config"),
		filepath.Join(top, TeamFile),
	} {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintf(&stamp, "%x.%x", info.Size(), info.ModTime().UnixNano())
		}
		stamp.WriteString(" ")
	}
	return stamp.String()
}
