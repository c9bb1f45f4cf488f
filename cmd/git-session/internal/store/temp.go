package store

import (
	"crypto/rand"
	"path"
	"strings"
	"time"
)

const tempPrefix = ".git-session-tmp-"

// TempDir makes a folder inside parent, from which a rename can move files in. Git lists
// nothing that is under a ".git", so what a killed process leaves there cannot be committed.
func (d *Dir) TempDir(parent string) (dir string, remove func(), err error) {
	d.removeOldTempDirs(parent)
	top := path.Join(parent, tempPrefix+rand.Text()[:8])
	dir = top + "/.git"
	return dir, func() { _ = d.Remove(top) }, d.Mkdir(dir)
}

func (d *Dir) removeOldTempDirs(parent string) {
	for _, name := range d.List(parent) {
		if !strings.HasPrefix(name, tempPrefix) {
			continue
		}
		dir := path.Join(parent, name)
		if info, err := d.Lstat(dir); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = d.Remove(dir) // else the next write does
		}
	}
}
