// Package remote is the network side of a workspace: fetching and pushing notes,
// pushing the branch, and what the clone knows of its remote in between.
package remote

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/workspace"
)

const contactFile store.State[contact] = "contact.json"

// contact is what the clone last learned from its remote.
type contact struct {
	FetchedAt time.Time `json:"fetched_at"`
	// FetchedOn is where HEAD was then.
	FetchedOn string `json:"fetched_on,omitempty"`
	Branches  []seen `json:"branches,omitempty"`
	// Pushed is the ref and commit of end's last push. A single-branch clone has no
	// tracking ref to show it.
	Pushed string `json:"pushed,omitempty"`
	// NotesWentTo lists the remotes that this clone has pushed notes to.
	NotesWentTo []string `json:"notes_went_to,omitempty"`
	// OnlyBranches is the remote that last took a branch and refused the notes.
	OnlyBranches string `json:"only_branches,omitempty"`
}

// seen says that the remote had Ref at Tip, or not at all, while Tracking was at Tracked.
type seen struct {
	Ref      string `json:"ref"`
	Tip      string `json:"tip"`
	Tracking string `json:"tracking"`
	Tracked  string `json:"tracked"`
	// WasThere says that an earlier answer had it.
	WasThere bool `json:"was_there,omitempty"`
}

func (c *contact) fetchedNow(w *workspace.Workspace) {
	c.FetchedAt = w.Env.Now()
	c.FetchedOn = w.Position.Head
}

func lastContact(w *workspace.Workspace) contact { return contactFile.Get(w.CloneDir) }

// updateContact may fail, since it only informs the packet.
func updateContact(ctx context.Context, w *workspace.Workspace, change func(*contact)) {
	_ = contactFile.Update(context.WithoutCancel(ctx), w.CloneDir, func(c *contact) error {
		change(c)
		return nil
	})
}

// TakesOnlyBranches reports whether a remote took a branch and refused the notes, and has
// taken none since.
func TakesOnlyBranches(w *workspace.Workspace, name string) bool {
	return lastContact(w).OnlyBranches == name
}

// ForFetch returns a remote as the journal fetches from it.
func ForFetch(w *workspace.Workspace, name string) journal.Remote {
	return journal.Remote{Name: name, Unattended: w.Env.Terminal == nil}
}

// ForPush returns a remote as the journal pushes to it.
func ForPush(w *workspace.Workspace, name string) journal.Remote {
	remote := ForFetch(w, name)
	if urls := config.PushURLs(w.Repo.Settings, name); len(urls) > 0 && !slices.Equal(urls, []string{w.Repo.Settings.Get("remote." + name + ".url")}) {
		remote.PushURL = urls[0]
	}
	return remote
}

// forEachURL parts a remote with several push URLs, since each has notes of its own to build on.
func forEachURL(w *workspace.Workspace, name string) []journal.Remote {
	urls := config.PushURLs(w.Repo.Settings, name)
	if len(urls) < 2 {
		return []journal.Remote{ForPush(w, name)}
	}
	remotes := make([]journal.Remote, len(urls))
	for i, url := range urls {
		remotes[i] = ForFetch(w, name)
		remotes[i].PushURL = url
		remotes[i].Nth = i + 1
	}
	return remotes
}

// An upstream is the branch that the current one follows.
type upstream struct {
	remote, ref string
	// tracking is its ref here, or empty if it is on no remote of this clone.
	tracking string
}

func upstreamOf(w *workspace.Workspace) upstream {
	key := "branch." + w.Position.Branch
	u := upstream{remote: w.Repo.Settings.Get(key + ".remote"), ref: w.Repo.Settings.Get(key + ".merge")}
	if name, ok := strings.CutPrefix(u.ref, "refs/heads/"); ok && w.Remotes().IsNamed(u.remote) {
		u.tracking = "refs/remotes/" + u.remote + "/" + name
	}
	return u
}
