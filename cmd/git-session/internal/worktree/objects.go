package worktree

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"git-session/gitnotes/git"
)

// An object is what a name led to. Its id is empty if that is nothing, and its content is
// nil unless it is a blob small enough for a sketch.
type object struct {
	id      string
	content []byte
	// tree is the content of one that is a tree.
	tree []byte
}

// object asks the one cat-file that a command starts.
func (h *History) object(ctx context.Context, name string) (found object, err error) {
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
		return object{}, nil
	}
	return object{}, err
}

func askObject(catFile *git.Process, name string) (object, error) {
	if _, err := io.WriteString(catFile.Stdin, name+"\n"); err != nil {
		return object{}, err
	}
	header, err := catFile.Stdout.ReadString('\n')
	var found object
	var kind string
	var size int
	if _, notFound := fmt.Sscanf(header, "%s %s %d\n", &found.id, &kind, &size); err != nil || notFound != nil || !git.IsObjectID(found.id) {
		return object{}, err
	}
	if kind != "tree" && (kind != "blob" || size > maxSketched) {
		_, err = catFile.Stdout.Discard(size + 1)
		return found, err
	}
	content := make([]byte, size+1) // a line feed ends it
	_, err = io.ReadFull(catFile.Stdout, content)
	if kind == "tree" {
		found.tree = content[:size]
	} else {
		found.content = content[:size]
	}
	return found, err
}
