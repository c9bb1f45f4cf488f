package cli

import (
	"testing"

	"git-session/cmd/git-session/internal/workspace"
)

func TestMenuExplainsEachChoice(t *testing.T) {
	for want, choices := range map[string]workspace.Choices{
		"  c   commit   all\n  ca  carry    away\n  d   discard  it\n": {{Name: "commit", Meaning: "all"}, {Name: "carry", Meaning: "away"}, {Name: "discard", Meaning: "it"}},
		"  1  match tags\n": {{Name: "1", Meaning: "match\ntags"}},
	} {
		if got, _ := menu(choices); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}
