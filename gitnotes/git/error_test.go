package git

import "testing"

func TestReason(t *testing.T) {
	const unread = "fatal: Could not read from remote repository.\n\nPlease make sure you have the correct access rights\n"
	for stderr, want := range map[string]string{
		"":                                      "exit status 128",
		"warning: odd\nfatal: bad object\n":     "bad object",
		"lint: first\nlint: second\n":           "lint: first",
		"Warning: Permanently added\n" + unread: "Could not read from remote repository.",
		"** WARNING: old exchange\r\n** See the manual.\r\nWelcome!\r\nPermission denied.\r\n" + unread: "Permission denied.",
		"remote:\nremote: =====\nremote: No such project.\nremote: =====\n" + unread:                    "remote: No such project.",
		"Warning: Permanently added\nPermission denied.\nSchwerwiegend: Konnte nicht lesen.\n":          "Permission denied.",
	} {
		if got := (&Error{ExitCode: 128, Stderr: stderr}).Reason(); got != want {
			t.Errorf("%q: got %q, want %q", stderr, got, want)
		}
	}
}
