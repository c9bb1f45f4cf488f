package cli

import (
	"cmp"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes/git"
)

const (
	bold   = "\x1b[1m"
	red    = "\x1b[31m"
	green  = "\x1b[32m"
	yellow = "\x1b[33m"
	cyan   = "\x1b[36m"
	plain  = "\x1b[m"
)

// A style is how text is laid out for one stream.
type style struct {
	colour  bool
	columns int // 0 for no wrapping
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
	s.colour = setting == "always" || (enabled || setting == "auto") && onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return s
}

func (s style) apply(document string) string {
	if s == (style{}) {
		return document
	}
	var out []string
	for line := range strings.SplitSeq(document, "\n") {
		pieces := s.wrap(line)
		for i := 0; s.colour && i < len(pieces); i++ {
			if strings.HasPrefix(strings.TrimLeft(line, " "), "→ ") {
				pieces[i] = cyan + pieces[i] + plain
			} else if i == 0 {
				pieces[i] = paint(pieces[i])
			}
		}
		out = append(out, pieces...)
	}
	return strings.Join(out, "\n")
}

// wrap breaks a line, and indents the rest under its text.
func (s style) wrap(line string) []string {
	const narrowest = 40
	if s.columns < narrowest || text.Width(line) <= s.columns {
		return []string{line}
	}
	body := strings.TrimLeft(line, " ")
	for _, marker := range []string{"- ", "→ ", "| ", "[ ] ", "[x] ", "OK    ", "WARN  ", "SKIP  "} {
		if rest, ok := strings.CutPrefix(body, marker); ok {
			body = rest
			break
		}
	}
	lead := line[:len(line)-len(body)]
	hang := text.Width(lead)
	if strings.TrimSpace(lead) == "" {
		hang += 2
	}
	pieces := text.Wrap(body, max(narrowest/2, s.columns-hang))
	for i := range pieces {
		pieces[i], lead = lead+pieces[i], strings.Repeat(" ", hang)
	}
	return pieces
}

// paint colours what a line begins with. Records are always indented, so they
// cannot borrow these colours.
func paint(line string) string {
	for _, rule := range [][2]string{
		{"OK ", green}, {"WARN ", red}, {"SKIP ", yellow}, {"Needs attention", yellow},
		{"Verify: STALE", yellow}, {"Verify: FAIL", red}, {"Verify: passed", green}, {"Verify:", bold},
		{"Goal:", bold}, {"Next:", bold}, {"Checklist:", bold},
		{"git-session: error:", red}, {"git-session: warning:", yellow}, {"git-session: hint:", cyan},
	} {
		if rest, ok := strings.CutPrefix(line, rule[0]); ok {
			return rule[1] + rule[0] + plain + rest
		}
	}
	first, rest, _ := strings.Cut(line, " ")
	switch {
	case len(first) == 2 && first[1] == '.': // a part of the packet
		return bold + line + plain
	case len(first) == 7 && strings.Trim(first, "0123456789abcdef") == "":
		return yellow + first + plain + " " + rest
	case strings.HasPrefix(line, "+"):
		return green + line + plain
	case strings.HasPrefix(line, "--"):
		return red + line + plain
	}
	return line
}
