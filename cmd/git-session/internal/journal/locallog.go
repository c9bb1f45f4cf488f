package journal

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sort"
	"strconv"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
)

// localLog holds the records written in this clone, one to a line. An empty line
// ends each write, so a write that a crash tore counts for nothing.
const localLog = store.Records

var endOfWrite = []byte("\n\n")

func (j *Journal) localLogSize() int64 {
	info, err := j.dir.Stat(localLog)
	if err != nil {
		return 0
	}
	return info.Size()
}

// readLocalLog returns the finished writes after offset, and where they end. If
// offset is not the end of a write, the file was replaced, and all of it is read.
func (j *Journal) readLocalLog(offset int64) (writes []byte, end int64, err error) {
	file, err := j.dir.Open(localLog)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	before := make([]byte, len(endOfWrite))
	if _, err := file.ReadAt(before, offset-int64(len(before))); err != nil || !bytes.Equal(before, endOfWrite) {
		offset = 0
	}
	data := make([]byte, max(0, j.localLogSize()-offset))
	n, err := file.ReadAt(data, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	if last := bytes.LastIndex(data[:n], endOfWrite); last >= 0 {
		writes = data[:last+len(endOfWrite)]
	}
	return writes, offset + int64(len(writes)), nil
}

// appendLocalLog writes lines at offset, in place of any torn write, and returns the
// new size. When it succeeds, the records are acknowledged.
func (j *Journal) appendLocalLog(offset int64, lines [][]byte) (int64, error) {
	file, err := j.dir.Create(localLog, os.O_WRONLY)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var data []byte
	if len(lines) > 0 {
		data = append(slices.Concat(lines...), '\n')
	}
	err = file.Truncate(offset)
	if err == nil {
		_, err = file.WriteAt(data, offset)
	}
	if err == nil {
		err = file.Sync()
	}
	if err != nil {
		_ = file.Truncate(offset) // a write that was refused must not show up later
		return 0, err
	}
	if offset == 0 {
		j.dir.SyncParent(localLog)
	}
	return offset + int64(len(data)), nil
}

// idInLine returns the id that a record's line claims.
func idInLine(line []byte) []byte {
	_, rest, _ := bytes.Cut(line, []byte(`"id":"`))
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return id
}

// pruneLocalLog rewrites the file without the lines for which gone is true.
func (j *Journal) pruneLocalLog(gone func(line []byte) bool) error {
	writes, _, err := j.readLocalLog(0)
	var kept []byte
	for line := range bytes.Lines(writes) {
		if emptyWrite := len(line) == 1 && (len(kept) == 0 || bytes.HasSuffix(kept, endOfWrite)); !emptyWrite && !gone(line) {
			kept = append(kept, line...)
		}
	}
	if err != nil || len(kept) == len(writes) {
		return err
	}
	// The saved offset is about to become wrong.
	if err := j.dir.Remove(manifestFile); err != nil {
		return err
	}
	if err := j.dir.WriteDurably(localLog, kept); err != nil {
		return err
	}
	j.index.LocalLogSize = int64(len(kept))
	j.index.changed = true
	return nil
}

// IsLocal reports whether a record was written in this clone. A fetched record can
// claim any author or machine, but cannot put itself in this file. If the file
// cannot be read nothing is local, which only costs a run or an approval.
//
// Each write has a higher clock than the last, so the file is searched by halves.
func (j *Journal) IsLocal(r *record.Record) bool {
	file, err := j.dir.Open(localLog)
	if err != nil {
		return false
	}
	defer file.Close()
	size := j.localLogSize()
	lines := bufio.NewReader(nil)
	recordAfter := func(offset int) (line []byte) {
		lines.Reset(io.NewSectionReader(file, int64(max(0, offset-1)), size))
		if offset > 0 {
			_, _ = lines.ReadBytes('\n') // the rest of a line; after an error, the next read fails too
		}
		for err := error(nil); err == nil && clockInLine(line) == 0; {
			line, err = lines.ReadBytes('\n')
		}
		return line
	}
	offset := sort.Search(int(size), func(offset int) bool {
		clock := clockInLine(recordAfter(offset))
		return clock == 0 || clock >= r.Clock
	})
	return string(idInLine(recordAfter(offset))) == r.ID
}

// clockInLine returns 0 for a line that is empty or damaged.
func clockInLine(line []byte) int64 {
	_, rest, _ := bytes.Cut(line, []byte(`,"clock":`))
	digits, _, _ := bytes.Cut(rest, []byte(","))
	clock, _ := strconv.ParseInt(string(digits), 10, 64)
	return clock
}
