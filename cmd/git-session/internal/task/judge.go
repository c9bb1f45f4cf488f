package task

import (
	"git-session/cmd/git-session/internal/record"
	"time"
)

// A Judge holds single records of a task against the code. It is pure but for what it asks its
// [History], and remembers the answers. Screens read a [View] instead.
type Judge struct {
	Inputs
	State    *State
	Verdicts Verdicts
	Gate     Gate

	sets    map[string]lineSet // by blob
	history *past
}

// NewJudge returns the judge of a task.
func NewJudge(state *State, in Inputs) *Judge {
	verdicts := state.Verify(in.Checks, in.files())
	return &Judge{Inputs: in, State: state, Verdicts: verdicts, Gate: verdicts.Gate(), sets: make(map[string]lineSet)}
}

// Of returns the judge of another task's records, on the same code and with the same results.
func (j *Judge) Of(state *State) *Judge {
	other := *j
	other.State = state
	return &other
}

// Err returns the first failure to read something. The answers since then are void.
func (in Inputs) Err() error {
	if in.Code == nil {
		return nil
	}
	return in.Code.Err()
}

func (j *Judge) isFailing() bool { return j.Gate.State == Fail && !j.AssumePass }

func (j *Judge) past(reach time.Time) *past {
	if commits := j.Code.Commits(reach); j.history == nil || len(commits) != len(j.history.commits) {
		j.history = newPast(commits)
	}
	return j.history
}

// linesIn returns a file's lines and their pairs, or nil if it cannot be read.
func (j *Judge) linesIn(file record.File) lineSet {
	set, known := j.sets[file.Blob]
	if known {
		return set
	}
	if lines := j.Code.Lines(file); !lines.Unreadable {
		set = make(lineSet, 2*len(lines.Hashes))
		if file.Blob != "" {
			set.add(lines.Hashes)
			set.add(lines.pairs())
		}
	}
	j.sets[file.Blob] = set
	return set
}

func (j *Judge) linesNow(path string) lineSet {
	return j.linesIn(record.File{Path: path, Blob: j.Code.Blob(path)})
}
