package importer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// markers matches what may begin a line, in either width.
	markers     = lazyPattern(`^\s*(?:[#＃]{1,6}|[-－*＊+＋]\s|[0-9０-９]+[.．)）]\s)?\s*(?:[\[［].?[\]］])?`)
	otherBullet = lazyPattern(`^(\s*)(?:[・•●◦▪‣]\s*|[0-9０-９]+[．）、]\s*)(\S)`)
	tightBox    = lazyPattern(`^(\s*[-*+＊])([\[［][ xXｘＸ][\]］])`)
	tightHeader = lazyPattern(`^(#{2,6})([^#\s])|^(#)([^\x00-\x7f])`)
	bannerLine  = lazyPattern(`^(?:={2,}\s*([^=]+?)\s*={2,}|【([^】]+)】|[■◆]\s*(.+)|\[([^\]]{7,}\d)\])\s*$`)
	sectionTag  = lazyPattern(`^\s*<(/?)([A-Za-z][\w-]*)>(?:(.*)</[A-Za-z][\w-]*>)?\s*$`)
	anyTag      = lazyPattern(`[<＜][^<>＜＞\s]+[>＞]`)
	toolMarker  = lazyPattern(`(?i)^\s*(?:[\w-]+(?::[\w-]+)+|(?:begin|start|end) \S+|\S+ (?:begin|start|end))\s*-->$`)
	nesting     = lazyPattern(`^(?:\s*(?:>|[-*+]\s|\d+[.)]\s))*\s*`)
)

// endOfSection is a heading that only closes a tag's section.
const endOfSection = "## /"

// prepare rewrites the forms that are not Markdown into Markdown, and takes off
// the front matter. It leaves code alone.
func prepare(content string) (source string, frontMatter []string, err error) {
	content = strings.NewReplacer("\u3000", " ", "\u00a0", " ", "\u200b", "", "＊＊", "**").Replace(content)
	lines := strings.Split(strings.TrimLeft(content, "\n"), "\n")
	skipped := len(content) - len(strings.TrimLeft(content, "\n"))
	if strings.TrimSpace(lines[0]) == "---" {
		for end := 1; end < len(lines) && !strings.HasPrefix(lines[end], "## "); end++ {
			if strings.TrimSpace(lines[end]) == "---" {
				frontMatter = lines[1:end]
				lines = lines[end+1:]
				skipped += end + 1
				break
			}
		}
	}
	var out strings.Builder
	var fence string
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		trimmed := strings.TrimSpace(line)
		depth := depthOf(line)
		switch {
		// Code gets a bound too, since what looks like a fence may not be one.
		case depth > MaxDepth && fence == "" || depth >= 4*MaxDepth:
			return "", nil, &DepthError{skipped + i + 1}
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
		case line == "" && i > 0 && strings.TrimSpace(lines[i-1]) == "":
			continue // every open list would have to look at it
		case strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"), strings.HasPrefix(trimmed, "~~~"):
			fence = trimmed[:3]
		case strings.Trim(trimmed, "-") == "" && len(trimmed) >= 3 && i > 1 && strings.TrimSpace(lines[i-2]) != "":
			line = "\n" + line // under several lines it is a rule, not a heading's underline
		case i > 0 && bullet().MatchString(strings.TrimSpace(lines[i-1])) && isLabelLine(line):
			line = "\n" + asMarkdown(line) // or Markdown takes it for more of that item
		default:
			line = asMarkdown(line)
		}
		out.WriteString(line + "\n")
	}
	return out.String(), frontMatter, nil
}

// isLabelLine recognises a line that is not indented, and begins with a label that can only be one.
func isLabelLine(line string) bool {
	label, rest := splitLabelled(line)
	if label == "" || line[0] == ' ' || line[0] == '\t' || bullet().MatchString(line) {
		return false
	}
	isShouted := label == strings.ToUpper(label) && label != strings.ToLower(label)
	return rest == "" && len(strings.Fields(label)) <= 3 || isShouted || strings.HasPrefix(line, "**") || classify(label, exact, false) != Unplaced
}

func depthOf(line string) int {
	if len(line) < MaxDepth {
		return 0
	}
	prefix := nesting().FindString(line[:min(len(line), 16*MaxDepth)])
	indent := len(prefix) - len(strings.TrimLeft(prefix, " \t"))
	return indent/4 + strings.Count(prefix, ">") + len(strings.Fields(strings.ReplaceAll(prefix, ">", "")))
}

func asMarkdown(line string) string {
	if strings.ContainsAny(line, "[［") {
		line = tightBox().ReplaceAllString(line, "$1 $2")
	}
	trimmed := strings.TrimSpace(line)
	if strings.Trim(trimmed, "｜－：＝|-: ") == "" {
		return width.Fold.String(line)
	}
	if comment, ok := strings.CutPrefix(trimmed, "<!--"); ok && toolMarker().MatchString(comment) {
		return "" // a marker for some tool
	}
	if strings.HasPrefix(trimmed, "<") || strings.HasPrefix(trimmed, "＜") {
		if tag := sectionTag().FindStringSubmatch(anyTag().ReplaceAllStringFunc(line, width.Fold.String)); tag != nil && (tag[1] == "" || tag[3] == "") {
			return tagAsMarkdown(tag[1] == "/", strings.ToLower(tag[2]), tag[3])
		}
	}
	if !strings.ContainsAny(line[:min(len(line), 2)], "#=[") && !strings.ContainsFunc(line, func(r rune) bool { return r > 0x7f }) {
		return line
	}
	if strings.HasPrefix(trimmed, "｜") {
		line = strings.ReplaceAll(line, "｜", "|")
	}
	line = otherBullet().ReplaceAllString(line, "$1- $2")
	line = markers().ReplaceAllStringFunc(line, width.Fold.String)
	line = tightHeader().ReplaceAllString(line, "$1$3 $2$4")
	return bannerLine().ReplaceAllString(line, "\n## $1$2$3$4\n")
}

// htmlTags only format text, and name no section.
var htmlTags = []string{"details", "div", "p", "br", "hr", "center", "b", "strong", "code", "pre"}

func tagAsMarkdown(closing bool, name, content string) string {
	switch {
	case name == "summary" && content != "":
		return "\n**" + content + "**\n"
	case slices.Contains(htmlTags, name):
		return content
	case closing:
		return "\n" + endOfSection + "\n"
	case content != "":
		return "\n## " + name + "\n\n" + content + "\n\n" + endOfSection + "\n"
	}
	return "\n## " + name + "\n"
}
