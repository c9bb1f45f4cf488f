package report

import (
	"encoding/json"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
)

// A Document is the result of a command that prints a text.
type Document struct {
	Text string `json:"text"`
}

// Failure is the JSON form of an error.
type Failure struct {
	Error *fault.Error `json:"error"`
}

// JSON returns a result as one line that is safe for a terminal.
func JSON[T any](result T) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	return text.EscapeUnsafe(out.String()), err
}
