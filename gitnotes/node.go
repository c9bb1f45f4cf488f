package gitnotes

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

const (
	modeFile = "100644"
	modeDir  = "40000"

	// maxNotesPerNode bounds what one edit rewrites. Git reads any fanout.
	maxNotesPerNode = 128
)

// A node is one tree object. It holds notes whose target begins with prefix,
// either directly or in a child named by the next two digits.
type node struct {
	id       ID // empty while there are unwritten edits
	prefix   string
	loaded   bool
	notes    map[ID]ID // target to blob
	children map[string]*node
	others   []treeEntry // entries that are not notes
}

type treeEntry struct {
	mode, name string
	id         ID
}

func (n *node) childName(target ID) string { return string(target[len(n.prefix):][:2]) }

func (n *node) isEmpty() bool {
	return n.loaded && len(n.notes)+len(n.children)+len(n.others) == 0
}

func (n *node) hasOther(name string) bool {
	return slices.ContainsFunc(n.others, func(e treeEntry) bool { return e.name == name })
}

func (n *node) putNote(target, blob ID) {
	if n.notes == nil {
		n.notes = make(map[ID]ID)
	}
	n.notes[target] = blob
}

func (n *node) putChild(name string, child *node) *node {
	if n.children == nil {
		n.children = make(map[string]*node)
	}
	child.prefix = n.prefix + name
	n.children[name] = child
	return child
}

// insert adds a note below n, whose nodes along the target's path are loaded.
func (n *node) insert(target, blob ID) {
	n.id = ""
	name := n.childName(target)
	child := n.children[name]
	canNest := len(target)-len(n.prefix) > 2 && !n.hasOther(name)
	switch {
	case child != nil:
		child.insert(target, blob)
	case canNest && len(n.children) > 0:
		n.putChild(name, &node{loaded: true}).insert(target, blob)
	case canNest && len(n.notes) >= maxNotesPerNode:
		notes := n.notes
		n.notes = nil
		n.putChild(name, &node{loaded: true}).insert(target, blob)
		for target, blob := range notes {
			n.insert(target, blob)
		}
	default:
		n.putNote(target, blob)
	}
}

// decode fills n from the content of its tree object.
func (n *node) decode(data []byte, idSize int) error {
	nameLength := 2*idSize - len(n.prefix)
	for len(data) > 0 {
		head, rest, ok := bytes.Cut(data, []byte{0})
		mode, name, hasName := strings.Cut(string(head), " ")
		if !ok || !hasName || len(rest) < idSize {
			return fmt.Errorf("tree %s is cut short: %w", n.id, ErrMalformed)
		}
		id := ID(hex.EncodeToString(rest[:idSize]))
		data = rest[idSize:]

		digits := strings.ToLower(name) // git accepts either case
		switch {
		case len(name) == nameLength && isHex(digits) && strings.HasPrefix(mode, "100"):
			n.putNote(ID(n.prefix+digits), id)
		case len(name) == 2 && nameLength > 2 && isHex(digits) && strings.TrimPrefix(mode, "0") == modeDir:
			n.putChild(digits, &node{id: id})
		default:
			n.others = append(n.others, treeEntry{mode, name, id})
		}
	}
	n.loaded = true
	return nil
}

// encode returns the content of n's tree object. Its children must have ids.
func (n *node) encode() []byte {
	entries := make([]treeEntry, 0, len(n.notes)+len(n.children)+len(n.others))
	for target, blob := range n.notes {
		entries = append(entries, treeEntry{modeFile, string(target[len(n.prefix):]), blob})
	}
	for name, child := range n.children {
		entries = append(entries, treeEntry{modeDir, name, child.id})
	}
	entries = append(entries, n.others...)
	slices.SortFunc(entries, func(a, b treeEntry) int { return cmp.Compare(a.sortKey(), b.sortKey()) })

	var data []byte
	for _, e := range entries {
		data = append(append(append(append(data, e.mode...), ' '), e.name...), 0)
		data, _ = hex.AppendDecode(data, []byte(e.id)) // ids were checked on the way in
	}
	return data
}

// sortKey gives git's order, in which a directory sorts as if it ended in a slash.
func (e treeEntry) sortKey() string {
	if strings.TrimPrefix(e.mode, "0") == modeDir {
		return e.name + "/"
	}
	return e.name
}
