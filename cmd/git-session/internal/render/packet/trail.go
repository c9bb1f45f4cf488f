package packet

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

const (
	// messageBudget is the most that the user's messages take of a screen.
	messageBudget = 5000
	// leastRoom is what is worth giving to a conversation that is shown in full.
	leastRoom = 600
	maxOthers = 3
)

// Conversations is what a screen tells of the task's conversations.
type Conversations struct {
	// Full has one, after its predecessor if there is room for that.
	Full []Excerpt `json:"full"`
	// Others get a line each.
	Others []Excerpt `json:"others"`

	chosen conversation.Selection
	now    time.Time
	// isForPerson leaves out the middle of a conversation.
	isForPerson bool
	// room is what the messages may take, and hasPredecessor says that they still include that one's.
	room           int
	hasPredecessor bool
}

// An Excerpt is the part of a conversation that a screen has room for.
type Excerpt struct {
	ID    string `json:"id"`
	Agent string `json:"agent"`
	// State says how it stands, and since when.
	State string `json:"state"`
	// Command prints it whole.
	Command string `json:"command"`
	// Topic is the start of the user's first message.
	Topic    string              `json:"topic"`
	Messages []conversation.Line `json:"messages"`
	// IsCarried says that it came through a remote, so that its words may be anyone's.
	IsCarried   bool                      `json:"carried"`
	HasGaps     bool                      `json:"gaps"`
	Summary     string                    `json:"summary"`
	Plan        []conversation.PlanStep   `json:"plan"`
	Files       []string                  `json:"files"`
	Commands    []conversation.RanCommand `json:"commands"`
	Said        string                    `json:"said"`
	SaidEarlier bool                      `json:"said_earlier"`
}

// Tell returns what a screen with room to spare says of some conversations.
func Tell(chosen conversation.Selection, now time.Time, isForPerson bool) *Conversations {
	c := &Conversations{chosen: chosen, now: now, isForPerson: isForPerson, room: messageBudget}
	c.hasPredecessor = chosen.Predecessor != nil && !isForPerson
	c.fit()
	return c
}

func (c *Conversations) fit() {
	c.Full = nil
	others := c.chosen.Others
	room := c.room
	for _, candidate := range []*conversation.Candidate{c.chosen.Main, c.chosen.Predecessor} {
		switch isMain := candidate == c.chosen.Main; {
		case candidate == nil:
		case room < leastRoom, !isMain && !c.hasPredecessor:
			others = slices.Concat([]*conversation.Candidate{candidate}, others)
		default:
			excerpt := c.excerpt(candidate, room, isMain)
			room -= excerpt.size()
			c.Full = slices.Insert(c.Full, 0, excerpt)
		}
	}
	c.hasPredecessor = len(c.Full) == 2
	others = list.Where(c.chosen.All, func(candidate *conversation.Candidate) bool { return slices.Contains(others, candidate) })
	c.Others = list.Map(list.First(others, maxOthers), c.line)
}

func (c *Conversations) line(of *conversation.Candidate) Excerpt {
	e := Excerpt{ID: of.ShortID(), Agent: of.Agent, State: of.Describe(c.now), Command: fix.Session("trail", of.ShortID()).String()}
	if len(of.Messages) > 0 {
		e.Topic = text.Shorten(text.OneLine(of.Messages[0].Text), 80)
	}
	return e
}

// excerpt gives the room to the user's words first, and what is left to the agent's.
func (c *Conversations) excerpt(of *conversation.Candidate, room int, isMain bool) Excerpt {
	e := c.line(of)
	e.IsCarried = of.IsCarried
	if c.isForPerson {
		e.Messages = conversation.Ends(of.Messages)
	}
	if !c.isForPerson || conversation.Size(e.Messages) > room {
		e.Messages = conversation.Fit(of.Messages, room)
	}
	e.HasGaps = slices.ContainsFunc(e.Messages, func(l conversation.Line) bool { return l.IsClipped || l.Missing > 0 })
	fitted := func(words string, limit int) string {
		const leastText = 120
		words = text.OneLine(words)
		if limit = min(limit, room-e.size()); limit < min(leastText, len(words)) {
			return ""
		}
		return text.Abridge(words, limit)
	}
	e.Said = fitted(of.Said, longText)
	e.SaidEarlier = of.SaidEarlier
	if !c.isForPerson {
		e.Summary = fitted(of.Summary, 2*longText)
		conversation.Explain(e.Messages, of.Messages, room-e.size())
	}
	if last := len(e.Messages) - 1; last >= 0 && e.SaidEarlier && e.Said != "" {
		e.Messages[last].After = "" // Said has it
	}
	e.Files = of.Files
	if isMain && !of.IsCovered { // else the handoff says how the work stands
		e.Plan = openSteps(of.Plan)
		e.Commands = latestCommands(of.Commands, 3)
	}
	return e
}

func (e Excerpt) size() int { return conversation.Size(e.Messages) + len(e.Said) + len(e.Summary) }

func (c *Conversations) size() (size int) {
	if c == nil {
		return 0
	}
	for _, e := range c.Full {
		size += e.size()
	}
	return size
}

// dropPredecessor gives it a line instead, and returns the bytes that this frees.
func (c *Conversations) dropPredecessor(excess int) int {
	if c == nil || !c.hasPredecessor {
		return 0
	}
	before := c.size()
	main := c.Full[1].size()
	c.room = max(main, before-excess)
	c.hasPredecessor = c.room-main >= leastRoom
	if !c.hasPredecessor {
		c.room = messageBudget
	}
	c.fit()
	return max(1, before-c.size())
}

// shrink takes about excess bytes from the messages, and returns how many it took.
func (c *Conversations) shrink(excess int) int {
	if c == nil || len(c.Full) == 0 {
		return 0
	}
	before := c.size()
	room := min(c.room, before) - excess
	if room < leastRoom && min(c.room, before) > leastRoom {
		room = leastRoom
	}
	c.room = room
	c.fit()
	return max(1, before-c.size())
}

// openSteps keeps a plan short, by leaving out its first steps if they are completed.
func openSteps(plan []conversation.PlanStep) []conversation.PlanStep {
	const shown = 8
	for len(plan) > shown && plan[0].State == "completed" {
		plan = plan[1:]
	}
	return list.Map(list.First(plan, shown), func(step conversation.PlanStep) conversation.PlanStep {
		step.Text = text.Shorten(step.Text, 120)
		return step
	})
}

// latestCommands returns the last few, and before them the last failure if they hold none.
func latestCommands(all []conversation.RanCommand, count int) []conversation.RanCommand {
	first := max(0, len(all)-count)
	for i, c := range slices.Backward(all) {
		if c.HasFailed() && i < first {
			return append([]conversation.RanCommand{c}, all[first:]...)
		} else if c.HasFailed() {
			break
		}
	}
	return all[first:]
}

// addTrails lists the conversations for scripts and templates.
func (p *Packet) addTrails(chosen conversation.Selection) {
	const maxListed = 10
	for _, c := range list.First(chosen.All, maxListed) {
		if c.IsCovered {
			p.TrailEarlier = append(p.TrailEarlier, c.Trail(p.view.Now))
		} else {
			p.Trail = append(p.Trail, c.Trail(p.view.Now))
		}
	}
}

func trailTexts(t *conversation.Trail) []*string {
	texts := []*string{&t.Said, &t.Summary}
	for i := range t.Asked {
		texts = append(texts, &t.Asked[i])
	}
	return texts
}
