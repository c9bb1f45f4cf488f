package snapshot

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/vault"
)

// blocker returns the nearest to the top of a path's folders that is there and is no folder.
func (k *Store) blocker(file string) string {
	for i, c := range file {
		if c != '/' {
			continue
		}
		if info, err := k.disk.Lstat(file[:i]); err == nil && !info.IsDir() {
			return file[:i]
		}
	}
	return ""
}

// onDisk identifies a file, and keeps its bytes if asked to. Known is its mode where the
// file system has none.
func (k *Store) onDisk(file, known string, keep bool) (v vault.Version, err error) {
	if k.blocker(file) != "" {
		return v, nil
	}
	info, err := k.disk.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return v, nil
	}
	if err != nil || info.IsDir() {
		return v, err
	}
	var content io.ReadSeeker
	size := info.Size()
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := k.disk.Readlink(file)
		if err != nil {
			return v, err
		}
		v.Mode = vault.Link
		content = strings.NewReader(target)
		size = int64(len(target))
	case info.Mode().IsRegular():
		f, err := k.disk.Open(file)
		if err != nil {
			return v, err
		}
		defer f.Close()
		v.Mode = k.modeOf(info, known)
		content = f
	default:
		return v, errors.New("not a regular file")
	}
	v.ID, err = k.vault.Identify(content, size)
	if err != nil || !keep || k.vault.Has(v.ID) {
		return v, err
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return v, err
	}
	v.ID, err = k.vault.PutFrom(content)
	return v, err
}

// modeOf returns the mode that git would give a regular file.
func (k *Store) modeOf(info fs.FileInfo, known string) string {
	switch {
	case known == vault.Link && !k.hasLinks:
		return vault.Link
	case known == vault.Executable && !k.trustsMode:
		return vault.Executable
	case k.trustsMode && info.Mode()&0o100 != 0:
		return vault.Executable
	}
	return vault.Regular
}

// misspelled returns those of the paths that differ from another only in case, and that no
// file is spelled like. Where case is folded, they would reach the other's file.
func (k *Store) misspelled(paths []string) map[string]bool {
	twins := make(map[string]int)
	for _, file := range paths {
		twins[strings.ToLower(file)]++
	}
	wrong := make(map[string]bool)
	for _, file := range paths {
		if twins[strings.ToLower(file)] < 2 {
			continue
		}
		for name := file; name != "." && !wrong[file]; name = path.Dir(name) {
			wrong[file] = !slices.Contains(k.w.Files.List(path.Dir(name)), path.Base(name))
		}
	}
	return wrong
}
