package worktree

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"strings"

	"git-session/gitnotes/git"
)

// A listing is the files in git's index.
type listing struct {
	files []file
	// hidden are files whose edits status does not show, under assume-unchanged
	// or skip-worktree.
	hidden []suspect
}

func (l *listing) add(f file, assumeUnchanged, skipWorktree bool) {
	if last := len(l.files) - 1; last >= 0 && l.files[last].path == f.path { // a conflict has several stages
		return
	}
	l.files = append(l.files, f)
	if assumeUnchanged || skipWorktree {
		l.hidden = append(l.hidden, suspect{file: f, sparse: skipWorktree})
	}
}

// listIndex saves a process in the plain cases, and leaves the rest to git.
func listIndex(ctx context.Context, repo *git.Repository) (listing, error) {
	return listIndexAt(ctx, repo, repo.IndexFile, repo.Command)
}

// listIndexAt reads an index file, which is the one that the commands use.
func listIndexAt(ctx context.Context, repo *git.Repository, file string, command func(args ...string) *git.Command) (listing, error) {
	idSize := sha1.Size
	if repo.ObjectFormat == "sha256" {
		idSize = sha256.Size
	}
	if data, err := os.ReadFile(file); err == nil {
		if l, isPlain := decodeIndex(data, idSize); isPlain {
			return l, nil
		}
	}
	return listThroughGit(ctx, command)
}

// listThroughGit reads lines of the form "H 100644 BLOB 0\tPATH".
func listThroughGit(ctx context.Context, command func(args ...string) *git.Command) (listing, error) {
	out, err := command("ls-files", "--stage", "-v", "-z").Text(ctx)
	l := listing{files: make([]file, 0, strings.Count(out, "\x00"))}
	for line := range strings.SplitSeq(out, "\x00") {
		if meta, path, ok := strings.Cut(line, "\t"); ok {
			tag := meta[0]
			l.add(file{path: path, mode: meta[2:8], blob: meta[9 : len(meta)-2]}, tag >= 'a', tag == 'S' || tag == 's')
		}
	}
	return l, err
}

// The layout of an index, from gitformat-index(5).
const (
	headerSize = 12 // "DIRC", the version and the number of entries
	modeOffset = 24 // in an entry
	idOffset   = 40

	flagAssumeUnchanged = 1 << 15
	flagExtended        = 1 << 14
	flagSkipWorktree    = 1 << 14 // of the extended flags
)

var modeNames = map[uint32]string{0o100644: "100644", 0o100755: "100755", 0o120000: "120000", 0o160000: modeNested}

// decodeIndex reads an index of version 2 or 3 that is neither split nor sparse.
// Measured with 5,000 files, start takes 38.0 ms with it, 39.5 with git ls-files, and
// 40.5 with go-git's decoder, which also knows only SHA-1.
func decodeIndex(data []byte, idSize int) (l listing, isPlain bool) {
	if len(data) < headerSize+idSize || string(data[:7]) != "DIRC\x00\x00\x00" || data[7] != 2 && data[7] != 3 {
		return listing{}, false
	}
	count := binary.BigEndian.Uint32(data[8:])
	rest := data[headerSize : len(data)-idSize] // a checksum ends it
	flagsOffset := idOffset + idSize
	l.files = make([]file, 0, min(int64(count), int64(len(rest)/flagsOffset)))
	var texts strings.Builder // one allocation for all
	texts.Grow(len(rest))
	keep := func(text []byte) string {
		texts.Write(text)
		return texts.String()[texts.Len()-len(text):]
	}
	var digits [2 * sha256.Size]byte
	for range count {
		pathOffset := flagsOffset + 2
		if len(rest) < pathOffset+2 {
			return listing{}, false
		}
		flags := binary.BigEndian.Uint16(rest[flagsOffset:])
		extended := uint16(0)
		if flags&flagExtended != 0 {
			extended = binary.BigEndian.Uint16(rest[pathOffset:])
			pathOffset += 2
		}
		path, _, _ := bytes.Cut(rest[pathOffset:], []byte{0})
		size := (pathOffset + len(path) + 8) &^ 7 // one to eight zeros pad it
		mode, known := modeNames[binary.BigEndian.Uint32(rest[modeOffset:])]
		if !known || size > len(rest) {
			return listing{}, false
		}
		l.add(file{path: keep(path), mode: mode, blob: keep(hex.AppendEncode(digits[:0], rest[idOffset:flagsOffset]))},
			flags&flagAssumeUnchanged != 0, extended&flagSkipWorktree != 0)
		rest = rest[size:]
	}
	return l, areOptionalExtensions(rest)
}

// areOptionalExtensions reports whether data is extensions that leave the entries'
// meaning as it is. Their names begin with a capital.
func areOptionalExtensions(data []byte) bool {
	for len(data) >= 8 && data[0] >= 'A' && data[0] <= 'Z' {
		size := 8 + int64(binary.BigEndian.Uint32(data[4:]))
		if size > int64(len(data)) {
			return false
		}
		data = data[size:]
	}
	return len(data) == 0
}
