package packet

import (
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// An AttentionKind says whether something is wrong, or only worth knowing.
type AttentionKind string

// The kinds of attention.
const (
	Fix  AttentionKind = "fix" // its command, typed as shown, clears it
	News AttentionKind = "news"
)

// Attention is something to deal with or to know, and the command for it.
type Attention struct {
	Code string        `json:"code"`
	Kind AttentionKind `json:"kind" enum:"fix,news"`
	Text string        `json:"text"`
	// Line is what the screen says of it: less than Text where the rest stands elsewhere,
	// and nothing where the reader knows it.
	Line string `json:"line"`
	Fix  string `json:"fix"`
	// UserOnly marks a fix that commits, pushes, discards or approves, which is not
	// for an agent to do unasked.
	UserOnly bool `json:"-"`
	// MayBeLive marks one about a session that may still be going on.
	MayBeLive bool `json:"-"`
}

// ToFix returns an entry for something that is wrong, and that a command clears.
func ToFix(code, command, format string, args ...any) Attention {
	words := text.Shorten(text.OneLine(fmt.Sprintf(format, args...)), 600)
	return Attention{Code: code, Kind: Fix, Text: words, Line: words, Fix: text.OneLine(command)}
}

// ToKnow returns an entry for news. Its hint clears nothing.
func ToKnow(code, hint, format string, args ...any) Attention {
	a := ToFix(code, hint, format, args...)
	a.Kind = News
	return a
}

// ForUser returns the entry with a fix that an agent must leave to the user.
func (a Attention) ForUser() Attention {
	a.UserOnly = true
	return a
}

func (a Attention) shownAs(line string) Attention {
	a.Line = line
	return a
}

// Has reports whether there is an entry for any of the codes.
func Has(attention []Attention, codes ...string) bool {
	return slices.ContainsFunc(attention, func(a Attention) bool { return slices.Contains(codes, a.Code) })
}

// HideUserOnlyHints makes the packet one for an agent: it takes out the hints that
// would have it commit, push or approve.
func (p *Packet) HideUserOnlyHints() {
	for i, a := range p.Attention {
		if a.UserOnly {
			p.Attention[i].Fix = "this is for the user to decide"
		}
	}
	p.Headline.Closing = "Progress is recorded with: git session note, todo, done, decide, ask, tried."
	if p.Empty {
		p.Headline.Closing = p.emptiness + " " + p.Headline.Closing
	}
}

// A review collects what needs attention, the most urgent first.
type review struct {
	*Facts
	packet *Packet
	found  []Attention
}

func (r *review) add(a Attention) { r.found = append(r.found, a) }

func (f *Facts) attention(p *Packet) []Attention {
	r := &review{Facts: f, packet: p}
	for _, look := range []func(){
		r.operation, r.closed, r.newTask, r.place, r.behind, r.callers, r.untrusted, r.failure, r.pause, r.notEnded, r.workElsewhere,
		r.uncommitted, r.concurrentHandoffs, r.questions, r.missingWork, r.savedWork, r.drift, r.outdated, r.rechecks, r.evidence,
		r.gonePaths, r.brief, r.steps, r.stack, r.storage,
	} {
		look()
	}
	return orEmpty(r.found)
}

func (r *review) callers() { r.found = append(r.found, r.Other...) }

func (r *review) untrusted() {
	if len(r.Untrusted) > 0 {
		r.add(ToFix("untrusted-command", "git session trust", "not approved in this clone, and so not used: %s", text.List(r.Untrusted)).ForUser())
	}
}

func (r *review) storage() {
	if len(r.Damaged) > 0 {
		r.add(ToFix("damaged-records", forEach("git session redact", r.Damaged), "passed over %s; git session doctor says why, and this removes %s for good",
			text.Count(len(r.Damaged), "damaged record"), text.Agree(len(r.Damaged), "it", "them")).ForUser())
	}
	if r.Newer > 0 {
		r.add(ToFix("newer-format", "upgrade git-session; git session version shows this one", "%s of a newer git-session %s kept, but not shown",
			text.Count(r.Newer, "record"), text.Agree(r.Newer, "is", "are")))
	}
}

// maxInOneFix bounds the commands that one fix chains.
const maxInOneFix = 8

// forEach returns one line that runs a command on each id.
func forEach(command string, ids []string) string {
	return strings.Join(mapped(record.Limited(ids, maxInOneFix), func(id string) string { return command + " " + record.Short(id) }), " && ")
}
