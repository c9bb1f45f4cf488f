package session

import (
	"context"
	"path"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
)

// A Moment is the content of the work tree at one time.
type Moment struct {
	// Fingerprint leaves out what checks have created.
	Fingerprint string        `json:"fingerprint"`
	Commit      string        `json:"commit"`
	Dirty       []record.File `json:"dirty,omitempty"`
}

// Activity is what has happened to the files since a moment.
type Activity struct {
	Now     Moment
	Changed []string
	// Unreported says that a file changed after progress was last recorded.
	Unreported bool
}

// ActivitySince compares the work tree with a moment. The zero Moment stands for
// HEAD.
func (s *Session) ActivitySince(ctx context.Context, then Moment) (Activity, error) {
	s.beginSurvey(ctx)
	v, err := s.viewTask(ctx)
	if err != nil {
		return Activity{}, err
	}
	outputs := v.state.Outputs()
	a := Activity{Now: Moment{v.code.Fingerprint(nil, outputs), s.position.Head, limited(v.code.Dirty(), maxListedFiles)}}
	if then.Fingerprint == a.Now.Fingerprint {
		return a, nil
	}
	if then.Fingerprint == "" {
		then.Commit = s.position.Head
	}
	changed, known := s.changedSince(ctx, v.code, then.Commit, then.Dirty)
	if !known {
		changed = record.Paths(a.Now.Dirty)
	}
	var reported time.Time
	if marker, err := s.own.Stat(ReportedFile); err == nil {
		reported = marker.ModTime()
	}
	for _, file := range changed {
		if !slices.Contains(outputs, record.File{Path: file, Blob: v.code.Blob(file)}) {
			a.Changed, a.Unreported = append(a.Changed, file), a.Unreported || s.modified(file).After(reported)
		}
	}
	return a, nil
}

// modified returns when a file changed. For a deleted one, its folder knows.
func (s *Session) modified(file string) time.Time {
	for ; ; file = path.Dir(file) {
		if info, err := s.files.Lstat(file); err == nil {
			return info.ModTime()
		} else if file == "." {
			return time.Time{}
		}
	}
}

// RenderFixed renders a template that needs no data, such as a skill.
func (s *Session) RenderFixed(name string) (string, error) { return s.render(name, struct{}{}) }
