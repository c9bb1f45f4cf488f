package packet

import (
	"slices"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/text"
)

// longText is the size to which a text may be cut, unless it is a rule.
const longText = 600

// A Form turns a packet into what the reader gets.
type Form struct {
	Render func(*Packet) (string, error)
	// Overhead is about what an entry takes besides its text. It only guides how
	// much is dropped between two renderings.
	Overhead int
}

// Fit cuts p down until it renders within budget bytes, and returns that rendering.
// Entries go by their rank, whatever list they are in, and p.Omitted counts them. If even
// the bare packet is too large, that is what is returned.
func Fit(p *Packet, budget int, form Form) (string, error) {
	const maxMemory = 200
	p.omit("memory", len(p.Memory)-maxMemory)
	p.Memory = list.Last(p.Memory, maxMemory)
	f := fitter{packet: p, budget: budget, form: form, ranks: p.ranks()}
	f.dropWhatCannotFit()
	out, err := form.Render(p)
	// An eighth more is cut than seems needed, which mostly spares a third rendering.
	for err == nil && len(out) > budget && f.cut((len(out)-budget)*9/8, form.Overhead) {
		out, err = form.Render(p)
	}
	for limit := maxHeadline / 2; err == nil && len(out) > budget && limit > 20; limit = limit * 2 / 3 {
		p.Headline.shorten(limit)
		p.Brief.Goal = p.Headline.Goal
		p.Progress.CurrentGoal = p.Headline.Goal
		p.Progress.Summary = text.Shorten(p.Progress.Summary, limit)
		out, err = form.Render(p)
	}
	return out, err
}

// hideWhatTextLacks takes out what the built-in template does not show, so that it need not be fitted.
func (p *Packet) hideWhatTextLacks() {
	const maxElsewhere = 12
	if p.view.Next == nil {
		p.Headline.Next = ""
		p.Progress.Next = nil
	}
	p.Git.Uncommitted = nil
	p.Git.RecentCommits = nil
	p.Handoff.Decided = nil
	p.Handoff.Changed = nil
	p.Trail = nil
	p.TrailEarlier = nil
	p.Elsewhere = slices.DeleteFunc(p.Elsewhere, func(other review.OtherTask) bool { return other.IsFinished })
	p.omit("elsewhere", len(p.Elsewhere)-maxElsewhere)
	p.Elsewhere = list.First(p.Elsewhere, maxElsewhere)
	p.Progress.ChangedFiles = nil
	p.Progress.ResumeSteps = slices.DeleteFunc(p.Progress.ResumeSteps, func(e entry.Entry) bool { return e.Kind == KindDefaultStep })
	p.Progress.Decided = slices.DeleteFunc(p.Progress.Decided, func(e entry.Entry) bool { return e.Earlier })
	p.Attention = slices.DeleteFunc(p.Attention, func(a Attention) bool { return a.Line == "" })
}

type fitter struct {
	packet *Packet
	budget int
	form   Form
	ranks  []rank
}

// dropWhatCannotFit drops a rule that is too long for the whole budget, rather than all else
// for its sake. Then it drops what cannot fit even at the least that an entry takes, so that
// rendering costs the same for a task of any size.
func (f fitter) dropWhatCannotFit() {
	excess := f.packet.Conversations.size() - f.budget
	for _, rank := range f.ranks {
		if rank.sparesOnly { // a later rank has its lists too
			continue
		}
		for _, l := range rank.lists {
			if rank.whole {
				f.omit(l, func(_, size int) bool { return size > f.budget*3/4 })
			}
			for _, texts := range l.texts() {
				excess += rank.leastSize(texts) + f.form.Overhead/3
			}
		}
	}
	f.cut(excess, f.form.Overhead/3)
}

// cut takes about excess bytes from the lowest ranks, and reports whether it found any.
// Within a rank, long texts are shortened first, and then each list gives what it can spare.
func (f fitter) cut(excess, overhead int) (found bool) {
	for _, rank := range f.ranks {
		for excess > 0 && rank.shrink != nil {
			freed := rank.shrink(excess)
			if freed == 0 {
				break
			}
			excess -= freed
			found = true
		}
		if excess > 0 && !rank.whole && f.shorten(rank) {
			return true
		}
		for _, sparing := range []bool{true, false} {
			for _, l := range rank.lists {
				f.omit(l, func(left, size int) bool {
					isSpared := (sparing || rank.sparesOnly) && left <= l.spared
					if excess <= 0 || isSpared {
						return false
					}
					excess -= size + overhead
					found = true
					return true
				})
			}
		}
	}
	return found
}

func (f fitter) omit(l section, goes func(left, size int) bool) { f.packet.omit(l.name, l.drop(goes)) }

func (f fitter) shorten(r rank) (shortened bool) {
	long := slices.Clone(r.others)
	for _, l := range r.lists {
		long = append(long, slices.Concat(l.texts()...)...)
	}
	for _, words := range long {
		if len(*words) > longText {
			*words = text.Shorten(*words, longText)
			f.packet.Omitted["ends_of_long_texts"]++
			shortened = true
		}
	}
	return shortened
}
