package cli

import (
	"cmp"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes/git"
)

// A colour is the escape sequence that turns it on.
type colour string

const (
	none   colour = ""
	bold   colour = "\x1b[1m"
	red    colour = "\x1b[31m"
	green  colour = "\x1b[32m"
	yellow colour = "\x1b[33m"
	cyan   colour = "\x1b[36m"
	plain         = "\x1b[m"
)

// A style is how text is laid out for one stream. Colours come from the results' values
// and from the shape of a line, never from its words, so any template gets them.
type style struct {
	coloured bool
	columns  int // 0 for no wrapping
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// styleFor follows git's rules: color.session, else color.ui, else only on a
// terminal. NO_COLOR turns off all but "always".
func styleFor(stream io.Writer, settings git.Config) style {
	var s style
	onTerminal := isTerminal(stream)
	if onTerminal {
		s.columns, _, _ = term.GetSize(int(stream.(*os.File).Fd()))
	}
	setting := strings.ToLower(cmp.Or(settings.Get("color.session"), settings.Get("color.ui"), "auto"))
	enabled, _ := git.ParseBool(setting)
	s.coloured = setting == "always" || (enabled || setting == "auto") && onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if s.coloured && onTerminal {
		s.coloured = enableColour(stream.(*os.File))
	}
	return s
}

func (s style) paint(ink colour, words string) string {
	if !s.coloured || ink == none || words == "" {
		return words
	}
	return string(ink) + words + plain
}

// marked colours the lead that a text begins with.
func (s style) marked(line, lead string, ink colour) string {
	if rest, ok := strings.CutPrefix(line, lead); ok {
		return s.paint(ink, lead) + rest
	}
	return line
}

// wrap breaks a line, and indents the rest under its text.
func (s style) wrap(lead, body string) string {
	const narrowest = 40
	if s.columns < narrowest || text.Width(lead+body) <= s.columns {
		return lead + body
	}
	hang := text.Width(lead)
	if strings.TrimSpace(lead) == "" {
		hang += 2
	}
	return lead + strings.Join(text.Wrap(body, max(narrowest/2, s.columns-hang)), "\n"+strings.Repeat(" ", hang))
}

// splitLead parts a line's indentation and list marker from its text.
func splitLead(line string) (lead, body string) {
	body = strings.TrimLeft(line, " ")
	for _, marker := range []string{"- ", arrow, "| ", "[ ] ", "[x] "} {
		if rest, ok := strings.CutPrefix(body, marker); ok {
			body = rest
			break
		}
	}
	return line[:len(line)-len(body)], body
}

// arrow begins a line that says what to type.
const arrow = "→ "

// eachLine wraps a document, and colours its hints. Accent gets the lines that are not
// indented; records always are, so they cannot borrow its colours.
func (s style) eachLine(document string, accent func(line, next string) (lead string, ink colour)) string {
	if s == (style{}) {
		return document
	}
	lines := strings.Split(document, "\n")
	out := make([]string, len(lines))
	for i, line := range lines {
		lead, body := splitLead(line)
		out[i] = s.wrap(lead, body)
		switch {
		case strings.HasSuffix(lead, arrow):
			out[i] = s.paint(cyan, out[i])
		case lead == "" && i+1 < len(lines):
			marked, ink := accent(line, lines[i+1])
			out[i] = s.marked(out[i], marked, ink)
		}
	}
	return strings.Join(out, "\n")
}

// document lays out a log, a diff or a page.
func (s style) document(document string) string {
	return s.eachLine(document, func(line, _ string) (string, colour) {
		first, _, _ := strings.Cut(line, " ")
		switch {
		case len(first) == record.ShortLength && strings.Trim(first, "0123456789abcdef") == "":
			return first, yellow
		case strings.HasPrefix(line, "+"):
			return line, green
		case strings.HasPrefix(line, "--"):
			return line, red
		}
		return "", none
	})
}

// packet lays out the text of p.
func (s style) packet(document string, p *packet.Packet) string {
	verdict := map[task.CheckState]colour{task.Pass: green, task.Fail: red, task.Outdated: yellow, task.None: bold}[p.Verify.State]
	return s.eachLine(document, func(line, next string) (string, colour) {
		for _, field := range []struct {
			value string
			ink   colour
		}{{p.Headline.Verify, verdict}, {p.Headline.Goal, bold}, {p.Headline.Next, bold}, {p.Headline.Checklist, bold}} {
			if label, _, ok := strings.Cut(line, " "+field.value); ok && field.value != "" && !strings.Contains(label, " ") {
				return label, field.ink
			}
		}
		if strings.HasPrefix(next, " ") { // a heading
			return line, bold
		}
		return "", none
	})
}

// report lays out the lines of a result.
func (s style) report(result *report.Report) string {
	inks := map[report.Status]colour{report.StatusOK: green, report.StatusWarn: red, report.StatusSkip: yellow}
	var out strings.Builder
	if result.Preview != "" {
		out.WriteString(s.document(text.Clean(result.Preview) + "\n\n"))
	}
	for _, l := range result.Lines {
		out.WriteString(s.marked(s.wrap(l.Lead(), text.Clean(l.Text)), string(l.Status)+" ", inks[l.Status]) + "\n")
		out.WriteString(s.document(text.Clean(l.FixLine())))
	}
	return out.String()
}
