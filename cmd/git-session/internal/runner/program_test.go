package runner

import "testing"

func TestIsWindowsProgram(t *testing.T) {
	for name, want := range map[string]bool{`C:\Go\bin\go.exe`: true, `.\TEST.BAT`: true, "./check.sh": false, "./gradlew": false, "": false} {
		if got := isWindowsProgram(name); got != want {
			t.Errorf("isWindowsProgram(%q) = %v", name, got)
		}
	}
}
