package record

import (
	"bytes"
	"errors"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func sealed(members string) []byte {
	return []byte(idOpening + idOf([]byte(members)) + `",` + members)
}

func TestTheEncodingIsFixed(t *testing.T) {
	line, err := Seal(&Record{Kind: KindNote, Task: "t", Clock: 7, At: time.Unix(0, 0).UTC(), Author: "A <a@example.com>", Text: "a<b 日本"})
	const want = `{"format":1,"id":"4b24610ee2adaa10fe45e8a5cb72ca86cd18956388f900de19dbff30b75bcec2",` +
		`"kind":"note","task":"t","clock":7,"at":"1970-01-01T00:00:00Z","author":"A <a@example.com>","text":"a<b 日本"}` + "\n"
	if string(line) != want || err != nil {
		t.Errorf("Seal = %s, %v", line, err)
	}
}

func TestARecordReadsBackAndAnyDamageShows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := &Record{Kind: KindNote, Task: rapid.String().Draw(t, "task"), Text: rapid.String().Draw(t, "text"),
			Clock: rapid.Int64Range(0, MaxClock).Draw(t, "clock"), At: time.Unix(5, 0).UTC()}
		line, err := Seal(r)
		if err != nil || bytes.Count(line, []byte("\n")) != 1 {
			t.Fatalf("Seal = %q, %v", line, err)
		}
		if got, err := Parse(line); !reflect.DeepEqual(got, r) {
			t.Fatalf("Parse = %+v, %v", got, err)
		}
		line[rapid.IntRange(0, len(line)-1).Draw(t, "place")] ^= rapid.ByteMin(1).Draw(t, "bits")
		if _, err := Parse(line); err == nil {
			t.Fatalf("Parse took %q", line)
		}
	})
}

func TestParseTellsNewerFromDamaged(t *testing.T) {
	for line, want := range map[string]error{
		string(sealed(`"kind":"note","clock":1,"later_field":true}`)): nil,
		string(sealed(`"kind":"vote","text":{"for":3}}`)):             ErrNewer,
		`{"format":2,"anything":[]}`:                                  ErrNewer,
		string(sealed(`"kind":"verify","clock":1}`)):                  ErrDamaged,
		string(sealed(`"kind":"note","clock":9000000000000000000}`)):  ErrDamaged,
		string(sealed(`"kind":"note","id":"other"}`)):                 ErrDamaged,
		"some text": ErrDamaged,
	} {
		if _, err := Parse([]byte(line)); !errors.Is(err, want) {
			t.Errorf("Parse(%s) = %v, want %v", line, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`"kind":"note","task":"t","clock":1,"text":"x"}`)
	f.Add(`"kind":"verify","key":"test","result":{"command":"true"}}`)
	f.Add(`"kind":"end","end":null,"at":"2026-01-01T00:00:00+23:59"}`)
	f.Fuzz(func(t *testing.T, members string) {
		r, err := Parse(sealed(members))
		if err != nil {
			return
		}
		line, err := Seal(r)
		if err != nil {
			t.Fatalf("a record that was read cannot be shown as JSON: %v", err)
		}
		if _, err := Parse(line); err != nil {
			t.Fatalf("cannot read %s: %v", line, err)
		}
	})
}
