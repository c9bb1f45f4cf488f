package trail

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/shell"
)

func TestATrailStaysWithinItsSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.Custom(func(t *rapid.T) string {
			return strings.Repeat(rapid.SampledFrom([]string{"<", "語", "a b", `"`}).Draw(t, "piece"), rapid.IntRange(1, 3000).Draw(t, "count"))
		})
		trail := new(Trail)
		trail.Ask("the first prompt")
		for range rapid.IntRange(1, 12).Draw(t, "turns") {
			trail.Ask(words.Draw(t, "prompt"))
			trail.Say(words.Draw(t, "message"))
			trail.Edited(words.Draw(t, "file"))
			trail.Ran(shell.Parse("echo '"+words.Draw(t, "command")+"'"), nil)
			trail.ChangeStep(conversation.PlanStep{Text: words.Draw(t, "step")})
		}
		data, err := trail.encode()
		if err != nil || len(data) > maxSize || trail.Asked[0] != "the first prompt" || trail.Said == "" {
			t.Fatalf("%d bytes, beginning %.80s: %v", len(data), data, err)
		}
	})
}
