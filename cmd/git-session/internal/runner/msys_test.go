package runner

import "testing"

func TestMSYSCommandLine(t *testing.T) {
	for line, want := range map[string]string{
		"true":              `sh -c true`,
		"":                  `sh -c ""`,
		"./t*":              `sh -c "./t*"`,
		`grep 'a\\b' "x y"`: `sh -c "grep 'a\\\\b' \"x y\""`,
		"a\nb":              "sh -c \"a\nb\"",
	} {
		if got := msysCommandLine([]string{"sh", "-c", line}); got != want {
			t.Errorf("%q gives %s, want %s", line, got, want)
		}
	}
}
