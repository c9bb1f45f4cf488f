package remote

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

const pushStep = "push"

// A Target is where the branch and the notes would go.
type Target struct {
	config.Remotes
	task.Position
	// RemoteBranch is the branch's name on the remote.
	RemoteBranch string
	// DefaultBranches are the names that the remote's main branch may have.
	DefaultBranches []string
	// Diversion is a refspec of the user's that sends the branch elsewhere.
	Diversion string
	Policy    config.Policy
}

// TargetOf reads the target from the settings and the refs.
func TargetOf(ctx context.Context, w *workspace.Workspace) (t Target, err error) {
	t = Target{Remotes: w.Remotes(), Position: w.Position, RemoteBranch: w.Position.Branch, Policy: w.Policy()}
	// A branch that tracks main is not pushed to main, unless push.default asks for just that.
	toUpstream := slices.Contains([]string{"upstream", "tracking"}, w.Repo.Settings.Get("push.default"))
	if u := upstreamOf(w); toUpstream && u.tracking != "" && u.remote == t.Push {
		t.RemoteBranch = strings.TrimPrefix(u.ref, "refs/heads/")
	}
	t.Diversion = config.Diversion(w.Repo.Settings, t.Push, t.Branch)
	t.DefaultBranches, err = w.Tree.DefaultCandidates(ctx, t.trackingName())
	return t, err
}

// trackingRef is the ref that follows the place where the branch is pushed.
func (t Target) trackingRef() string {
	return "refs/remotes/" + t.trackingName() + "/" + t.RemoteBranch
}

// trackingName gives a URL a name that can stand in a ref, though none has it.
func (t Target) trackingName() string {
	if t.Push == "" || t.IsNamed(t.Push) {
		return t.Push
	}
	return record.Digest(t.Push)
}

// Limits are what holds a push back, besides the settings.
type Limits struct {
	NoPush bool
	// Unverified keeps the branch from the default one.
	Unverified bool
	// Merged keeps a branch from being made again where a forge has deleted it.
	Merged bool
}

// A Plan says what is to be pushed, and why the rest is not.
type Plan struct {
	Target
	SendsBranch, SendsNotes bool
	Skipped                 []report.Line

	isUnverified bool
}

// Plan is the one answer to "what does end push, and where?".
func (t Target) Plan(limits Limits) Plan {
	nothing := func(why report.Line) Plan { return Plan{Target: t, Skipped: []report.Line{why}} }
	notesOnly := func(why report.Line) Plan { return Plan{Target: t, SendsNotes: true, Skipped: []report.Line{why}} }
	switch {
	case t.Policy.NotesStay != "":
		return nothing(report.Skip(pushStep, "not pushed: %s", t.Policy.NotesStay))
	case t.Notes == "" && len(t.All) > 1:
		return nothing(report.Warn(pushStep, "not pushed: there are several remotes, and none is chosen").
			Hint("git config remote.pushDefault " + text.Quote(t.All[0])))
	case t.Notes == "":
		return nothing(report.Skip(pushStep, "not pushed: no remote"))
	case limits.NoPush:
		return nothing(report.Skip(pushStep, "not pushed, as you chose (--no-push)"))
	case t.Policy.BranchStays != "":
		return notesOnly(report.Skip(pushStep, "branch not pushed: %s", t.Policy.BranchStays))
	case t.Push == "" || t.Head == "":
		return notesOnly(report.Skip(pushStep, "branch not pushed: it has no remote or no commit"))
	case limits.Merged:
		return notesOnly(report.Skip(pushStep, "branch not pushed: it is merged"))
	case t.Diversion != "":
		return notesOnly(report.Skip(pushStep, "branch not pushed: the refspec %s sends it elsewhere", t.Diversion).Hint("git push " + text.Quote(t.Push)))
	case limits.Unverified && slices.Contains(t.DefaultBranches, t.RemoteBranch):
		return notesOnly(t.heldBack())
	}
	return Plan{Target: t, SendsBranch: true, SendsNotes: true, isUnverified: limits.Unverified}
}

func (t Target) heldBack() report.Line {
	return report.Skip(pushStep, "%s not pushed: unverified work never goes to the default branch", t.RemoteBranch)
}

// NotesOnly returns the plan for a run that has no commit to push.
func (p Plan) NotesOnly() Plan { return Plan{Target: p.Target, SendsNotes: p.SendsNotes} }

// BranchOnly returns the plan for a further commit, after the notes were refused.
func (p Plan) BranchOnly() Plan {
	return Plan{Target: p.Target, SendsBranch: p.SendsBranch, isUnverified: p.isUnverified}
}

// Preview says what Send would do.
func (p Plan) Preview() []report.Line {
	lines := slices.Clone(p.Skipped)
	if p.SendsBranch {
		lines = append(lines, report.Skip(pushStep, "would push %s to %s", p.Branch, p.Push))
	}
	if p.SendsNotes {
		lines = append(lines, report.Skip(pushStep, "would push the notes to %s", p.Notes))
	}
	return lines
}

// Question is what a terminal asks before Send.
func (p Plan) Question(w *workspace.Workspace) string {
	question := "Push the notes to " + p.Notes + "?"
	if p.SendsBranch && p.Push == p.Notes {
		question = "Push " + p.Branch + " and the notes to " + p.Push + "?"
	} else if p.SendsBranch {
		question = "Push " + p.Branch + " to " + p.Push + ", and the notes to " + p.Notes + "?"
	}
	return strings.TrimPrefix(FirstPushWords(w, p.Notes)+"\n"+question, "\n")
}

// joined makes one line of the usual case.
func (p Plan) joined(lines []report.Line) []report.Line {
	allWent := !slices.ContainsFunc(lines, func(l report.Line) bool { return l.Status != report.StatusOK })
	if p.SendsBranch && p.SendsNotes && allWent && p.Push == p.Notes && p.Branch != "" {
		return []report.Line{report.OK(pushStep, "%s and notes pushed to %s", p.Branch, p.Push)}
	}
	return lines
}
