package journal

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"git-session/cmd/git-session/internal/record"
)

func FuzzAViewKeepsForeignTextAndCanForget(f *testing.F) {
	f.Add("Reviewed\n  by ops\n\nAnd more", "Dev\nsecret\n\nnote 1234567 · 2026-03-02 09:00 UTC")
	f.Add("", moreLine+"\n"+moreLine)
	f.Fuzz(func(t *testing.T, existing, rendered string) {
		v := parseView([]byte(existing))
		before := v.encode()
		if v.has("fedcba9") || len(existing)+len(rendered) > maxViewBytes/4 || len(v.paragraphs) > 1 {
			return
		}
		v.add(newParagraph(&record.Record{Kind: record.KindNote, ID: "fedcba98", At: time.Unix(0, 0)}, rendered))
		again := parseView(v.encode())
		again.remove(func(id string) bool { return id == "fedcba9" })
		if !again.changed || string(again.encode()) != string(before) {
			t.Fatalf("%q became %q", before, again.encode())
		}
	})
}

func TestAViewStaysWithinItsCap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := new(view)
		for n := range rapid.IntRange(1, 80).Draw(t, "records") {
			r := &record.Record{Kind: rapid.SampledFrom([]record.Kind{record.KindNote, record.KindHandoff}).Draw(t, "kind"), ID: fmt.Sprintf("%07x", n), At: time.Unix(int64(n), 0)}
			v.add(newParagraph(r, "Dev\n"+strings.Repeat("x", rapid.IntRange(1, 3000).Draw(t, "size"))))
			if r.Kind == record.KindHandoff && !v.has(r.ID) || len(v.encode()) > maxViewBytes+maxHandoffBytes+1024 {
				t.Fatalf("after %d records the view has %d bytes; it has the last: %t", n, len(v.encode()), v.has(r.ID))
			}
		}
	})
}

// A field that the index forgot would vanish only in clones that have an index.
func TestTheIndexKeepsEveryField(t *testing.T) {
	r := &record.Record{Format: record.Format, Clock: 7, At: time.Unix(9, 0).UTC(), Supersedes: []string{"a", "b"}, Body: record.Body{Target: "c"}}
	for field, value := range reflect.ValueOf(r).Elem().Fields() {
		if value.Kind() == reflect.String {
			value.SetString(field.Name)
		} else if isStored := field.Tag.Get("json") != "-"; isStored && value.IsZero() {
			t.Fatalf("this test does not set %s", field.Name)
		}
	}
	data, err := (&entry{r, "blob"}).encode()
	got := entry{Record: new(record.Record)}
	if err != nil || got.decode(string(data)) != nil || !reflect.DeepEqual(got, entry{r, "blob"}) {
		t.Errorf("got %+v, %v", got.Record, err)
	}
}
