package journal

import (
	"context"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

func (p *edit) loadTombstones() error {
	if p.tombstoned != nil {
		return nil
	}
	entries, err := p.index.read(tombstones)
	if err != nil {
		return err
	}
	p.tombstoned = make(map[string]bool, len(entries))
	for _, e := range entries {
		p.tombstoned[e.Target] = true
	}
	return nil
}

// applyTombstones takes tombstoned records out of the index, the tree, every view and the
// clone's own file. It reads everything, which is fine for so rare an event.
func (p *edit) applyTombstones(ctx context.Context) error {
	if len(p.toRemove) == 0 {
		return nil
	}
	removed, err := p.index.remove(p.toRemove)
	if err != nil {
		return err
	}
	for _, e := range removed {
		if err := p.tree.Remove(ctx, e.blob); err != nil {
			return err
		}
	}
	isRedacted := shortIDs(p.toRemove)
	lines := p.viewLines(recordsOf(removed))
	err = p.eachView(ctx, func(v *view) {
		v.remove(isRedacted)
		v.removeStrays(lines)
	})
	if err == nil && p.locked {
		err = p.pruneLocalLog(func(line []byte) bool {
			return p.toRemove[string(idInLine(line))] && !strings.Contains(string(line), `"kind":"tombstone"`)
		})
	}
	clear(p.toRemove)
	return err
}

// viewLines returns the lines that the records' paragraphs have.
func (p *edit) viewLines(records []*record.Record) map[string]bool {
	lines := make(map[string]bool)
	for _, r := range records {
		for line := range strings.SplitSeq(newParagraph(r, p.View(r)).text, "\n") {
			lines[line] = true
		}
	}
	return lines
}

func shortIDs(ids map[string]bool) (contains func(short string) bool) {
	shorts := make(map[string]bool, len(ids))
	for id := range ids {
		shorts[record.Short(id)] = true
	}
	return func(short string) bool { return shorts[short] }
}
