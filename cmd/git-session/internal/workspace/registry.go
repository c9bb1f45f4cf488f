package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes/git"
)

// listedSetting, when false, keeps a clone off the user's list of repositories.
const listedSetting = "session.listed"

// A listing is one clone on that list, which has a file for each and so needs no lock.
type listing struct {
	WorkTree  string `json:"work_tree"`
	CommonDir string `json:"common_dir"`
}

// listFolder is empty for a user with no home.
func listFolder() string {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "git-session", "repositories")
}

func isListed(repo *git.Repository) bool {
	setting, isSet := repo.Settings.Lookup(listedSetting)
	listed, _ := git.ParseBool(setting)
	return listed || !isSet
}

// updateListing puts a clone on the list or takes it off, if it can. The list is only a convenience.
func updateListing(repo *git.Repository) {
	folder := listFolder()
	file := filepath.Join(folder, record.Digest(repo.CommonDir)[:16]+".json")
	switch _, err := os.Stat(file); {
	case folder == "":
	case !isListed(repo):
		_ = os.Remove(file)
	case err != nil && os.MkdirAll(folder, 0o700) == nil:
		data, _ := json.Marshal(listing{WorkTree: repo.WorkTree, CommonDir: repo.CommonDir})
		_ = os.WriteFile(file, data, 0o600)
	}
}

// Everywhere opens each clone that the user has recorded in, for that turn only. It forgets
// those that have gone, and warns of those that cannot be opened.
func Everywhere(ctx context.Context, env Env) iter.Seq[*Workspace] {
	return func(yield func(*Workspace) bool) {
		for _, dir := range listedDirs() {
			env.Dir = dir
			w, err := Open(ctx, env)
			if err != nil {
				env.Warn(dir + " is left out: " + err.Error())
				continue
			}
			updateListing(w.Repo)
			more := !isListed(w.Repo) || yield(w)
			w.Close()
			if !more {
				return
			}
		}
	}
}

func listedDirs() (dirs []string) {
	folder := listFolder()
	entries, _ := os.ReadDir(folder) // it is made with the first record
	for _, entry := range entries {
		file := filepath.Join(folder, entry.Name())
		data, _ := os.ReadFile(file)
		var listed listing
		_ = json.Unmarshal(data, &listed) // a damaged one names nothing, and the next record writes it again
		if _, err := os.Stat(listed.CommonDir); errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(file)
		} else if main, isPlain := strings.CutSuffix(listed.CommonDir, string(filepath.Separator)+".git"); isPlain {
			dirs = append(dirs, main)
		} else {
			dirs = append(dirs, listed.WorkTree)
		}
	}
	slices.Sort(dirs)
	return dirs
}
