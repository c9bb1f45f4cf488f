package text

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"git-session/cmd/git-session/internal/fault"
)

// Read reads at most limit bytes and decodes them. Name is for messages.
func Read(r io.Reader, name string, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return "", fault.Usage("unreadable", "cannot read %s: %w", name, err).Hint("name a file that you can read, or - for standard input")
	}
	if len(data) > limit {
		return "", TooLarge(name, limit)
	}
	return Decode(data, name)
}

// TooLarge is the error for input over a stated limit.
func TooLarge(name string, limit int) error {
	size := limit >> 10
	unit := "KiB"
	if limit >= 1<<20 {
		size = limit >> 20
		unit = "MiB"
	}
	return fault.Usage("too-large", "%s is over the limit of %d %s", name, size, unit).
		Hint("split it, or keep it in a file and record the file's path")
}

// Decode turns UTF-8 or UTF-16, with or without a byte order mark, into a string
// with LF line ends. It does not guess among legacy encodings.
func Decode(data []byte, name string) (string, error) {
	if order, ok := utf16Order(data); ok {
		decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
		if err == nil && len(data)%2 == 0 {
			data = decoded
		}
	}
	if line := firstBadLine(data); line > 0 {
		return "", fault.Usage("encoding", "cannot tell the encoding of %s: line %d is neither UTF-8 nor UTF-16", name, line).
			Hint("save it as UTF-8, for example with: iconv -f SHIFT_JIS -t UTF-8")
	}
	s := strings.TrimLeft(string(data), "\ufeff")
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n"), nil
}

// utf16Order recognises UTF-16 by its mark, or by zero bytes that fall mostly on
// one side of each pair.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.BigEndian, true
	}
	var zeros [2]int
	sample := data[:min(len(data), 4096)]
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	even := zeros[0]
	odd := zeros[1]
	if max(even, odd) < max(2, len(sample)/64) || min(even, odd)*4 > max(even, odd) {
		return unicode.BigEndian, false
	}
	return unicode.Endianness(odd > even), true
}

func firstBadLine(data []byte) int {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return number
		}
	}
	return 0
}

// BareJSON blanks the code fence that models put around JSON, and comment lines
// above it. Line numbers stay, and other content is returned as it is.
func BareJSON(content string) string {
	rest := content
	blanks := ""
	fenced := false
	for rest != "" {
		line, after, _ := strings.Cut(rest, "\n")
		isFence := strings.HasPrefix(line, "```") && !fenced
		if !isFence && strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "//") || len(blanks) > 20 {
			break
		}
		rest = after
		blanks += "\n"
		fenced = fenced || isFence
	}
	rest, closed := strings.CutSuffix(strings.TrimRight(rest, " \t\n"), "```")
	if start := strings.TrimLeft(rest, " \t"); closed != fenced || start == "" || start[0] != '{' && start[0] != '[' {
		return content
	}
	return blanks + rest
}
