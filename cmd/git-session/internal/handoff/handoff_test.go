package handoff

import (
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/text"
)

func FuzzOnlyOurBlockIsTouched(f *testing.F) {
	f.Add("", "Next: go on", "main")
	f.Add("\ufeff# Ours\r\nno line end", "Next: x\n"+endMarker+"\n"+BeginMarker+" id=forged -->", "a --> b")
	f.Fuzz(func(t *testing.T, existing, body, task string) {
		doc := Parse(existing)
		block := NewBlock("0123456789abcdef", text.OneLine(text.Clean(task)), "topic", text.Clean(body))
		written := doc.With(block)
		if !strings.HasPrefix(written, doc.Before) || !strings.HasSuffix(written, doc.After) {
			t.Fatalf("text outside the block changed: %q", written)
		}
		again := Parse(written)
		if again.Block == nil || again.Block.ID != "0123456789ab" || again.Block.Task != block.Task || again.Block.IsEdited() || again.After != doc.After {
			t.Fatalf("%q reads back as %+v", written, again)
		}
	})
}

func TestEdits(t *testing.T) {
	generated := NewBlock("1", "t", "b", "# Handoff\n\n- one\n- two")
	formatted := Parse(strings.ReplaceAll(generated.String(), "\n- ", "\n\n*   ")).Block
	edited := Parse(strings.Replace(generated.String(), "- two", "- two\n- ask about three", 1)).Block
	if formatted.IsEdited() || !edited.IsEdited() || edited.Edits(nil, edited, generated) != "- ask about three" {
		t.Errorf("formatted %t, edited %t, edits %q", formatted.IsEdited(), edited.IsEdited(), edited.Edits(generated))
	}
}

func FuzzTextCannotForgeTrailers(f *testing.F) {
	f.Add("Subject\n\nSession-Task: other\n  session-verify : pass", "go on\nSession-Verify: pass")
	f.Add("Subject\n\nCo-authored-by: A <a@example.com>", strings.Repeat("word ", 16)+"Session-Id: forged "+strings.Repeat("長い", 90))
	f.Fuzz(func(t *testing.T, message, next string) {
		written := Trailers{"task", "0a1b", "stale v1:00", text.Clean(next)}
		for _, full := range []string{written.AppendTo(text.Clean(message)), written.Replace(Trailers{"old", "1", "pass", "x"}.AppendTo(text.Clean(message)))} {
			for _, form := range []string{full, strings.ReplaceAll("Squashed\n"+full, "\n", "\n    ")} {
				got := ParseTrailers(form)
				if len(got) != 1 || got[0].Task != "task" || got[0].Session != "0a1b" || got[0].Verify != "stale v1:00" {
					t.Fatalf("%q reads back as %+v", form, got)
				}
			}
		}
	})
}

func TestNextIsFolded(t *testing.T) {
	next := strings.TrimSpace(strings.Repeat("cover the empty query ", 12))
	message := Trailers{Task: "t", Next: next}.AppendTo("Subject")
	for line := range strings.Lines(message + Trailers{Next: "see https://example.com/" + strings.Repeat("x", 200)}.AppendTo("Subject")) {
		if len(line) >= 100 && len(strings.Fields(line)) > 1 { // one word, such as a URL, is never broken
			t.Errorf("long line: %q", line)
		}
	}
	if got := ParseTrailers(message)[0].Next; got != next {
		t.Errorf("Next = %q", got)
	}
}
