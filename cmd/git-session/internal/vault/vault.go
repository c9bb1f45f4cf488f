// Package vault stores snapshots of uncommitted work: manifests, and the contents that they
// share. They are files and not refs, since "git push --mirror" would publish a ref.
package vault

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"slices"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
)

const (
	manifestDir = "vault/manifests"
	contentDir  = "vault/contents"

	// Beyond either limit, the oldest save points go.
	maxSavePoints = 200
	maxSavedBytes = 512 << 20
)

// A Vault is the snapshots of one clone. Whoever changes it holds its lock.
type Vault struct {
	dir     *local.Dir
	newHash func() hash.Hash
}

// Open returns the vault in the folder that a clone's worktrees share.
func Open(dir *local.Dir, objectFormat string) *Vault {
	if objectFormat == "sha256" {
		return &Vault{dir, sha256.New}
	}
	return &Vault{dir, sha1.New}
}

// Lock waits until no other process is changing the vault.
func (v *Vault) Lock(ctx context.Context) (unlock func(), err error) {
	return v.dir.Lock(ctx, "vault/lock")
}

// List returns the snapshots, the newest first, and an error for those that cannot be read.
func (v *Vault) List() (all []*Manifest, failure error) {
	for _, name := range v.dir.List(manifestDir) {
		if path.Ext(name) != ".json" {
			continue
		}
		if m, err := local.Load[*Manifest](v.dir, manifestDir+"/"+name); err != nil {
			failure = errors.Join(failure, fmt.Errorf("%s: %w", v.dir.Path(manifestDir+"/"+name), err))
		} else if m != nil {
			all = append(all, m)
		}
	}
	slices.SortFunc(all, func(a, b *Manifest) int { return b.Order - a.Order })
	return all, failure
}

// Add stores a snapshot, whose contents are here, as the newest.
func (v *Vault) Add(m *Manifest) error {
	m.Order = 1
	if all, _ := v.List(); len(all) > 0 {
		m.Order += all[0].Order
	}
	if m.ID == "" {
		m.ID = record.Short(record.Digest(rand.Text()))
	}
	return v.Update(m)
}

// Update stores a changed manifest.
func (v *Vault) Update(m *Manifest) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return v.dir.WriteDurably(manifestDir+"/"+m.ID+".json", data)
}

// Drop removes a snapshot. Its contents go at the next Prune.
func (v *Vault) Drop(m *Manifest) error { return v.dir.Remove(manifestDir + "/" + m.ID + ".json") }

// Prune drops the save points that are over the limits, and the contents that nothing needs.
func (v *Vault) Prune() error {
	all, err := v.List()
	if err != nil {
		return err // what a damaged manifest needs is unknown
	}
	needed := make(map[string]bool)
	var count, size int64
	for _, m := range all {
		ids := slices.DeleteFunc(m.Contents(), func(id string) bool { return needed[id] })
		if m.Why == Saved {
			count++
			size += v.sizeOf(ids)
			if count > maxSavePoints || count > 1 && size > maxSavedBytes {
				if err := v.Drop(m); err != nil {
					return err
				}
				continue
			}
		}
		for _, id := range ids {
			needed[id] = true
		}
	}
	for _, name := range v.dir.List(contentDir) {
		if !needed[name] {
			err = errors.Join(err, v.dir.Remove(contentDir+"/"+name))
		}
	}
	return err
}

func (v *Vault) sizeOf(ids []string) (size int64) {
	for _, id := range ids {
		if info, err := v.dir.Stat(contentDir + "/" + id); err == nil {
			size += info.Size()
		}
	}
	return size
}

// Has reports whether a content is here.
func (v *Vault) Has(id string) bool { return v.dir.Exists(contentDir + "/" + id) }

// Path returns the file that holds a content.
func (v *Vault) Path(id string) string { return v.dir.Path(contentDir + "/" + id) }

// Identify returns the blob id of a content of a known size.
func (v *Vault) Identify(content io.Reader, size int64) (string, error) {
	sum := v.newHash()
	_, _ = fmt.Fprintf(sum, "blob %d\x00", size) // a hash never fails
	_, err := io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// Put stores what write produces, durably, and returns its id.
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
	if err = cmp.Or(err, f.Sync(), f.Close()); err != nil {
		return "", errors.Join(err, v.dir.Remove(incoming))
	}
	defer v.dir.SyncParent(incoming)
	return id, v.dir.Rename(incoming, contentDir+"/"+id)
}

// Copy writes a content to w, and fails if it has been damaged.
func (v *Vault) Copy(w io.Writer, id string) error {
	f, err := v.dir.Open(contentDir + "/" + id)
	if err != nil {
		return err
	}
	defer f.Close()
	found, err := v.Identify(io.TeeReader(f, w), v.sizeOf([]string{id}))
	if err == nil && found != id {
		return fmt.Errorf("%s is damaged", v.Path(id))
	}
	return err
}
