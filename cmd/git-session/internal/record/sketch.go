package record

import (
	"encoding/binary"
	"encoding/hex"
)

// A Sketch describes the change that finished an item, well enough to tell later whether
// it is still there. It needs no git object, so it outlives a squash and gc.
type Sketch struct {
	// Before holds the files that the change altered, as they were before it.
	Before  []File `json:"before,omitempty"`
	Added   Hashes `json:"added,omitempty"`
	Removed Hashes `json:"removed,omitempty"`
	// Worktree is the id of the one that it was made in.
	Worktree string `json:"worktree,omitempty"`
	// Parts say the same commit by commit and file by file. Earlier releases wrote none.
	Parts []Part `json:"parts,omitempty"`
}

// A Part is what one commit, or the uncommitted work, did to one file.
type Part struct {
	// Commit is empty for uncommitted work.
	Commit string `json:"commit,omitempty"`
	Path   string `json:"path"`
	// Old and New are the file's blobs, and empty where it is absent.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Added samples the lines that it wrote, and Removed those that it replaced. Where it replaced none,
	// Removed has the pairs of lines that it split.
	Added   Hashes `json:"added,omitempty"`
	Removed Hashes `json:"removed,omitempty"`
	// IsMinor marks one of under three lines and under a quarter of its commit's. Its loss undoes nothing.
	IsMinor bool `json:"minor,omitempty"`
}

// Hashes are hashes of lines, never their text: eight hexadecimal digits for each.
type Hashes string

// HashesOf encodes hashes.
func HashesOf(hashes []uint32) Hashes {
	var packed []byte
	for _, hash := range hashes {
		packed = binary.BigEndian.AppendUint32(packed, hash)
	}
	return Hashes(hex.EncodeToString(packed))
}

// List decodes the hashes, as far as they are well formed.
func (h Hashes) List() []uint32 {
	packed, _ := hex.DecodeString(string(h))
	hashes := make([]uint32, len(packed)/4)
	for i := range hashes {
		hashes[i] = binary.BigEndian.Uint32(packed[4*i:])
	}
	return hashes
}

// ConfirmedLength is how much of an id a [Confirmed] holds.
const ConfirmedLength = 12

// Confirmed names a done record whose change still stood at a pass.
type Confirmed struct {
	ID string `json:"id"`
	// Moved are the files that its lines had gone to.
	Moved []string `json:"moved,omitempty"`
}
