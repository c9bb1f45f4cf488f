package history

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"git-session/gitnotes/git"
)

// MaxBlob is the size above which a file's lines are not read.
const MaxBlob = 2 << 20

// An Object is what a name led to. Its ID is empty if that is nothing.
type Object struct {
	ID string
	// Blob is the content of one that is a blob, up to [MaxBlob].
	Blob []byte
	// Tree is the content of one that is a tree.
	Tree []byte
}

// Object asks the one cat-file that a command starts.
func (h *Reader) Object(ctx context.Context, name string) (found Object, err error) {
	if strings.ContainsAny(name, "\r\n") {
		return found, nil
	}
	if h.catFile == nil {
		if h.catFile, err = h.offline("cat-file", "--batch").Start(ctx); err != nil {
			return found, err
		}
	}
	found, err = askObject(h.catFile, name)
	if err == nil {
		return found, nil
	}
	err = cmp.Or(h.catFile.Close(), err)
	h.catFile = nil
	if h.isPartial() { // some versions of git give up at an object that is only promised
		return Object{}, nil
	}
	return Object{}, err
}

func askObject(catFile *git.Process, name string) (Object, error) {
	if _, err := io.WriteString(catFile.Stdin, name+"\n"); err != nil {
		return Object{}, err
	}
	header, err := catFile.Stdout.ReadString('\n')
	var found Object
	var kind string
	var size int
	if _, notFound := fmt.Sscanf(header, "%s %s %d\n", &found.ID, &kind, &size); err != nil || notFound != nil || !git.IsObjectID(found.ID) {
		return Object{}, err
	}
	if kind != "tree" && (kind != "blob" || size > MaxBlob) {
		_, err = catFile.Stdout.Discard(size + 1)
		return found, err
	}
	content := make([]byte, size+1) // a line feed ends it
	_, err = io.ReadFull(catFile.Stdout, content)
	if kind == "tree" {
		found.Tree = content[:size]
	} else {
		found.Blob = content[:size]
	}
	return found, err
}
