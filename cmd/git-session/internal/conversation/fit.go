package conversation

import (
	"slices"
	"sort"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

const (
	// leastShare is the size below which no message is clipped.
	leastShare = 200
	// lineOverhead is about what a line takes besides its text.
	lineOverhead = 11
	// gapOverhead is the same for the line that marks a gap.
	gapOverhead = 30
	// sparedAtEnd is how many of the last messages go only after all others, as does the first.
	sparedAtEnd = 3
)

// A Line is one of the user's messages as a screen shows it, or a gap between them.
type Line struct {
	Text string `json:"text"`
	// After is the end of what a very short message answers, if there was room.
	After      string `json:"after"`
	IsAnswered bool   `json:"answered"`
	IsClipped  bool   `json:"clipped"`
	// Times counts the message with its earlier exact repeats.
	Times int `json:"times"`
	// Missing is the number of messages in a gap, which has no text.
	Missing int `json:"missing"`
}

// Size returns about how many bytes the lines take on a screen.
func Size(lines []Line) (size int) {
	for _, l := range lines {
		switch {
		case l.Missing > 0:
			size += gapOverhead
		case l.After != "":
			size += len(l.Text) + len(l.After) + 2*lineOverhead
		default:
			size += len(l.Text) + lineOverhead
		}
	}
	return size
}

// Fit returns the user's messages in order, within about budget bytes. Each gets an equal share, so
// that short ones stay whole and long ones lose their middle. If that is not enough, the longest go.
// No message is judged by its words.
func Fit(messages []Message, budget int) []Line {
	all := distinct(messages)
	order := dropOrder(all)
	without := func(count int) []Line { return withGaps(all, order[:count]) }
	dropped := sort.Search(len(order), func(count int) bool { return Size(clipped(without(count), leastShare)) <= budget })
	kept := without(dropped)
	extra := sort.Search(max(0, budget-leastShare), func(extra int) bool { return Size(clipped(kept, leastShare+extra+1)) > budget })
	return clipped(kept, leastShare+extra)
}

// distinct makes a line of each message. A repeated one stands where it was last said, since
// the later counts for more.
func distinct(messages []Message) (lines []Line) {
	positions := make(map[string]int)
	for _, m := range slices.Backward(messages) {
		words := text.OneLine(m.Text)
		if i, isRepeat := positions[words]; isRepeat && m.Lost == 0 {
			lines[i].Times++
			continue
		}
		positions[words] = len(lines)
		lines = append(lines, Line{Text: words, IsAnswered: m.IsAnswered, Times: 1, Missing: m.Lost})
	}
	slices.Reverse(lines)
	return lines
}

// dropOrder returns the positions of the lines in the order in which they may go.
func dropOrder(lines []Line) []int {
	var middle, spared []int
	for i := range lines {
		if i == 0 || i >= len(lines)-sparedAtEnd {
			spared = append(spared, i)
		} else {
			middle = append(middle, i)
		}
	}
	slices.SortStableFunc(middle, func(a, b int) int { return len(lines[b].Text) - len(lines[a].Text) })
	return append(middle, spared...)
}

// withGaps replaces the lines at some positions, and joins the gaps that meet.
func withGaps(lines []Line, dropped []int) (kept []Line) {
	lines = slices.Clone(lines)
	for _, i := range dropped {
		lines[i] = Line{Missing: max(lines[i].Missing, lines[i].Times)}
	}
	for _, l := range lines {
		if last := len(kept) - 1; last >= 0 && l.Missing > 0 && kept[last].Missing > 0 {
			kept[last].Missing += l.Missing
		} else {
			kept = append(kept, l)
		}
	}
	return kept
}

func clipped(lines []Line, share int) []Line {
	return list.Map(lines, func(l Line) Line {
		l.IsClipped = len(l.Text) > share
		l.Text = text.Abridge(l.Text, share)
		return l
	})
}

// Ends returns the first message and the last few, with those between as a count.
func Ends(messages []Message) []Line {
	all := distinct(messages)
	order := dropOrder(all)
	return clipped(withGaps(all, order[:max(0, len(order)-sparedAtEnd-1)]), 2*leastShare)
}

// Explain puts before each very short message, such as "option 2", the end of what it answers, for
// as long as there is room. It begins with the latest.
func Explain(lines []Line, messages []Message, room int) {
	const veryShort, ending = 12, 160
	for i := len(lines) - 1; i >= 0; i-- {
		l := &lines[i]
		if l.Missing > 0 || len(l.Text) > veryShort {
			continue
		}
		var after string
		for _, m := range messages {
			if len(m.Text) <= 2*veryShort && text.OneLine(m.Text) == l.Text {
				after = m.After
			}
		}
		after = text.Ending(text.OneLine(after), ending)
		if room -= len(after) + lineOverhead; room < 0 {
			return
		}
		l.After = after
	}
}
