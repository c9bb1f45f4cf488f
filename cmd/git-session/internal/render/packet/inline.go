package packet

import (
	"git-session/cmd/git-session/internal/text"
)

// Inline adds the files' contents to a packet that fits, in order, for as long
// as it still does, and returns the last rendering that fitted.
func Inline(p *Packet, budget int, form Form, read func(path string) string) (string, error) {
	const leastWorthShowing = 200
	out, err := form.Render(p)
	for i := 0; i < len(p.Files) && err == nil; i++ {
		file := &p.Files[i]
		content := read(p.Files[i].Path)
		// Each file may take an equal share of what is left.
		limit := (budget - len(out)) / (len(p.Files) - i)
		for ; content != "" && err == nil; limit = limit * 9 / 10 {
			if limit < min(len(content), leastWorthShowing) {
				file.Content = ""
				break
			}
			file.Content = text.Shorten(content, limit)
			var longer string
			longer, err = form.Render(p)
			if len(longer) <= budget {
				out = longer
				break
			}
		}
	}
	return out, err
}
