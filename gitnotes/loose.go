package gitnotes

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

func loosePath(objectDir string, id ID) string {
	return filepath.Join(objectDir, string(id[:2]), string(id[2:]))
}

// readLoose visits an object if it has a readable file of its own. Any other
// case is left to git, which may have a good copy in a pack.
func readLoose(objectDir string, id ID, visit Visitor) (found bool, err error) {
	file, err := os.Open(loosePath(objectDir, id))
	if err != nil {
		return false, nil
	}
	defer file.Close()
	content, err := objfile.NewReader(bufio.NewReader(file))
	if err != nil {
		return false, nil
	}
	defer content.Close()
	kind, size, err := content.Header()
	if err != nil {
		return false, nil
	}
	return true, visit(Header{ID: id, Type: kind, Size: size}, content)
}

func writeLoose(objectDir string, objects []Object) error {
	var encoded bytes.Buffer
	var c compressor
	for _, object := range objects {
		path := loosePath(objectDir, object.ID)
		if freshen(path) {
			continue
		}
		encoded.Reset()
		w := c.open(&encoded, object.Type)
		if err := errors.Join(object.writeTo(w), w.Close()); err != nil {
			return fmt.Errorf("encode %s: %w", object.ID, err)
		}
		if err := createAtomically(path, encoded.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// freshen reports whether the object is there, and makes it new, so that a
// running gc does not prune it before a ref names it. An empty file, which a
// power cut can leave, does not count.
func freshen(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0 && os.Chtimes(path, time.Time{}, time.Now()) == nil
}

func createAtomically(path string, data []byte) error {
	dir := filepath.Dir(path)
	temp := filepath.Join(dir, "tmp_obj_"+rand.Text()) // a name that gc cleans up
	err := os.WriteFile(temp, data, 0o444)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o777); err == nil {
			err = os.WriteFile(temp, data, 0o444)
		}
	}
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}
