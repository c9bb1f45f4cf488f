package packet

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

var asJSON = Form{Overhead: 240, Render: func(p *Packet) (string, error) {
	encoded, err := json.Marshal(p)
	return string(encoded), err
}}

// TestFitAccountsForEverything checks, on tasks of any size, that the result is within
// the budget, and that each entry is either shown or counted, the newest being shown.
func TestFitAccountsForEverything(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	kinds := []record.Kind{record.KindNote, record.KindTried, record.KindCaution, record.KindTodo}
	rapid.Check(t, func(t *rapid.T) {
		var records []*record.Record
		for i, kind := range rapid.SliceOfN(rapid.SampledFrom(kinds), 0, 80).Draw(t, "kinds") {
			words := fmt.Sprint(i, strings.Repeat(" word", rapid.IntRange(0, 200).Draw(t, "words")))
			records = append(records, &record.Record{ID: fmt.Sprint(i), Clock: int64(i), Kind: kind, Key: fmt.Sprint(i), Text: words})
		}
		view := task.Evaluate(task.Fold("t", records), task.Inputs{Reader: task.Reader{Exists: func(string) bool { return false }}})
		budget := rapid.IntRange(2500, 20_000).Draw(t, "budget")
		whole := OfTask(view)
		p := OfTask(view)
		out, err := Fit(p, budget, asJSON)
		if err != nil || len(out) > budget {
			t.Fatalf("%d bytes, and error %v", len(out), err)
		}
		for name, lists := range map[string][2][]entry.Entry{
			"notes":    {whole.Progress.Notes, p.Progress.Notes},
			"tried":    {whole.Progress.Tried, p.Progress.Tried},
			"cautions": {whole.Progress.Cautions, p.Progress.Cautions},
		} {
			all := lists[0]
			shown := lists[1]
			if len(shown)+p.Omitted[name] != len(all) || len(shown) > 0 && shown[len(shown)-1].ID != all[len(all)-1].ID {
				t.Fatalf("of %d %s, %d are shown and %d counted", len(all), name, len(shown), p.Omitted[name])
			}
		}
	})
}
