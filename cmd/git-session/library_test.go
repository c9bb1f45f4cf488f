package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"git-session/cmd/git-session/docs"
)

func TestTheManualsProgramWorksOutsideTheModule(t *testing.T) {
	t.Parallel()
	page, _ := docs.Page("library")
	_, program, _ := strings.Cut(page, "```go\n")
	program, _, _ = strings.Cut(program, "```")
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(program), 0o666); err != nil {
		t.Fatal(err)
	}

	// The checkout's own requirements and sums stand in for go mod tidy, which needs the network.
	script := exec.CommandContext(t.Context(), "sh", "-ec", `
		cp "$1/go.mod" "$1/go.sum" .
		go mod edit -module outside -require git-session@v0.0.0 -replace "git-session=$1"
		go build -o review .
		export GIT_CONFIG_GLOBAL=/dev/null
		git init -q
		git -c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m First
		./review
		git notes show`, "sh", checkout)
	script.Dir = dir
	if out, err := script.CombinedOutput(); err != nil || string(out) != "Looks good\n" {
		t.Errorf("%v: %s", err, out)
	}
}
