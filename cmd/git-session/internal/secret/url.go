package secret

import (
	"regexp"
	"strings"
	"sync"
)

// host matches a host that is plainly one, and ends the URL's authority.
var host = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@(?:localhost|[\w-]+(?:\.[\w-]+)+|[\w-]+:\d+)(?::\d+)?[/?#,;)]`)
})

// passwordEnd narrows a finding that runs from a URL's colon to the last "@" of the word. A
// password may hold "@" and "/", but so may a path or a query.
func passwordEnd(text string, f Finding) (end int, isPassword bool) {
	value := f.In(text)
	if before := strings.IndexAny(value, "/?#"); before > 0 && isPort(value[:before]) {
		return f.Start + before, false
	}
	if isDrive := strings.HasSuffix(text[:f.Start-len("C:")], "file://"); isDrive {
		return f.Start + 1, false
	}
	end = f.End
	for i := range value {
		if i > 0 && value[i] == '@' && host().MatchString(value[i:]) {
			end = f.Start + i
			break
		}
	}
	if first, _, _ := strings.Cut(text[f.Start:end], "@"); strings.HasPrefix(first, "$") && isPlaceholder(first) {
		return f.Start + len(first), false
	}
	return end, !strings.HasPrefix(text[end:], "@sha256:") // that is an image's tag and digest
}

func isPort(text string) bool {
	isNumber := len(text) <= 5 && strings.Trim(text, "0123456789") == ""
	return isNumber || isPlaceholder(text)
}
