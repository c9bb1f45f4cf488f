package session

import (
	"context"
	"strings"
	"sync"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/worktree"
)

// beginSurvey starts git status, the slowest part of most commands, so that it
// runs beside the rest. The next scan uses it.
func (s *Session) beginSurvey(ctx context.Context) {
	if s.survey == nil {
		survey := sync.OnceValues(func() (*worktree.Survey, error) { return s.tree.Survey(ctx) })
		go survey() //nolint:errcheck // takeSurvey gets the same result
		s.survey = survey
	}
}

func (s *Session) takeSurvey(ctx context.Context) (*worktree.Survey, error) {
	s.beginSurvey(ctx)
	survey := s.survey
	s.survey = nil
	return survey()
}

// scan looks at the work tree. It runs filters, so never call it under the lock.
func (s *Session) scan(ctx context.Context) (*worktree.Scan, error) {
	defer s.env.Doing("reading the changed files")()
	s.beginSurvey(ctx)
	isGenerated := s.generatedFiles(ctx)
	survey, err := s.takeSurvey(ctx)
	if err != nil {
		return nil, err
	}
	return survey.Read(ctx, isGenerated)
}

// generatedFiles returns a test for the files that we write. With one handoff
// file for each task, a name alone could take in the user's own documents, so
// there the file must hold our block.
func (s *Session) generatedFiles(ctx context.Context) (contains func(path string) bool) {
	settings := s.Settings(ctx)
	prefix, suffix, perTask := strings.Cut(settings.HandoffFile, config.TaskPlaceholder)
	known := map[string]bool{}
	if name, err := s.Task(ctx); perTask && err == nil {
		known[s.handoffPath(ctx, name)] = true
	}
	return func(path string) bool {
		if path == settings.HandoffFile || path == settings.HistoryFile {
			return true
		}
		if !perTask || !strings.HasPrefix(path, prefix) || !strings.HasSuffix(path, suffix) {
			return false
		}
		if _, seen := known[path]; !seen {
			content, _ := s.files.ReadStart(path, maxFile)
			known[path] = handoff.Parse(string(content)).Block != nil
		}
		return known[path]
	}
}

// maxListedFiles bounds the files that one record lists.
const maxListedFiles = 1000

func limited[T any](list []T, limit int) []T { return list[:min(len(list), limit)] }

// changedSince returns the files that changed after a record was written, and
// false if there is no telling, as when its commit is not in this clone.
func (s *Session) changedSince(ctx context.Context, scan *worktree.Scan, commit string, dirty []record.File) ([]string, bool) {
	committed, err := s.commits().Changes(ctx, commit, s.position.Head)
	if err != nil || len(dirty) >= maxListedFiles {
		return nil, false
	}
	return scan.ChangedSince(dirty, committed), true
}
