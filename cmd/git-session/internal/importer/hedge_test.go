package importer

import (
	"slices"
	"testing"
)

func TestNoGuessBecomesAFact(t *testing.T) {
	for _, content := range []string{
		"## Proposed decisions\n- Rye only",
		"## Decisions under consideration\n- Rye only",
		"## Decisions (tentative)\n- Rye only",
		"## 検討中の決定事項\n- ライ麦のみ",
		"## 方針案\n- ライ麦のみ",
		"## Draft\n### Decisions\n- Rye only",
		"## Decisions\n### Pending\n- Rye only",
		"## Decisions\n- **Still open:**\n  - Rye only",
		"## Decisions\n- Flour: TBD",
		"## Decisions\n- Rye only (proposed)",
		"## Decisions\n- Should we bake on Sundays?",
		"## Decisions\n### Flour\n**Choice**: rye\n**Status**: proposed",
		"Proposed decision: rye only",
		"## Partially completed\n- The oven",
		"## Oven (80% complete)\n- The door",
		"## Completed\n- Remaining: 193",
		"## 完了\n### 新しい煙突の取り付け工事は未実装\n- 高さは三メートル",
		"## 今後の方針\n- ライ麦のみ",
		"## Next steps\n```\nmake oven\n```",
		"## Completed\n- The oven (partial)",
		"## 完了\n### 煙突は未実装\n- 高さは三メートル",
		"## Completed\nThese are only partly there:\n\n- The oven",
		"## Possible next steps\n- A second oven",
		"## Next steps (done)\n- Light the oven",
		"## In progress\n### Oven (25% complete)\n#### Door\n- Hang it",
		"## Completed\n**Next session should start at:** the flue",
		"## Completed\n- The flue (to be built)",
		"## Decisions\n- [ ] Rye or spelt",
		"## 判断のポイント\n- ライ麦が安いかどうか",
		"## Next steps\n1. The oven\n   - [x] door",
		"## Next steps\n### Optional extras\n- A bell",
		"## Next steps\n\n---\n**Session status:** over",
	} {
		for _, e := range parse(t, "# Bakery\n\n"+content).Entries {
			if e.Field.isFact() {
				t.Errorf("%q gives %s: %s", content, e.Field, e.Text)
			}
		}
	}
}

func TestWordsInsideAnEntryDecideNothing(t *testing.T) {
	for _, section := range []string{"## Completed\n- ", "## Decisions\n- ", "## Next steps\n- ", "## Known issues\n- ", "## Status\n- ", "- [ ] ", "- [x] ", "-[ ] "} {
		want := parse(t, section+"The oven").Entries[0].Field
		for _, words := range []string{"Fixed the oven", "Never heat the oven", "Choose the loaves to skip", "All tests pass", "The oven is blocked", "窯を修理済み"} {
			if got := parse(t, section+words).Entries; got[0].Field != want {
				t.Errorf("%q gives %q, and not %q", section+words, got[0].Field, want)
			}
		}
	}
}

func TestHedgesLeaveFactsAlone(t *testing.T) {
	for content, want := range map[string]string{
		"## Decisions (from the plan, do not reopen)\n- Rye only":   "decided: Rye only",
		"## Decisions\n### Open the shop at six\nBread sells early": "decided: Open the shop at six — Bread sells early",
		"## Decisions\n- Do not bake on Sundays":                    "decided: Do not bake on Sundays",
		"## Completed\n- Show the `not yet` badge":                  "completed: Show the `not yet` badge",
		"## Completed\n- A list of pending orders":                  "completed: A list of pending orders",
		"## Next steps\n- Get the oven fixed":                       "next: Get the oven fixed",
	} {
		if got := placed(parse(t, content)); !slices.Equal(got, []string{want}) {
			t.Errorf("%q gives %q", content, got)
		}
	}
}

func TestTextStaysWithWhatNamesIt(t *testing.T) {
	for _, f := range []form{
		{"a group label is a topic", "## Next steps\n1. **Oven testing**\n   - Bake a loaf\n2. **Testing:** the second oven\n\n## Questions\n**Size constraints**\n- How tall?", []string{
			"next: **Oven testing**\n- Bake a loaf", "next: **Testing:** the second oven", "open_questions: Size constraints — How tall?",
		}},
		{"marks inside a group count", "## Next steps\n- **Oven**\n  - ✅ door\n  - flue", []string{"completed: ✅ door", "next: flue"}},
		{"a label ends a list", "COMPLETED:\n- door\nNEXT:\n- flue\nNOTES:\n- it rained", []string{"completed: door", "next: flue", "unplaced: ###### NOTES\n- it rained"}},
		{"a row is named by its first words", "| File | Status | Notes |\n|-|-|-|\n| oven.go | done | the entry point of all |\n\n| Module | Status | Begun |\n|-|-|-|\n| 1 | done | 2030-01-31 |",
			[]string{"done: oven.go", "done: Module 1"}},
		{"a label is the subject", "Tests: 3/4 passed", []string{"verification: Tests: 3/4 passed"}},
		{"statuses in capitals", "- [ ] door — SKIP: too heavy\n- [ ] BLOCKED: flue - no bricks\n- [ ] a BLOCKED badge\n- [ ]* paint\n- [SKIP] roof", []string{
			"skipped: door", "blocked_item: flue", "todo: a BLOCKED badge", "todo [*]: paint", "skipped: roof",
		}},
		{"an open box stays open", "- [ ] Stale loaves: skip", []string{"todo: Stale loaves: skip"}},
		{"namesakes", "## Oven\n- [x] test it\n## Till\n- [ ] test it", []string{"done: test it", "todo: test it (Till)"}},
		{"a status", "## Status\nblocked\n## Changed files\n- `oven.go`", []string{"blocked: Status: blocked", "changed: `oven.go`"}},
		{"a progress line", "Progress: Done: the door (1 of 3 items done)", []string{"unplaced: Progress: Done: the door (1 of 3 items done)"}},
	} {
		if got := placed(parse(t, f.content)); !slices.Equal(got, f.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", f.name, got, f.want)
		}
	}
}

func TestALogGivesItsLatestDay(t *testing.T) {
	for _, names := range [][2]string{{"2030-01-09", "2030-01-10"}, {"Session 9", "Session 10"}, {"03/31/2030", "04/01/2030"}, {"28/02/2030", "01/03/2030"}, {"12.02.2030", "1.3.2030"}, {"March 9", "March 10"},
		{"Dec 30, 2029", "2 Jan 2030"}, {"2030年1月9日 9:00", "2030年1月9日 14:00"}} {
		for _, level := range []string{"##", "###"} {
			day := func(name, done, next string) string {
				return "## " + name + "\n" + level + " Done\n- " + done + "\n" + level + " Next\n- " + next + "\n"
			}
			older := day(names[0], "door", "buy bricks")
			newer := day(names[1], "bricks", "build the flue")
			for _, log := range []string{older + newer, newer + older} {
				facts := slices.DeleteFunc(parse(t, "# Log\n"+log).Entries, func(e Entry) bool { return !e.Field.isFact() })
				if got := placed(&Document{Entries: facts}); !slices.Equal(got, []string{"completed: door", "completed: bricks", "next: build the flue"}) {
					t.Errorf("%q gives %q", log, got)
				}
			}
		}
	}
	uneven := "## Session 2\n### Next\n- flue\n## Session 1\n## Next steps for whoever follows\n- door"
	if got := placed(parse(t, uneven)); !slices.Contains(got, "next: flue") || slices.Contains(got, "next: door") {
		t.Errorf("an earlier day's section at the level of the days gives %q", got)
	}
	bracketed := "[Session 1]\nNEXT:\n- door\n\n[Session 2]\nNEXT:\n- flue\n"
	if got := placed(parse(t, bracketed)); !slices.Contains(got, "next: flue") || slices.Contains(got, "next: door") {
		t.Errorf("days in brackets give %q", got)
	}
	plan := "## Day 1\n- [ ] door\n## Day 2\n- [ ] flue"
	if got := placed(parse(t, plan)); !slices.Equal(got, []string{"todo: door", "todo: flue"}) {
		t.Errorf("a plan by days gives %q", got)
	}
}
