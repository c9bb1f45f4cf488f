package cli

import (
	"fmt"
	"runtime"

	"git-session/cmd/git-session/internal/record"
)

func version(a *app, _ struct{}) error {
	result := struct {
		Version string `json:"version"`
		Format  int    `json:"format"`
		Go      string `json:"go"`
	}{a.Version, record.Format, runtime.Version()}
	return a.out.result(result, func() string {
		return fmt.Sprintf("git-session %s (storage format %d, %s)\n", result.Version, result.Format, result.Go)
	})
}
