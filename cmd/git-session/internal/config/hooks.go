package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-session/gitnotes/git"
)

// Hooks are the settings of the hooks that start no git.
type Hooks struct {
	Trail bool `json:"trail"`
	// Transcripts says whether the clients' own may be read.
	Transcripts Consent `json:"transcripts,omitempty"`
	TrailDays   int     `json:"trail_days"`
	ReportEvery int     `json:"report_every"`
}

// TrailLifetime is how long a conversation is kept after it was last active.
func (h Hooks) TrailLifetime() time.Duration {
	const century = 36500
	return time.Duration(min(h.TrailDays, century)) * 24 * time.Hour
}

func (r *reader) hooks() Hooks {
	own := reader{own: r.own} // what is kept of the user's words is not for a team to say
	defer func() { r.problems = append(r.problems, own.problems...) }()
	return Hooks{
		Transcripts: own.consent(TranscriptsSetting),
		TrailDays:   own.number("session.trailDays", 30, 1),
		Trail:       r.isOn("session.trail"),
		ReportEvery: r.number("session.reportEvery", 5, 0),
	}
}

// Stamp changes when one of the usual files of settings does, so that a hook knows to ask git
// again. It does not cover the files that those include.
func Stamp(top, commonDir string) string {
	home, _ := os.UserHomeDir() // without one there is no global file
	var stamp strings.Builder
	stamp.WriteString("3 ") // it changes with the members of Hooks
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

// TranscriptsSetting lets the clients' own transcripts be read.
const TranscriptsSetting = "session.transcripts"

// Consent is the user's answer to a question. It is empty until they have given one.
type Consent string

// The answers.
const (
	Given   Consent = "yes"
	Refused Consent = "no"
)

func (r *reader) consent(key string) Consent {
	value, _, isSet := r.lookup(key)
	isGiven, isValid := git.ParseBool(value)
	switch {
	case !isSet:
		return ""
	case !isValid:
		r.reject(key, "true or false", "true")
	case isGiven:
		return Given
	}
	return Refused
}
