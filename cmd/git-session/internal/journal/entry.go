package journal

import (
	"encoding/binary"
	"encoding/json"
	"reflect"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes"
)

// An entry is a record in the index.
//
// It is stored as a run of length-prefixed strings. Reading those only slices
// the file, which is over ten times faster than parsing JSON; the few records
// that have a body keep that part as JSON.
type entry struct {
	*record.Record
	blob gitnotes.ID
}

func recordsOf(entries []entry) []*record.Record {
	records := make([]*record.Record, len(entries))
	for i, e := range entries {
		records[i] = e.Record
	}
	return records
}

func (e *entry) stringFields() [12]*string {
	return [...]*string{
		(*string)(&e.Kind), &e.Text, &e.ID, (*string)(&e.blob), &e.Task, &e.Author, &e.Agent,
		&e.Session, &e.Branch, &e.Commit, &e.Key, &e.Batch,
	}
}

// peek returns the first two fields of an encoded entry.
func peek(data string) (kind record.Kind, text string) {
	in := cursor{rest: data}
	return record.Kind(in.string()), in.string()
}

func peekID(data string) string {
	in := cursor{rest: data}
	_ = in.string()
	_ = in.string()
	id := in.string()
	return id
}

func appendString(to []byte, s string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(s))), s...)
}

func (e *entry) encode() ([]byte, error) {
	data := make([]byte, 0, 320+len(e.Text))
	for _, field := range e.stringFields() {
		data = appendString(data, *field)
	}
	data = binary.AppendUvarint(data, uint64(e.Clock))
	data = binary.AppendUvarint(data, uint64(e.At.Unix()))
	data = binary.AppendUvarint(data, uint64(len(e.Supersedes)))
	for _, id := range e.Supersedes {
		data = appendString(data, id)
	}
	if reflect.ValueOf(&e.Body).Elem().IsZero() {
		return data, nil
	}
	body, err := json.Marshal(&e.Body)
	return append(data, body...), err
}

func (e *entry) decode(data string) error {
	in := cursor{rest: data}
	for _, field := range e.stringFields() {
		*field = in.string()
	}
	e.Format = record.Format
	e.Clock = int64(in.number())
	e.At = time.Unix(int64(in.number()), 0).UTC()
	for n := in.number(); n > 0 && !in.failed; n-- {
		e.Supersedes = append(e.Supersedes, in.string())
	}
	if in.failed || in.rest != "" && json.Unmarshal([]byte(in.rest), &e.Body) != nil {
		return errIndexDamaged
	}
	return nil
}

// A cursor reads numbers and strings. After a failure it returns zero values.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) number() uint64 {
	n, size := binary.Uvarint([]byte(c.rest[:min(len(c.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		*c = cursor{failed: true}
		return 0
	}
	c.rest = c.rest[size:]
	return n
}

func (c *cursor) string() string {
	length := c.number()
	if length > uint64(len(c.rest)) {
		*c = cursor{failed: true}
		return ""
	}
	s := c.rest[:length]
	c.rest = c.rest[length:]
	return s
}
