package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes/git"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"
)

// Hooks are the settings of the hooks that start no git.
type Hooks struct {
	Trail       bool `json:"trail"`
	ReportEvery int  `json:"report_every"`
}

const maxIncludeDepth = 3

// DefaultHooks are in force where nothing is set.
var DefaultHooks = Hooks{Trail: true, ReportEvery: 5}

// Refresh returns the settings as the config files have them now. It follows no conditional
// include, so h should be what git itself last said, and no file can turn the trail on.
func (h Hooks) Refresh(top, commonDir string) Hooks {
	home, _ := os.UserHomeDir() // without one there is no global file
	global := []string{filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"), filepath.Join(home, ".gitconfig")}
	if file := os.Getenv("GIT_CONFIG_GLOBAL"); file != "" {
		global = []string{file}
	}
	r := reader{team: sessionSettingsIn(filepath.Join(top, TeamFile), 0)}
	for _, file := range append(global, filepath.Join(commonDir, "config")) {
		r.own = append(r.own, sessionSettingsIn(file, maxIncludeDepth)...)
	}
	now := r.hooks(h)
	now.Trail = now.Trail && h.Trail
	return now
}

func (r *reader) hooks(fallback Hooks) Hooks {
	return Hooks{
		Trail:       r.boolean("session.trail", fallback.Trail),
		ReportEvery: r.number("session.reportEvery", fallback.ReportEvery, 0),
	}
}

// sessionSettingsIn passes over a file that cannot be read. The commands that start git report it.
func sessionSettingsIn(file string, includeDepth int) (settings git.Config) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 16*maxTeamFile {
		return nil
	}
	data, _ := os.ReadFile(file)
	content, _ := text.Decode(data, file)
	if lower := strings.ToLower(content); !strings.Contains(lower, "[session]") && !strings.Contains(lower, "[include]") {
		return nil
	}
	parsed := gitconfig.New()
	_ = gitconfig.NewDecoder(strings.NewReader(content)).Decode(parsed)
	for _, section := range parsed.Sections {
		for _, option := range section.Options {
			if section.IsName("session") {
				settings = append(settings, git.Setting{Key: "session." + strings.ToLower(option.Key), Value: cmp.Or(option.Value, "true")})
			} else if section.IsName("include") && option.IsKey("path") && includeDepth > 0 {
				settings = append(settings, sessionSettingsIn(includedFile(file, option.Value), includeDepth-1)...)
			}
		}
	}
	return settings
}

func includedFile(from, path string) string {
	if inHome, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, inHome)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(from), path)
}
