package workspace

import "testing"

func TestChoicesTakeAFirstLetter(t *testing.T) {
	choices := Choices{{Name: "commit"}, {Name: "keep"}, {Name: "carry"}, {Name: "1"}, {Name: "10"}}
	for answer, want := range map[string]string{"c": "commit", "k": "keep", "ca": "carry", "carry": "carry", "1": "1", "10": "10", "x": "", "": "", "keeps": ""} {
		if got := choices.Match(answer); got != want {
			t.Errorf("%q picks %q, want %q", answer, got, want)
		}
	}
	for i, want := range []string{"c", "k", "ca", "1", "10"} {
		if got := choices.Key(choices[i]); got != want {
			t.Errorf("the key of %s is %q, want %q", choices[i].Name, got, want)
		}
	}
}
