package cli

import (
	"encoding/json"

	"git-session/cmd/git-session/internal/usecase/ops"
)

type schemaFlags struct {
	Name string `arg:"" optional:"" default:"batch" help:"batch, packet, record or error. The default is batch."`
}

func printSchema(a *app, flags schemaFlags) error {
	schema, err := ops.Schema(flags.Name)
	if err != nil {
		return err
	}
	document, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		return err
	}
	return a.out.raw(string(document) + "\n")
}
