package importer

var forms = []form{
	{"sentences outside any field are notes", `
## Current status
- Never leave the oven lit
- Replaced the scales
`, []string{"note: ## Current status\n- Never leave the oven lit\n- Replaced the scales"}},
	{"a box with no space", `
-[x] Sweep
-[ ] Mop
`, []string{"done: Sweep", "todo: Mop"}},
	{"a lead-in is no step", `
## Next
The plan is on the wall.

We will add these:

1. A second shelf
`, []string{"next: A second shelf", "unplaced: The plan is on the wall.\nWe will add these:"}},
	{"a title with details is one task", `
## 残タスク
1. **棚を作る**（優先度: 高）
   - 板は届いている
   - 高さを決める
`, []string{"todo: **棚を作る**（優先度: 高）\n- 板は届いている\n- 高さを決める"}},
	{"a fixed bug is no caution", `
## Known issues
- ~~The door sticks~~
- The till freezes
  - Status: fixed
### Flue (resolved)
- It smoked
`, []string{"unplaced: - ~~The door sticks~~\n- The till freezes\n  - Status: fixed\n\n### Flue (resolved)\n- It smoked"}},
	{"an x in a name is no tick", `
## The shop
- Order loaf tins (x12)

| Task | Done |
|---|---|
| Sweep | x |
| Mop | [ ] |
`, []string{"done: Sweep", "todo: Mop", "unplaced: ## The shop\n- Order loaf tins (x12)"}},
	{"a box under known issues is work", `
## Known issues
- [ ] The door sticks
- The flue smokes in an east wind
`, []string{"todo: The door sticks", "caution: The flue smokes in an east wind"}},
	{"a task that introduces its command", "## Remaining\n- Reset the till:\n  ```\n  till --reset\n  ```\n",
		[]string{"todo: Reset the till:\n```\ntill --reset\n```"}},
	{"neither a label nor a denial is a task", `
## Doing
Nothing in flight.

## Remaining
For the window:
- Paint the sign
`, []string{"unplaced: Nothing in flight.", "todo: For the window — Paint the sign"}},
	{"headings that are checkboxes", `
## Rooms
### [x] Paint the shop
Two coats.
### [ ] Tile the bakehouse
`, []string{"done: Paint the shop", "unplaced: ## Rooms\nTwo coats.", "todo: Tile the bakehouse"}},
	{"the scope of a next step is no contract", `
## Next steps
**Scope:**
- Bake for the fair
`, []string{"next: Scope — Bake for the fair"}},
	{"a status before an aside", `
## Remaining
- Fit the sink — DONE (see the invoice)
- Fit the tap (cold only)
`, []string{"done: Fit the sink — DONE (see the invoice)", "todo: Fit the tap (cold only)"}},
	{"settled questions and blockers", `
## Open questions
- ✅ Rye or wheat? Rye
- Open on Sundays?

## Blockers
- ~~No flour~~
`, []string{"decided: ✅ Rye or wheat? Rye", "open_questions: Open on Sundays?", "unplaced: - ~~No flour~~"}},
	{"labels that are qualified, half bold, or on a later line", `
## Done
- Oven fixed
  Next: light it
- **Next up: buns** for the fair
- Questions for the miller: how fine?
`, []string{"completed: Oven fixed", "next: light it", "next: **buns** for the fair", "open_questions: Questions for the miller: how fine?"}},
	{"a heading that says when names no field", `
## Next steps
### After verification
- Sell it
### 工事完了後の片付け
- 床を掃く
`, []string{"next: After verification — Sell it", "next: 工事完了後の片付け — 床を掃く"}},
	{"a goal in its heading", `
## Goal: Bake by six
`, []string{"goal: Bake by six"}},
	{"a list that a label opens", `
TODO:
KITCHEN:
- Descale the kettle

FRONT:
- Paint the sign
`, []string{"todo: KITCHEN — Descale the kettle", "todo: FRONT — Paint the sign"}},
	{"a description beside criteria and progress", `
## Description
Bake by six.

## Acceptance criteria
- The loaves are warm

## Done
- Lit the oven
`, []string{"brief acceptance: The loaves are warm", "goal: Bake by six.", "completed: Lit the oven"}},
	{"a criterion stays whole, and no blockers is no work", `
## Acceptance criteria
- The slip ends with
  Next: your number

## Blockers
- ✅ No blockers right now
`, []string{"brief acceptance: The slip ends with Next: your number", "unplaced: ✅ No blockers right now"}},
	{"a goal in an account of the present", `
## Current phase
- Goal: Open on Sundays
`, []string{"goal: Open on Sundays", "note: ## Current phase"}},
	{"nested labels", `
- Completed:
  - Wired the oven timer
    - and its bell
- Blockers:
  - The flour is late
`, []string{"completed: Wired the oven timer\n- and its bell", "blocked: The flour is late"}},
	{"bold labels", `
**Goal:** Bake by six
**Next step**: Warm the oven

**Decisions**
- **Rye only.** Wheat costs more
`, []string{"goal: Bake by six", "next: Warm the oven", "decided: **Rye only.** Wheat costs more"}},
	{"a label that ends a paragraph", `
## Focus
The dough has risen. Next steps:
- Shape the loaves
`, []string{"goal: The dough has risen.", "next: Shape the loaves"}},
	{"subheadings inherit or override", `
## Completed
### Oven
- Fixed the door
### Not started
- Clean the flue
`, []string{"completed: Oven — Fixed the door", "todo: Clean the flue"}},
	{"table with a legend and a roll-up", `
| Status | Meaning |
|---|---|
| done | Sold |

| Phase | Status | Total |
|---|---|---|
| Morning | done | 3 |

| ID | Status | Task |
|---|---|---|
| 1 | ✅ | Grind the rye |
| 2 | in progress | Feed the starter |
| 3 | blocked (no van) | Deliver |
| 4 | skipped | Glaze |
`, []string{
		"done: Grind the rye",
		"todo: Feed the starter",
		"blocked_item: Deliver",
		"skipped: Glaze",
		"unplaced: | Status | Meaning |\n|---|---|\n| done | Sold |\n| Phase | Status | Total |\n|---|---|---|\n| Morning | done | 3 |",
	}},
	{"table under a field", `
## Decisions
| What | Why |
|---|---|
| Gas oven | Heats sooner |
`, []string{"decided: Gas oven — Heats sooner"}},
	{"checkboxes with ids and odd marks", `
- [x] T001 Buy tins
- [ ] #412 Grease them
- [~] 1.2 Sift
- [-] Weigh
- [/] Knead
- [x] Dust (skipped)
`, []string{
		"done: T001 Buy tins",
		"todo: #412 Grease them",
		"todo [~]: 1.2 Sift",
		"todo [-]: Weigh",
		"todo [/]: Knead",
		"skipped: Dust (skipped)",
	}},
	{"front matter", `
---
baker: Ines
next_action: Order yeast
---
## Done
- Swept up
`, []string{"next: Order yeast", "unplaced: baker: Ines", "completed: Swept up"}},
	{"XML tags", `
<completed_work>
- Lit the oven
</completed_work>
A stray remark.
<next_action>Load the trays</next_action>
`, []string{"completed: Lit the oven", "unplaced: A stray remark.", "next: Load the trays"}},
	{"bare-line headings", `
Completed
- Scaled the recipe

Next Steps
- Price the loaf
`, []string{"completed: Scaled the recipe", "next: Price the loaf"}},
	{"status lines", `
B1: DONE - built the rack
B2: BLOCKED - no shelves in stock
B3: TODO - paint it
`, []string{
		"completed: B1: DONE - built the rack",
		"blocked: B2: BLOCKED - no shelves in stock",
		"todo: B3: TODO - paint it",
	}},
	{"strikethrough", `
## What's next
1. ~~Hang the sign~~
2. Open the shop
`, []string{"completed: ~~Hang the sign~~", "next: Open the shop"}},
	{"wrapped lines", `
## Gotchas
- The left oven runs
  ten degrees hot
- 右の窯は
  温まりにくい
`, []string{"caution: The left oven runs ten degrees hot", "caution: 右の窯は温まりにくい"}},
	{"a comment in a code fence", "## How to resume\nStart the mixer with\n```sh\n# Next steps\nmixer --slow\n```\n", []string{"resume: Start the mixer with\n```sh\n# Next steps\nmixer --slow\n```"}},
	{"an append-only log", `
## Monday
- **Implemented**: the till
- Weather: wet
---
## Tuesday
- **Implemented**: receipts
- Weather: dry
`, []string{
		"completed: the till",
		"unplaced: ## Monday\n- Weather: wet\n\n## Tuesday\n- Weather: dry",
		"completed: receipts",
	}},
	{"misleading stems", `
## Next goal
Sell out by noon
## Blocking prerequisites
- [ ] Get a permit
## Completed
- Icing: not started
`, []string{
		"goal: Sell out by noon",
		"todo: Get a permit",
		"todo: Icing: not started",
	}},
	{"signs on headings", `
## Shop front ✅
- New glass
## ⚠️ The cellar
- Mind the step
`, []string{"completed: Shop front ✅ — New glass", "caution: ⚠️ The cellar — Mind the step"}},
	{"labels that name no work", `
- Changes: 2 added, 1 removed
- Completed: 3/8
- **Rejected item**: goes back on the shelf
`, []string{"unplaced: - Changes: 2 added, 1 removed\n- Completed: 3/8\n- **Rejected item**: goes back on the shelf"}},
	{"empties", `
## Blockers
None.
## Open questions
_No response_
## 다음 단계
없음
## 決定事項
- 特になし
`, nil},
	{"denials", `
## Blockers
- Nothing right now, thankfully
- None of the ovens light
`, []string{"blocked: None of the ovens light", "unplaced: Nothing right now, thankfully"}},
	{"an unfilled template", `
## Completed
- (list the work here)
`, []string{"unplaced: - (list the work here)"}},
	{"a heading that says it all", `
## Next: repaint the door
`, []string{"unplaced: ## Next: repaint the door"}},
	{"a brief", "# Sell rolls\n\n" +
		"## Description\nAdd rolls to the menu.\n\n" +
		"## Done criteria\n- [ ] #1 A roll can be ordered\n\n" +
		"## Non-goals\n- Bagels\n\n" +
		"## Constraints\n- No nuts\n\n" +
		"## Verification\n```sh\nmake menu\n```\n\n" +
		"## Before filing\n- [x] I have looked for duplicates\n", []string{
		"brief goal: Add rolls to the menu.",
		"brief source: Sell rolls",
		"brief constraints: No nuts",
		"brief acceptance: A roll can be ordered",
		"brief verification: `make menu`",
		"brief out_of_scope: Bagels",
		"unplaced: ## Before filing\n- [x] I have looked for duplicates",
	}},
	{"Japanese", `
【やったこと】
・窯を掃除した
## うまくいかなかったこと
- 低温で焼く
## ３．次にやること
１．粉を注文する

注意点：窯の扉が熱い
`, []string{"completed: 窯を掃除した", "tried: 低温で焼く", "next: 粉を注文する", "caution: 窯の扉が熱い"}},
	{"a Japanese brief", `
## 概要
食パンを売る
## 完了条件
- 棚に並んでいる
## やらないこと
- 配達
`, []string{"brief goal: 食パンを売る", "brief acceptance: 棚に並んでいる", "brief out_of_scope: 配達"}},
	{"Chinese", `
## 一、已完成
- 修好了烤箱
## 二、关键决策
- 只用黑麦
## 三、待辦事項
- 訂購麵粉
## 四、下一步
- 试烤一炉
`, []string{"completed: 修好了烤箱", "decided: 只用黑麦", "todo: 訂購麵粉", "next: 试烤一炉"}},
	{"Korean", `
## 완료한 작업
- 오븐을 고쳤다
## 막힌 부분
- 밀가루가 안 왔다
## 남은 일
- 간판 달기
## 다음 할 일
- 반죽하기
`, []string{"completed: 오븐을 고쳤다", "blocked: 밀가루가 안 왔다", "todo: 간판 달기", "next: 반죽하기"}},
}
