package packet

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

func trails(all []conversation.Trail, now time.Time) []conversation.Trail {
	return list.Map(all, func(t conversation.Trail) conversation.Trail {
		t.Ago = text.Ago(t.At, now)
		t.Asked = list.OrEmpty(t.Asked)
		t.Plan = list.OrEmpty(t.Plan)
		t.Commands = list.OrEmpty(t.Commands)
		t.Files = list.OrEmpty(t.Files)
		return t
	})
}

// AbridgedTrails returns trails as a screen shows them, for a reader who gets no packet.
func AbridgedTrails(all []conversation.Trail, now time.Time) []conversation.Trail {
	p := &Packet{Trail: trails(all, now), Omitted: map[string]int{}}
	p.abridgeTrail()
	return p.Trail
}

// abridgeTrail leaves what fits a screen: most of the newest conversation, and the gist of
// two more.
func (p *Packet) abridgeTrail() {
	const shown = 3
	if extra := len(p.Trail) - shown; extra > 0 {
		p.Trail = p.Trail[:shown]
		p.Omitted["trail"] += extra
	}
	for i := range p.Trail {
		t := &p.Trail[i]
		size := longText
		commands := 3
		if i > 0 {
			size = longText / 2
			commands = 1
		}
		t.Asked = list.Map(t.Asked, func(prompt string) string { return text.Abridge(text.OneLine(prompt), size) })
		t.Said = text.Abridge(text.OneLine(t.Said), size)
		t.Commands = latestCommands(t.Commands, commands)
	}
}

// latestCommands returns the last few, and before them the last failure if they hold none.
func latestCommands(all []conversation.TrailCommand, count int) []conversation.TrailCommand {
	first := max(0, len(all)-count)
	for i, c := range slices.Backward(all) {
		if c.HasFailed() && i < first {
			return append([]conversation.TrailCommand{c}, all[first:]...)
		} else if c.HasFailed() {
			break
		}
	}
	return all[first:]
}

func trailTexts(t *conversation.Trail) []*string {
	texts := []*string{&t.Said}
	for i := range t.Asked {
		texts = append(texts, &t.Asked[i])
	}
	return texts
}
