package vault

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// ErrDamaged reports a copy that is missing, or is not what was stored.
var ErrDamaged = errors.New("its saved copy is damaged")

func contentFile(id string) string { return contentDir + "/" + id }

// Has reports whether an intact copy of a content is here. It reads the copy to be sure.
func (v *Vault) Has(id string) bool {
	if !v.intact[id] {
		v.intact[id] = v.Copy(io.Discard, id) == nil
	}
	return v.intact[id]
}

// HasAll is Has for each of the contents.
func (v *Vault) HasAll(ids []string) bool {
	return !slices.ContainsFunc(ids, func(id string) bool { return !v.Has(id) })
}

// Path returns the file that holds a content.
func (v *Vault) Path(id string) string { return v.dir.Path(contentFile(id)) }

// Size returns the bytes that all the contents take.
func (v *Vault) Size() int64 { return v.sizeOf(v.dir.List(contentDir)) }

func (v *Vault) sizeOf(ids []string) (size int64) {
	for _, id := range ids {
		if info, err := v.dir.Stat(contentFile(id)); err == nil {
			size += info.Size()
		}
	}
	return size
}

// Identify returns the blob id of a content of a known size.
func (v *Vault) Identify(content io.Reader, size int64) (string, error) {
	sum := v.newHash()
	_, _ = fmt.Fprintf(sum, "blob %d\x00", size) // a hash never fails
	_, err := io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// Put stores what write produces, and returns the id of what it then reads back. The copy is
// durable once a manifest is stored.
func (v *Vault) Put(write func(io.Writer) error) (id string, err error) {
	const incoming = contentDir + "/incoming"
	f, err := v.dir.Create(incoming, os.O_RDWR|os.O_TRUNC)
	if err != nil {
		return "", err
	}
	err = write(f)
	size, seekErr := f.Seek(0, io.SeekCurrent)
	err = cmp.Or(err, seekErr)
	if err == nil {
		id, err = v.Identify(io.NewSectionReader(f, 0, size), size)
	}
	// An intact copy is never replaced: it may be durable, and this one is not yet.
	if err = cmp.Or(err, f.Close()); err != nil || v.Has(id) {
		return id, errors.Join(err, v.dir.Remove(incoming))
	}
	if err := v.dir.Rename(incoming, contentFile(id)); err != nil {
		return "", err
	}
	v.intact[id] = true
	v.unflushed = append(v.unflushed, contentFile(id))
	return id, nil
}

// PutFrom is Put for what a reader gives.
func (v *Vault) PutFrom(r io.Reader) (id string, err error) {
	return v.Put(func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	})
}

// flush makes a snapshot's contents durable. A discard is about to destroy the originals, so it
// also covers the copies that a killed process may have left unflushed.
func (v *Vault) flush(m *Manifest) error {
	files := v.unflushed
	v.unflushed = nil
	if m.Why == Discarded && !m.Settled {
		files = nil
		for _, id := range slices.DeleteFunc(m.Contents(), func(id string) bool { return !v.intact[id] }) {
			files = append(files, contentFile(id))
		}
	}
	return v.dir.Flush(files)
}

// Copy writes a content to w. It fails with [ErrDamaged] only after it has written.
func (v *Vault) Copy(w io.Writer, id string) error {
	f, err := v.dir.Open(contentFile(id))
	if errors.Is(err, fs.ErrNotExist) {
		return ErrDamaged
	} else if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	found, err := v.Identify(io.TeeReader(f, w), info.Size())
	if err == nil && found != id {
		return ErrDamaged
	}
	return err
}
