package journal

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes"
)

// Health is what a full reading of the journal found.
type Health struct {
	Records int
	// Unreadable are stand-ins for the damaged and newer records in the notes.
	Unreadable []*record.Record
	// DamagedLines counts the lines of the clone's own file that fail their hash.
	DamagedLines int
	IndexAgrees  bool
	// OnlyInHistory counts records that left the notes without a tombstone.
	OnlyInHistory int
	// EmptyObjects counts the object files that a power cut left empty. They stop git gc.
	EmptyObjects int
}

// Examine checks every record's hash, and compares the notes with the index and
// with their own history.
func (j *Journal) Examine(ctx context.Context) (Health, error) {
	var health Health
	saved := loadIndex(j.dir)
	indexed, indexErr := saved.scan(stored.isOfTask)
	if err := j.load(ctx); err != nil {
		return health, err
	}

	// A journal of its own reads everything afresh, in memory.
	fresh := &Journal{Options: j.Options, repo: j.repo, dir: j.dir, store: j.store, index: emptyIndex(j.dir)}
	fresh.Warn = func(string) {}
	p, err := fresh.catchUp(ctx)
	if err != nil {
		return health, err
	}
	actual, err := fresh.index.scan(stored.isOfTask)
	if err != nil {
		return health, err
	}
	health.Records = len(actual)
	health.EmptyObjects = len(j.emptyObjects())
	health.IndexAgrees = indexErr == nil && (saved.Commit != fresh.tip || len(indexed) == len(actual))
	if health.Unreadable, err = fresh.Read(ctx, Unreadable); err != nil {
		return health, err
	}
	if health.OnlyInHistory, err = p.recoverFromHistory(ctx); err != nil {
		return health, err
	}
	writes, _, err := j.readLocalLog(0)
	for line := range bytes.Lines(writes) {
		if isDamagedLine(line) {
			health.DamagedLines++
		}
	}
	return health, err
}

func (j *Journal) emptyObjects() (files []string) {
	loose, _ := fs.Glob(os.DirFS(j.repo.ObjectDir), "[0-9a-f][0-9a-f]/[0-9a-f]*") // the pattern is well formed
	for _, name := range loose {
		file := filepath.Join(j.repo.ObjectDir, name)
		if info, err := os.Stat(file); err == nil && info.Size() == 0 {
			files = append(files, file)
		}
	}
	return files
}

func isDamagedLine(line []byte) bool {
	_, err := record.Parse(line)
	return len(line) > 1 && errors.Is(err, record.ErrDamaged)
}

// Repair rebuilds the index, recovers records from the notes history, and renders
// every view again.
func (j *Journal) Repair(ctx context.Context) error {
	for _, file := range j.emptyObjects() {
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	return j.asWriter(ctx, "Repair records and views", func(p *edit) error {
		// What only the old index knew of is put back first.
		if err := p.commit(ctx, "Restore records"); err != nil {
			return err
		}
		if err := j.pruneLocalLog(isDamagedLine); err != nil {
			return err
		}
		j.index = emptyIndex(j.dir)
		fresh, err := j.begin(ctx, p.parent)
		if err != nil {
			return err
		}
		*p = *fresh
		if _, err := p.recoverFromHistory(ctx); err != nil {
			return err
		}
		return p.renderViews(ctx)
	})
}

// recoverFromHistory adds the records that any notes commit we can reach has held.
func (p *edit) recoverFromHistory(ctx context.Context) (recovered int, err error) {
	tips := []string{"--glob=" + sideRefs + "*"}
	if p.parent != "" {
		tips = append(tips, string(p.parent))
	}
	out, err := p.repo.Command(append([]string{"rev-list", "--objects", "--missing=allow-any"}, tips...)...).Text(ctx)
	if err != nil {
		return 0, err
	}
	var absent []gitnotes.ID
	for line := range strings.SplitSeq(out, "\n") {
		id, path, _ := strings.Cut(line, " ")
		if blob := gitnotes.ID(id); id != "" && strings.ReplaceAll(path, "/", "") == id {
			if current, err := p.tree.Lookup(ctx, blob); err != nil {
				return 0, err
			} else if current != blob {
				absent = append(absent, blob)
			}
		}
	}
	if err := errors.Join(p.restore(ctx, absent), p.indexBlobs(ctx, absent), p.applyTombstones(ctx)); err != nil {
		return 0, err
	}
	for _, blob := range absent {
		current, err := p.tree.Lookup(ctx, blob)
		if err != nil {
			return 0, err
		}
		if current == blob {
			recovered++
		}
	}
	return recovered, nil
}

// renderViews replaces every paragraph, wherever it was copied to, and adds those
// that are missing.
func (p *edit) renderViews(ctx context.Context) error {
	records, err := p.All(ctx)
	if err != nil {
		return err
	}
	rendered := make(map[string]paragraph)
	for _, r := range records { // in order, so that an end replaces its handoff
		if view := p.View(r); view != "" {
			paragraph := newParagraph(r, view)
			rendered[paragraph.id] = paragraph
		}
	}
	lines := p.viewLines(records)
	err = p.eachView(ctx, func(v *view) {
		v.removeStrays(lines)
		old := slices.Clone(v.paragraphs)
		v.remove(func(string) bool { return true })
		for _, paragraph := range old {
			if again, ok := rendered[paragraph.id]; ok {
				paragraph = again
			}
			v.add(paragraph)
		}
	})
	for _, r := range records {
		if err == nil {
			err = p.show(ctx, r)
		}
	}
	return err
}
