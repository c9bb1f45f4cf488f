package gitnotes

import (
	"bytes"
	"strings"
	"testing"
)

func FuzzTreeSurvivesRewriting(f *testing.F) {
	id := strings.Repeat("\x01", 20)
	f.Add([]byte("100644 " + strings.Repeat("a", 40) + "\x00" + id))
	f.Add([]byte("40000 AB\x00" + id + "100644 README\x00" + id))
	f.Add([]byte("100644 cut\x00short"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second node
		if first.decode(data, SHA1.size()) != nil {
			return
		}
		encoded := first.encode()
		if err := second.decode(encoded, SHA1.size()); err != nil {
			t.Fatalf("cannot read our own tree: %v", err)
		}
		if len(second.notes) != len(first.notes) || len(second.children) != len(first.children) || len(second.others) != len(first.others) {
			t.Fatalf("entries were lost: %q became %q", data, encoded)
		}
		if len(first.others) == 0 && !bytes.Equal(second.encode(), encoded) {
			t.Fatalf("encoding is not stable for %q", data)
		}
	})
}
