package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/render/board"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/task"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// walkSteps are what a careless user does to the task "feat". One that git refuses is passed over.
var walkSteps = []string{
	`git switch feat`,
	`git switch feat`,
	`git switch main`,
	`git switch feat && git session todo "item $N"`,
	`git switch feat && seq -f "line %g of change $N" 6 >"f$N" && git add . && git commit -m "Change $N" && git session done --new "change $N"`,
	`git switch feat && seq -f "line %g of draft $N" 6 >"f$N" && git session done --new "draft $N"`,
	`echo "an edit, $N" >>app.txt`,
	`git add . && git commit -m "Work $N"`,
	`git revert --no-edit HEAD || git revert --no-edit -m 1 HEAD || git revert --abort`,
	`git stash -u`,
	`git stash pop || git reset --hard`,
	`git session verify`,
	`git session take --task feat`,
	`git session pause --task feat`,
	`git session note --task feat --next "step $N"`,
	`git switch feat && git session end --commit -m "Day $N"`,
	`git switch main && { git merge --no-ff -m Merge feat || git merge --abort; } && git push`,
	`git switch main && { git merge --squash feat && git commit -m Squash || git reset --hard; } && git push`,
	`git switch main && git branch -D feat`,
	`git switch main && git reset --hard HEAD^`, // it falls behind
	`git switch main && git worktree add ../side feat && echo "elsewhere, $N" >../side/side.txt`,
	`git worktree remove --force ../side`,
	`git session close --task feat --merged`,
	`git switch feat && git session start feat --no-fetch`,
}

// A reading is what one screen says of a task.
type reading struct {
	Phase  task.Phase
	Next   string
	Tally  task.Tally
	Verify task.CheckState
}

func TestEveryScreenAgrees(t *testing.T) {
	t.Parallel()
	const steps = 22
	for seed := range uint64(max(3, *long)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, t.TempDir(), "a")
			w.sh("a", `git session init --check '! grep -q "edit, .*3" app.txt'`)
			w.sh("a", `git switch -qc feat && git session todo first second`)
			client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
				Connect(t.Context(), &mcp.CommandTransport{Command: w.command("a", "git", "session", "mcp")}, nil)
			w.check(err)
			defer client.Close()

			random := rand.New(rand.NewPCG(seed, 26))
			for n := range steps {
				step := walkSteps[random.IntN(len(walkSteps))]
				t.Log(step)
				w.sh("a", fmt.Sprintf("N=%d; { %s; } >/dev/null 2>&1; true", n, step))
				want := w.agreedReading(t, client)
				if n%2 == 1 {
					w.sh("a", "rm -rf .git/session/cache .git/session/index .git/worktrees/*/session/cache")
					if cold := w.agreedReading(t, client); cold != want {
						t.Fatalf("with no cache: %+v; with one: %+v", cold, want)
					}
				}
			}
		})
	}
}

// readings returns what each command says of the task.
func (w *world) readings() map[string]reading {
	var (
		status packet.Packet
		short  board.Glance
		rows   [2]board.Tasks
	)
	decoder := json.NewDecoder(strings.NewReader(w.sh("a", `git session status --task feat --json && git session status --task feat --short --json &&
		git session tasks --all --json && git session report --since 9d --html - --json`)))
	w.check(errors.Join(decoder.Decode(&status), decoder.Decode(&short), decoder.Decode(&rows[0]), decoder.Decode(&rows[1])))
	readings := map[string]reading{
		"status":  {status.Phase, status.Headline.Next, status.Checklist.Tally, status.Verify.State},
		"--short": {short.Phase, short.Next, short.Tally, short.Verify},
	}
	for i, name := range []string{"tasks", "report"} {
		row := list.Find(rows[i].Tasks, func(row board.Summary) bool { return row.Task == "feat" })
		readings[name] = reading{row.Phase, row.Next, row.Tally, row.Verify}
	}
	return readings
}

// agreedReading returns what all screens say, and fails if they differ.
func (w *world) agreedReading(t *testing.T, client *mcp.ClientSession) reading {
	t.Helper()
	readings := w.readings()
	want := readings["status"]
	for screen, got := range readings {
		if got != want {
			t.Fatalf("%s says %+v, and status %+v", screen, got, want)
		}
	}
	hasNext := want.Next != "" && !want.Phase.IsOver()
	result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "resume", Arguments: json.RawMessage(`{"task":"feat"}`)})
	w.check(err)
	resumed := result.Content[0].(*mcp.TextContent).Text
	if strings.Contains(resumed, "\nNext: "+want.Next) != hasNext || !strings.Contains(resumed, "\nChecklist: "+want.Tally.String()) {
		t.Fatalf("status says %+v, and MCP:\n%s", want, resumed)
	}
	card := regexp.MustCompile(`(?s)>feat</(a|h3)>.*?</section>`).FindString(html.UnescapeString(w.sh("a", "git session report --html -")))
	tags := regexp.MustCompile(fmt.Sprintf(`"tags"><span class="tag %s">[^<]*</span> <span class="tag %s">`, want.Phase, want.Verify))
	if strings.Contains(card, "Next:</b> "+want.Next) != hasNext || !strings.Contains(card, want.Tally.String()) || !tags.MatchString(card) {
		t.Fatalf("status says %+v, and the page:\n%s", want, card)
	}
	return want
}
