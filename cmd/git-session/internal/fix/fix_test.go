package fix

import "testing"

func TestString(t *testing.T) {
	for want, f := range map[string]Fix{
		"":                                     {},
		"git session verify":                   Session("verify"),
		`git switch 'it'\''s; rm x'`:           Git("switch", "it's; rm x"),
		"git fetch origin && git switch topic": Git("fetch", "origin").Then(Git("switch", "topic")),
		"on laptop: git session end --carry":   Session("end", "--carry").Between("on laptop: ", ""),
		"the next record ends the pause":       Advice("the next record ends the pause"),
	} {
		if got := f.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
