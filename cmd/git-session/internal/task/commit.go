package task

import "time"

// A Commit is one line of history.
type Commit struct {
	ID      string    `json:"id"`
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	At      time.Time `json:"at"`
	Files   []string  `json:"-"`
}

// A Position is where HEAD is.
type Position struct {
	Head string // empty before the first commit
	// Branch is the one checked out or being rebased, or empty.
	Branch string
	// Operation is the git command that is half done, such as "rebase", or empty.
	Operation string
}
