// Package vault stores snapshots of uncommitted work: manifests, and the contents that they
// share. They are files and not refs, since "git push --mirror" would publish a ref.
package vault

import (
	"context"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
)

const (
	manifestDir = store.Vault + "/manifests"
	contentDir  = store.Vault + "/contents"

	// Beyond either limit, the oldest save points go.
	maxSavePoints = 200
	maxSavedBytes = 512 << 20
)

// A Vault is the snapshots of one clone. Whoever changes it holds its lock.
type Vault struct {
	dir     *store.Dir
	newHash func() hash.Hash

	// manifests are those that have been read, by id.
	manifests map[string]*Manifest
	// intact are the contents that were verified or written, and unflushed the latter.
	intact    map[string]bool
	unflushed []string
	// changed says that this process has stored or dropped a manifest.
	changed bool
}

// Open returns the vault in the folder that a clone's worktrees share.
func Open(dir *store.Dir, objectFormat string) *Vault {
	v := &Vault{dir: dir, newHash: sha1.New, manifests: make(map[string]*Manifest), intact: make(map[string]bool)}
	if objectFormat == "sha256" {
		v.newHash = sha256.New
	}
	return v
}

// Lock waits until no other process is changing the vault.
func (v *Vault) Lock(ctx context.Context) (unlock func(), err error) {
	clear(v.manifests)
	clear(v.intact)
	return v.dir.Lock(ctx, store.Vault+"/lock")
}

func manifestFile(id string) string { return manifestDir + "/" + id + ".json" }

// Load returns one snapshot.
func (v *Vault) Load(id string) (*Manifest, error) {
	if m := v.manifests[id]; m != nil {
		return m, nil
	}
	m := new(Manifest)
	data, err := v.dir.Read(manifestFile(id))
	if err == nil {
		err = json.Unmarshal(data, m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.dir.Path(manifestFile(id)), err)
	}
	v.manifests[id] = m
	return m, nil
}

// List returns the snapshots, the newest first, and an error for those that cannot be read.
func (v *Vault) List() (all []*Manifest, failure error) {
	for _, name := range v.dir.List(manifestDir) {
		id, isManifest := strings.CutSuffix(name, ".json")
		if !isManifest {
			continue
		}
		m, err := v.Load(id)
		if err != nil {
			failure = errors.Join(failure, err)
			continue
		}
		all = append(all, m)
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

// Update stores a changed manifest, after its contents.
func (v *Vault) Update(m *Manifest) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	if err := v.flush(m); err != nil {
		return err
	}
	v.manifests[m.ID] = m
	v.changed = true
	return v.dir.WriteDurably(manifestFile(m.ID), data)
}

// Drop removes a snapshot. Its contents go at the next Prune.
func (v *Vault) Drop(m *Manifest) error {
	v.changed = true
	return v.dir.Remove(manifestFile(m.ID))
}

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
			delete(v.intact, name)
			err = errors.Join(err, v.dir.Remove(contentFile(name)))
		}
	}
	v.Summaries() // the manifests are at hand now, and the next status need not read them
	return err
}
