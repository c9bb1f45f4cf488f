package gitnotes

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"

	"git-session/gitnotes/git"
)

// maxLoose is the number of objects from which one pack is cheaper than a file
// each. It is git's own default for transfer.unpackLimit.
const maxLoose = 100

// Disk is a back end on a repository on disk. It reads and writes loose objects
// itself, and leaves packs, alternates and refs to git. It is safe for
// concurrent use.
type Disk struct {
	repo *git.Repository

	mu        sync.Mutex
	catFile   *git.Process // started on the first miss, or by Prepare
	updateRef *git.Process // started by Prepare, for the next swap
}

// NewDisk returns a back end on repo. Close it when done.
func NewDisk(repo *git.Repository) *Disk { return &Disk{repo: repo} }

// Close ends the git processes that were started and not yet used up.
func (d *Disk) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.updateRef != nil {
		_ = d.updateRef.Close() // it was given nothing to do
		d.updateRef = nil
	}
	return d.stopCatFile()
}

// Prepare starts, in the background, the git processes that a write is about to need. It is
// optional. Measured with 100,000 notes, it takes 2 ms off the 22 of a process that adds one.
func (d *Disk) Prepare(ctx context.Context) {
	d.mu.Lock()
	go func() {
		defer d.mu.Unlock()
		// One that fails to start is started again when it is needed, and says why then.
		if d.catFile == nil {
			d.catFile, _ = d.catFileCommand().Start(context.WithoutCancel(ctx))
		}
		if d.updateRef == nil {
			d.updateRef, _ = d.startUpdateRef(ctx)
		}
	}()
}

// Format implements [Backend].
func (d *Disk) Format() Format { return Format(d.repo.ObjectFormat) }

// Read implements [Backend].
func (d *Disk) Read(ctx context.Context, ids []ID, visit Visitor) error {
	if len(ids) >= maxLoose { // most are packed then, and git finds the rest too
		return d.readThroughGit(ctx, ids, visit)
	}
	var misses []ID
	for _, id := range ids {
		found, err := readLoose(d.repo.ObjectDir, id, visit)
		if err != nil {
			return err
		}
		if !found {
			misses = append(misses, id)
		}
	}
	return d.readThroughGit(ctx, misses, visit)
}

// Write implements [Backend].
func (d *Disk) Write(ctx context.Context, objects []Object) error {
	if len(objects) < maxLoose && !d.gitMustWrite() {
		return writeLoose(d.repo.ObjectDir, objects)
	}
	var pack bytes.Buffer
	if err := encodePack(&pack, d.Format(), objects); err != nil {
		return err
	}
	if len(objects) < maxLoose {
		return d.repo.Command("unpack-objects", "-q").WithStdin(&pack).Run(ctx)
	}
	return d.repo.Command("index-pack", "--stdin").WithStdin(&pack).Run(ctx)
}

// gitMustWrite reports settings that ask more of a write than writeLoose does.
func (d *Disk) gitMustWrite() bool {
	for _, key := range []string{"core.sharedrepository", "core.fsync", "core.fsyncobjectfiles", "extensions.compatobjectformat"} {
		if d.repo.Settings.Get(key) != "" {
			return true
		}
	}
	return false
}

// Ref implements [Backend].
func (d *Disk) Ref(ctx context.Context, name string) (ID, error) {
	id, err := d.repo.Ref(ctx, name)
	return ID(id), err
}

// Swap implements [Backend]. It runs no hook, so a caller may hold a lock of its
// own, and it starts no reflog, since a notes history is its own log.
func (d *Disk) Swap(ctx context.Context, name string, old, next ID) (err error) {
	d.mu.Lock()
	process := d.updateRef
	d.updateRef = nil
	d.mu.Unlock()
	if process == nil {
		if process, err = d.startUpdateRef(ctx); err != nil {
			return err
		}
	}
	request := "update " + name + "\x00" + string(next) + "\x00" + string(old) + "\x00"
	if old == "" {
		request = "create " + name + "\x00" + string(next) + "\x00"
	}
	_, err = io.WriteString(process.Stdin, request)
	return explainSwap(cmp.Or(process.Close(), err), old, func() (ID, error) { return d.Ref(ctx, name) })
}

func (d *Disk) startUpdateRef(ctx context.Context) (*git.Process, error) {
	return d.repo.Command("update-ref", "-z", "--stdin").WithoutHooks().WithConfig("core.logAllRefUpdates=false").Start(ctx)
}
