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

func (e *entry) stringFields() [fieldCount]*string {
	return [...]*string{
		(*string)(&e.Kind), &e.Text, &e.ID, (*string)(&e.blob), &e.Task, &e.Author, &e.Agent,
		&e.Session, &e.Branch, &e.Commit, &e.Key, &e.Batch,
	}
}

// The places of some of those fields.
const (
	kindField, textField, idField = 0, 1, 2
	taskField, fieldCount         = 4, 12
)

func (s stored) field(place int) (value []byte) {
	in := cursor[[]byte]{rest: s.data}
	for range place + 1 {
		value = in.string()
	}
	return value
}

// stamp returns the fields from the task on, which say who wrote the entry and where. A plain
// one supersedes nothing, and has no body.
func (s stored) stamp() (fields []byte, clock uint64, isPlain bool) {
	in := cursor[[]byte]{rest: s.data}
	for range taskField {
		in.string()
	}
	fields = in.rest
	for range fieldCount - taskField {
		in.string()
	}
	fields = fields[:len(fields)-len(in.rest)]
	clock = in.number()
	in.number() // the time
	return fields, clock, in.number() == 0 && len(in.rest) == 0
}

func appendString[S ~string | []byte](to []byte, s S) []byte {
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
	in := cursor[string]{rest: data}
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
type cursor[S string | []byte] struct {
	rest   S
	failed bool
}

// number reads what [binary.AppendUvarint] wrote.
func (c *cursor[S]) number() (n uint64) {
	for i := range min(len(c.rest), binary.MaxVarintLen64) {
		n |= uint64(c.rest[i]&0x7f) << (7 * i)
		if c.rest[i] < 0x80 {
			c.rest = c.rest[i+1:]
			return n
		}
	}
	*c = cursor[S]{failed: true}
	return 0
}

func (c *cursor[S]) string() (s S) {
	length := c.number()
	if length > uint64(len(c.rest)) {
		*c = cursor[S]{failed: true}
		return s
	}
	s = c.rest[:length]
	c.rest = c.rest[length:]
	return s
}
