package install

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/configfile"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/workspace"
)

// Globally wires the named agents for every repository, in their user-level files.
// It leaves the user's own instructions alone.
func Globally(names []string) (lines []report.Line, err error) {
	u, home, err := newHomeSetup()
	if err != nil {
		return nil, err
	}
	for _, name := range canonical(names) {
		if !slices.Contains(registry.Names(), name) {
			return nil, fault.Usage("usage", "the user-level files of %q are not known", name).Hint("name one of %s", strings.Join(registry.Names(), ", "))
		}
		c := wire(name, client.Scope{Home: home})
		changes, err := u.changesFor(c)
		if err != nil {
			return nil, err
		}
		added, err := u.add(c, changes)
		if err != nil {
			return nil, err
		}
		lines = append(append(lines, added...), c.permissionLine())
	}
	lines = append(lines, report.OK("global", "in a clone where you have run no command of git-session, the hooks only keep the trail"))
	return lines, writeInHome(u.Changed(), home)
}

// RemoveGlobally undoes Globally for the named agents, or for all if none is named.
func RemoveGlobally(names []string) ([]report.Line, error) {
	u, home, err := newHomeSetup()
	if err != nil {
		return nil, err
	}
	lines, err := u.remove(names, func(name string) []wiring {
		if !slices.Contains(registry.Names(), name) {
			return nil
		}
		return []wiring{wire(name, client.Scope{Home: home})}
	})
	if err != nil {
		return nil, err
	}
	return lines, writeInHome(u.Changed(), home)
}

func newHomeSetup() (u *setup, home string, err error) {
	if home, err = os.UserHomeDir(); err != nil {
		return nil, "", fault.Environment("no-home", "%w", err).Hint("set HOME")
	}
	u = &setup{render: func(template string) (string, error) { return workspace.RenderBuiltIn(template, struct{}{}) }}
	u.Read = os.ReadFile
	u.Target = func(path string) (string, error) { // such files are often links into a repository of dotfiles
		target, err := filepath.EvalSymlinks(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil
		}
		return target, err
	}
	return u, home, nil
}

func writeInHome(files []*configfile.Edit, home string) (err error) {
	for _, file := range files {
		if file.After == "" {
			err = cmp.Or(err, removeWithFolders(file.Path, home))
		} else {
			err = cmp.Or(err, replaceFile(file.Path, file.After))
		}
	}
	return err
}

func replaceFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	dir, err := store.OpenFolder(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.WriteSettings(filepath.Base(path), []byte(content))
}

// removeWithFolders also removes the folders below home that this leaves empty.
func removeWithFolders(path, home string) error {
	err := os.Remove(path)
	for dir := filepath.Dir(path); strings.HasPrefix(dir, home+string(filepath.Separator)) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return err
}
