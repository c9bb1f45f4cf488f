package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Write replaces a file in one step. After a power cut the file may be empty: use
// it for what can be rebuilt.
func (d *Dir) Write(file string, data []byte) error { return d.replace(file, data, writeOptions{}) }

// WritePrivately is Write for a file that only the user may read.
func (d *Dir) WritePrivately(file string, data []byte) error {
	return d.replace(file, data, writeOptions{mode: 0o600})
}

// WriteDurably is Write for data that must outlast a power cut. It keeps the
// permissions of the file that it replaces.
func (d *Dir) WriteDurably(file string, data []byte) error {
	return d.replace(file, data, writeOptions{mode: d.modeOf(file), sync: true})
}

// WriteSettings is WriteDurably for a file that may come to hold credentials. Only the user
// may read a new one.
func (d *Dir) WriteSettings(file string, data []byte) error {
	return d.replace(file, data, writeOptions{mode: cmp.Or(d.modeOf(file), 0o600), sync: true})
}

type writeOptions struct {
	mode fs.FileMode // 0 leaves it to the umask
	sync bool
}

func (d *Dir) modeOf(file string) fs.FileMode {
	info, err := d.Stat(file)
	if err != nil {
		return 0
	}
	return info.Mode().Perm()
}

func (d *Dir) replace(file string, data []byte, options writeOptions) error {
	temp := file + ".tmp" + rand.Text()[:8]
	if d.prefix == "" { // it is not our own folder, and may be in a work tree
		dir, remove, err := d.TempDir(path.Dir(file))
		if err != nil {
			return err
		}
		defer remove()
		temp = dir + "/file"
	}
	err := d.writeNew(temp, data, options)
	if err == nil {
		err = d.Rename(temp, file)
	}
	if err != nil {
		_ = d.Remove(temp)
		return err
	}
	if options.sync {
		d.SyncParent(file)
	}
	return nil
}

func (d *Dir) writeNew(file string, data []byte, options writeOptions) error {
	f, err := d.Create(file, os.O_WRONLY|os.O_EXCL)
	if err != nil {
		return err
	}
	if options.mode != 0 {
		_ = f.Chmod(options.mode) // a file system with no modes has no other users either
	}
	_, err = f.Write(data)
	if err == nil && options.sync {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// SyncParent makes a new file's name durable, where the system can.
func (d *Dir) SyncParent(file string) {
	for name := d.name(file); name != "."; {
		name = filepath.Dir(name)
		if dir, err := d.root.Open(name); err == nil {
			_ = dir.Sync()
			_ = dir.Close()
		}
	}
}

// Flush sends files to the disk, cheaply however many they are. They are durable once a
// durable write has followed.
func (d *Dir) Flush(files []string) error {
	for _, file := range files {
		f, err := d.root.OpenFile(d.name(file), os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		flushedAll, err := flush(f, len(files))
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
		if flushedAll {
			break
		}
	}
	if len(files) > 0 {
		d.SyncParent(files[0])
	}
	return nil
}

// AppendPrivately adds to a file that only the user may read, and returns its new size.
func (d *Dir) AppendPrivately(file string, data []byte) (size int64, err error) {
	f, err := d.root.OpenFile(d.name(file), os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return int64(len(data)), d.WritePrivately(file, data)
	}
	if err != nil {
		return 0, err
	}
	if _, err = f.Write(data); err == nil {
		size, err = f.Seek(0, io.SeekCurrent)
	}
	return size, cmp.Or(err, f.Close())
}
