package config

import (
	"encoding/json"
	"path"
	"strings"

	"git-session/cmd/git-session/internal/store"
)

// ProposeCheck returns the usual test command for the project in a folder of the work
// tree, and the file that suggests it. Both are empty if there is none.
func ProposeCheck(workTree *store.Dir, folder string) (command, reason string) {
	has := func(file string) bool { return workTree.Exists(path.Join(folder, file)) }
	read := func(file string) string {
		data, _ := workTree.ReadStart(path.Join(folder, file), 1<<20)
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	// withLockFile picks the package manager whose lock file is there.
	withLockFile := func(fallback string, lockFilesAndCommands ...string) string {
		for i := 0; i < len(lockFilesAndCommands); i += 2 {
			if has(lockFilesAndCommands[i]) || workTree.Exists(lockFilesAndCommands[i]) { // a monorepo has one for all
				return lockFilesAndCommands[i+1]
			}
		}
		return fallback
	}
	switch makefile := "\n" + read("Makefile"); {
	case strings.Contains(makefile, "\ntest:") || strings.Contains(makefile, "\ntest :"):
		return "make test", "Makefile"
	case has("go.mod"):
		return "go test ./...", "go.mod"
	case has("Cargo.toml"):
		return "cargo test", "Cargo.toml"
	case hasTestScript(read("package.json")):
		return withLockFile("npm test", "pnpm-lock.yaml", "pnpm test", "yarn.lock", "yarn test", "bun.lock", "bun run test"), "package.json"
	case has("pyproject.toml"):
		return withLockFile("python3 -m pytest", "uv.lock", "uv run pytest", "poetry.lock", "poetry run pytest"), "pyproject.toml"
	case strings.Contains(makefile, "\ncheck:"):
		return "make check", "Makefile"
	}
	return "", ""
}

func hasTestScript(packageJSON string) bool {
	var manifest struct {
		Scripts struct {
			Test string `json:"test"`
		} `json:"scripts"`
	}
	return json.Unmarshal([]byte(packageJSON), &manifest) == nil &&
		manifest.Scripts.Test != "" && !strings.Contains(manifest.Scripts.Test, "no test specified")
}
