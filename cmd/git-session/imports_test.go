package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const internal = "cmd/git-session/internal/"

// rows lists our packages from the top. Each may import only those in lower rows, but steps may
// import each other, and so may renderers. A name that ends in a slash stands for the packages in it.
var rows = [][]string{
	{"cmd/git-session"}, {"cli"}, {"agent/server"}, {"agent", "agent/install"}, {"usecase/"}, {"step/"}, {"render/"}, {"load"},
	{"recall", "transcript"}, {"branches"}, {"remote", "rewrite", "trail"}, {"workspace"},
	{"client/registry"}, {"client/"}, {"client"}, {"configfile"}, {"report", "review"},
	{"entry", "journal", "worktree", "gitinfo", "runner", "config", "importer", "handoff"},
	{"history", "gitdir"},
	{"task", "vault", "shell"}, {"conversation"},
	{"record", "schema", "secret", "store", "fix"}, {"text"}, {"fault", "list"},
	{"cmd/git-session/docs", "gitnotes"}, {"gitnotes/git", "templates"},
}

// pure packages reach neither files nor processes, not even through an import.
var pure = strings.Fields("render/board render/dialogue render/packet render/timeline review entry importer handoff task conversation record secret fix text fault list")

// A source is one of our packages, without its tests.
type source struct {
	imports []string
	files   []*ast.File
	lines   int
}

// readSources returns our packages by their short names.
func readSources(t *testing.T) map[string]*source {
	sources := make(map[string]*source)
	err := fs.WalkDir(os.DirFS("../.."), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (file == ".ci" || file == ".git" || file == "testscripts") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		positions := token.NewFileSet()
		parsed, err := parser.ParseFile(positions, filepath.Join("../..", file), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(path.Dir(file), internal)
		s := cmp.Or(sources[name], new(source))
		sources[name] = s
		s.files = append(s.files, parsed)
		s.lines += positions.Position(parsed.End()).Line
		for _, spec := range parsed.Imports {
			s.imports = append(s.imports, strings.TrimPrefix(strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), "git-session/"), internal))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func rowOf(name string) int {
	group, _, _ := strings.Cut(name, "/")
	if own := slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, name) }); own >= 0 {
		return own
	}
	return slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, group+"/") })
}

func TestImportsGoDown(t *testing.T) {
	sources := readSources(t)
	for from, s := range sources {
		if rowOf(from) < 0 {
			t.Errorf("%s is in no row", from)
		}
		for _, to := range s.imports {
			group, _, _ := strings.Cut(from, "/")
			isSibling := slices.Contains([]string{"step", "render"}, group) && strings.HasPrefix(to, group+"/")
			upward := sources[to] != nil && rowOf(to) <= rowOf(from) && !isSibling
			startsProcesses := to == "os/exec" && from != "gitnotes/git" && from != "runner"
			if upward || startsProcesses || to == "templates" && strings.HasPrefix(from, "gitnotes") {
				t.Errorf("%s may not import %s", from, to)
			}
		}
	}
}

func TestPurePackagesReachNothing(t *testing.T) {
	sources := readSources(t)
	var follow func(chain []string)
	follow = func(chain []string) {
		last := chain[len(chain)-1]
		if slices.Contains([]string{"os", "os/exec", "net", "net/http", "syscall"}, last) {
			t.Errorf("%s is not pure: %s", chain[0], strings.Join(chain, " imports "))
		}
		if s := sources[last]; s != nil {
			for _, next := range slices.Compact(slices.Sorted(slices.Values(s.imports))) {
				follow(append(slices.Clip(chain), next))
			}
		}
	}
	for _, name := range pure {
		follow([]string{name})
	}
}

func TestNothingGrowsTooLarge(t *testing.T) {
	const maxPercent = 15
	sources := readSources(t)
	total := 0
	for _, s := range sources {
		total += s.lines
	}
	for name, s := range sources {
		if s.lines*100 > total*maxPercent {
			t.Errorf("%s has %d of %d lines", name, s.lines, total)
		}
		for _, file := range s.files {
			for node := range ast.Preorder(file) {
				if structure, ok := node.(*ast.StructType); ok && slices.ContainsFunc(structure.Fields.List, embedsWorkspace) {
					t.Errorf("a type of %s embeds Workspace", name)
				}
			}
		}
	}
}

func typeName(field *ast.Field) string { return strings.TrimPrefix(types.ExprString(field.Type), "*") }

func embedsWorkspace(field *ast.Field) bool {
	return len(field.Names) == 0 && strings.HasSuffix(typeName(field), "Workspace")
}
