package branches

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// A Claim is a task with the branch whose commits are its own.
type Claim struct {
	State *task.State
	Home  task.BranchInfo
}

// Commits returns the commits since a time by their task, the newest first, less merges and
// those that hold only a handoff. Those of
// local branches that no task claims are under the empty name.
func Commits(ctx context.Context, w *workspace.Workspace, claims []Claim, since time.Time) (map[string][]task.Commit, error) {
	const maxCommits = 5000
	base, baseErr := w.DefaultBranch(ctx)
	branches, err := w.Tree.Branches(ctx, []string{w.Remotes().Fetch})
	if err := cmp.Or(baseErr, err); err != nil {
		return nil, err
	}
	bases := []string{branches[base].Tracked, branches[base].Tip}
	tips := append(slices.Clone(bases), w.Position.Head)
	for _, branch := range branches {
		tips = append(tips, branch.Tip)
	}
	for _, claim := range claims {
		tips = append(tips, claim.Home.Tip)
	}
	graph, err := w.History().Graph(ctx, tips, maxCommits, "--since="+since.Format(time.RFC3339))
	if err != nil {
		return nil, err
	}
	owners := ownersIn(graph, claims, w.History().MadeOn(ctx), base, bases)
	commits := make(map[string][]task.Commit)
	for _, c := range graph.Commits {
		if len(c.Edits) > 0 {
			commits[owners[c.ID]] = append(commits[owners[c.ID]], c)
		}
	}
	return commits, nil
}

// ownersIn gives a task what its branch has that the base lacks, or has only through its
// merge. What two branches share is the older task's, unless the reflog says where it was made. The rest of
// the base goes to the task that was being worked on there.
func ownersIn(graph *history.Graph, claims []Claim, madeOn map[string]string, base string, bases []string) map[string]string {
	arrivals := graph.Arrivals(bases[0])
	maps.Copy(arrivals, graph.Arrivals(bases[1]))
	owners := make(map[string]string)
	var onBase []*task.State
	claims = list.Where(claims, func(claim Claim) bool { return len(claim.State.Records) > 0 })
	slices.SortStableFunc(claims, func(a, b Claim) int { return record.Compare(a.State.Records[0], b.State.Records[0]) })
	for _, claim := range claims {
		home := claim.Home
		if home.Branch == base {
			onBase = append(onBase, claim.State)
			continue
		}
		first := claim.State.Records[0]
		isFastForward := home.MergedAs == home.Tip
		own := graph.From(home.Tip, func(commit string) bool {
			if isFastForward {
				return commit == first.Commit || owners[commit] != ""
			}
			return owners[commit] != "" || arrivals[commit] == commit || arrivals[commit] != "" && arrivals[commit] != home.MergedAs
		})
		for _, c := range own {
			if !isFastForward || !c.At.Before(first.At) {
				owners[c.ID] = claim.State.Name
			}
		}
		if home.MergedAs != "" {
			owners[home.MergedAs] = claim.State.Name
		}
	}
	for _, claim := range claims {
		for _, c := range graph.From(claim.Home.Tip, nil) {
			owner := list.Find(claims, func(other Claim) bool { return other.State.Name == owners[c.ID] })
			if branch := madeOn[c.ID]; branch == claim.Home.Branch && branch != base && owner.Home.Branch != branch {
				owners[c.ID] = claim.State.Name
			}
		}
	}
	for _, c := range graph.Commits {
		i := slices.IndexFunc(onBase, func(s *task.State) bool {
			return s.IsWorkedOnBy(c.Email) && (s.Closed == nil || !c.At.After(s.Closed.At)) && !c.At.Before(s.Records[0].At)
		})
		if i >= 0 && owners[c.ID] == "" && arrivals[c.ID] != "" {
			owners[c.ID] = onBase[i].Name
		}
	}
	return owners
}
