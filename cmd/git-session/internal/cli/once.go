package cli

import (
	"io"
	"os"

	"git-session/cmd/git-session/internal/usecase/once"
	"git-session/cmd/git-session/internal/workspace"
)

// runOnce prints the step's output byte for byte, since a script reads it.
func runOnce(a *app, w *workspace.Workspace, request once.Request) error {
	request.Command = a.command
	result, err := once.Run(a.ctx, w, request)
	if err != nil {
		return err
	}
	switch {
	case a.JSON:
		err = a.out.result(result, nil)
	case result.OutputFile != "":
		err = copyFile(a.Stdout, result.OutputFile)
	}
	if err != nil {
		return err
	}
	if result.Error != nil && !a.JSON {
		a.out.explain(result.Error)
	}
	return reported(result.Error)
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
