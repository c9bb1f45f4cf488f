package store

import "testing"

func TestIsTrackable(t *testing.T) {
	for file, want := range map[string]bool{
		"src/a.txt": true, "log 12:30.txt": true, "aux": true,
		"": false, ".": false, "/etc/passwd": false, "../a": false, "a/../../b": false, "a//b": false, ".git/config": false, `a\.GIT\hooks`: false,
	} {
		if got := IsTrackable(file); got != want {
			t.Errorf("IsTrackable(%q) = %v", file, got)
		}
	}
}
