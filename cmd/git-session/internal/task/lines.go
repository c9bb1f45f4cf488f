package task

import (
	"bytes"
	"hash/fnv"
	"slices"
)

// minLine is the length, without white space, under which a line tells nothing.
const minLine = 4

// Lines is a text file as a sketch sees it. The zero value is an absent file.
type Lines struct {
	// Hashes has one for each line that is not very short, in order.
	Hashes []uint32
	// Unreadable marks a file that is there, and whose lines cannot be had.
	Unreadable bool
	// Generated marks one that says that a program wrote it.
	Generated bool
}

// LinesOf hashes the lines of a file, with their white space taken out.
func LinesOf(content []byte) Lines {
	if bytes.IndexByte(content, 0) >= 0 {
		return Lines{Unreadable: true}
	}
	head := bytes.ToLower(content[:min(len(content), 512)])
	lines := Lines{Generated: bytes.Contains(head, []byte("@generated")) || bytes.Contains(head, []byte("generated")) && bytes.Contains(head, []byte("do not edit"))}
	hash := fnv.New32a()
	var squeezed []byte
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		squeezed = squeezed[:0]
		for _, c := range line {
			if c > ' ' {
				squeezed = append(squeezed, c)
			}
		}
		if len(squeezed) >= minLine {
			hash.Reset()
			hash.Write(squeezed)
			lines.Hashes = append(lines.Hashes, hash.Sum32())
		}
	}
	return lines
}

// pairs returns a hash for each two adjacent lines. The start and the end of the file
// count as lines, so that appending splits a pair too.
func (l Lines) pairs() []uint32 {
	const fnvPrime = 16777619
	pairs := make([]uint32, 0, len(l.Hashes)+1)
	var above uint32
	for _, hash := range append(slices.Clip(l.Hashes), 0) {
		pairs = append(pairs, (above+1)*fnvPrime^hash)
		above = hash
	}
	return pairs
}

// A lineSet holds the hashes of some lines, and perhaps of their pairs.
type lineSet map[uint32]bool

func (s lineSet) add(hashes []uint32) {
	for _, hash := range hashes {
		s[hash] = true
	}
}

// count returns how many of the hashes are in any of the sets.
func count(hashes []uint32, sets ...lineSet) int {
	found := 0
	for _, hash := range hashes {
		if slices.ContainsFunc(sets, func(s lineSet) bool { return s[hash] }) {
			found++
		}
	}
	return found
}

func setOf(lists ...[]uint32) lineSet {
	set := make(lineSet)
	for _, hashes := range lists {
		set.add(hashes)
	}
	return set
}
