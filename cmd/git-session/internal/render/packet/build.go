package packet

import (
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

const (
	// KindDefaultStep is the kind of a resume step that nobody wrote.
	KindDefaultStep = "open"
	maxDefaultSteps = 5
)

// An Audience says who a packet is for, so that nothing is worded that they will not see.
type Audience struct {
	// TextBudget is set for the built-in text, which shows no more than so many bytes.
	TextBudget int
	// IsAgent leaves out the hints that would have it commit, push or approve.
	IsAgent bool
	// IsScreen is set for any text, and IsPerson if someone reads that at a terminal.
	IsScreen, IsPerson bool
	// ReadsFiles says that the contents of the files to open will be shown.
	ReadsFiles bool
}

// OfTask returns the packet of a document, such as HANDOFF.md, which says nothing of any worktree.
func OfTask(v *task.View) *Packet {
	p := newPacket(v, Audience{})
	p.Branch = v.Basis.Branch
	p.Git.Head = v.Basis.Commit
	p.Progress.ChangedFiles = list.OrEmpty(review.RecordedChanges(v.State))
	p.Headline.Place = strings.Join(p.placeParts(), " · ")
	p.complete(review.FilesOfTask(v), review.OfTask(v), Audience{})
	return p
}

// Build returns the whole packet.
func Build(s *review.Situation, audience Audience) *Packet {
	p := newPacket(s.View, audience)
	p.Branch = s.Position.Branch
	p.Sync = s.Sync
	p.Git = Git{
		Head:          s.Position.Head,
		Base:          s.Target.Name,
		Uncommitted:   list.OrEmpty(s.Uncommitted),
		RecentCommits: list.OrEmpty(s.Recent),
		OwnCommits:    list.OrEmpty(s.OwnCommits),
		AddedTodos:    list.OrEmpty(s.AddedTodos),
	}
	p.addTrails(s.Conversations)
	p.unfinished = s.Conversations.First
	if audience.IsScreen && len(s.Conversations.All) > 0 {
		p.Conversations = Tell(s.Conversations, s.Now, audience.IsPerson)
	}
	p.Related = list.OrEmpty(slices.Clone(s.Related))
	p.Elsewhere = list.OrEmpty(slices.Clone(s.Elsewhere))
	p.Memory = p.lessons(s.Memory)
	p.Inherited = p.inherited(s.Ancestors)
	p.Progress.ChangedFiles = list.OrEmpty(s.ChangedFiles())
	p.Progress.Unfinished = entry.List(s.Unfinished, s.Now)
	for i, r := range s.Unfinished {
		p.Progress.Unfinished[i].State = r.Step.State
	}
	p.hasTraces = s.HasTraces()
	p.hasWorkSinceClose = s.HasWorkSinceClose()
	p.isUntrusted = len(s.Untrusted) > 0
	p.Headline.Place = strings.Join(slices.Concat(p.placeParts(), syncParts(s.Sync, s.Now)), " · ")
	p.complete(s.FilesToOpen(), review.Review(s), audience)
	if audience.TextBudget > 0 {
		p.hideWhatTextLacks()
		isNewcomer := !p.Empty && !s.State.IsWorkedOnBy(s.Reader.Email)
		if !isNewcomer && !audience.ReadsFiles {
			p.Files = slices.DeleteFunc(p.Files, review.File.IsIntroduction)
		}
	}
	return p
}

func newPacket(v *task.View, audience Audience) *Packet {
	p := &Packet{
		Format:       Format,
		Task:         v.Name,
		Parent:       v.State.Parent,
		Status:       v.Status,
		Phase:        v.Phase,
		Basis:        v.Basis,
		Git:          Git{Uncommitted: []string{}, RecentCommits: []task.Commit{}, OwnCommits: []task.Commit{}, AddedTodos: []task.CodeTodo{}},
		Trail:        []conversation.Trail{},
		TrailEarlier: []conversation.Trail{},
		Related:      []entry.Entry{},
		Elsewhere:    []review.OtherTask{},
		Memory:       []entry.Entry{},
		Inherited:    []entry.Entry{},
		Brief:        BriefOf(v),
		Verify:       VerifyOf(v),
		Empty:        v.State.IsEmpty(),
		Omitted:      map[string]int{},
		view:         v,
	}
	p.Brief.Constraints = append(p.Brief.Constraints, rules(v)...)
	p.Checklist = checklistOf(v, audience)
	p.Progress = p.progress(audience)
	p.Handoff = p.handoff()
	return p
}

func (p *Packet) complete(files []review.File, findings review.Findings, audience Audience) {
	p.Files = files
	p.markEarlierDecisions()
	if len(p.Progress.ResumeSteps) == 0 {
		p.Progress.ResumeSteps = defaultSteps(files, p.view.Now)
	}
	p.Attention = list.Map(findings, func(f review.Finding) Attention {
		if f.Once != "" {
			p.once = append(p.once, f.Once)
		}
		if audience.IsAgent && f.Fix.UserOnly {
			f.Fix = fix.Advice("this is for the user to decide")
		}
		if f.IsSettled && audience.IsScreen {
			f.Fix = fix.Fix{}
		}
		return Attention{Code: f.Code, Kind: f.Kind, Text: f.Text, Line: f.Line, Fix: f.Fix.String()}
	})
	p.addHeadline(audience)
}

// handoff has no id while the latest is known only from committed text.
func (p *Packet) handoff() Handoff {
	s := p.view.State
	latest := s.Handoffs.Latest()
	if latest == nil || s.Reported != nil {
		return Handoff{Decided: []entry.Entry{}, Changed: []string{}}
	}
	h := Handoff{
		ID:      latest.ID,
		Session: latest.Session,
		Author:  latest.Who(),
		At:      latest.At,
		Ago:     text.Ago(latest.At, p.view.Now),
		Commit:  s.HandoffCommit(),
		Verify:  "not verified",
		Changed: list.OrEmpty(slices.Clone(latest.Handoff.Changed)),
	}
	if s.End != nil {
		h.Verify = s.End.End.VerifyText
	}
	var since int64
	for _, r := range s.Records {
		if r.Kind == record.KindEnd && r.Clock < latest.Clock {
			since = r.Clock
		}
	}
	h.Decided = p.decisions(list.Where(p.view.Decisions, func(d task.Lesson) bool { return d.Clock > since && d.Clock < latest.Clock }))
	return h
}

func defaultSteps(files []review.File, now time.Time) []entry.Entry {
	forTask := list.Where(files, func(file review.File) bool { return !file.Guide })
	return list.Map(list.First(forTask, maxDefaultSteps), func(file review.File) entry.Entry {
		return entry.Entry{Kind: KindDefaultStep, Text: "Open " + file.Path, At: now.UTC().Truncate(time.Second)}
	})
}

// SaidOnce identifies what the packet tells that need not be told again.
func (p *Packet) SaidOnce() []string { return p.once }
