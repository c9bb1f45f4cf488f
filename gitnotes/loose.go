package gitnotes

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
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
	for _, object := range objects {
		path := loosePath(objectDir, object.ID)
		if freshen(path) {
			continue
		}
		encoded.Reset()
		if err := encodeLoose(&encoded, object); err != nil {
			return fmt.Errorf("encode %s: %w", object.ID, err)
		}
		if err := createAtomically(path, encoded.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// encodeLoose serves both formats, since a loose file does not hold its own id.
func encodeLoose(to io.Writer, object Object) error {
	w := objfile.NewWriter(to)
	err := w.WriteHeader(object.Type, int64(len(object.Data)))
	if err == nil {
		_, err = w.Write(object.Data)
	}
	return errors.Join(err, w.Close())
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
		err = os.MkdirAll(dir, 0o777)
		if err == nil {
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
