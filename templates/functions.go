package templates

import (
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/rivo/uniseg"
	"mvdan.cc/sh/v3/syntax"
)

// fromSprig lists the Sprig functions that a template gets. None of them reads
// the network or makes random numbers or keys, and only the two for dates know the clock and TZ.
// Those that cut UTF-8 by bytes, or that grow without bound, are replaced below.
const fromSprig = `trim trimAll trimPrefix trimSuffix upper lower title untitle nospace snakecase kebabcase camelcase
	contains hasPrefix hasSuffix quote squote cat replace plural toString toStrings join splitList sortAlpha
	regexMatch regexFind regexFindAll regexReplaceAll regexSplit regexQuoteMeta
	default empty coalesce all any ternary toJson toPrettyJson toRawJson fail
	list first rest last initial append prepend concat reverse uniq without has compact slice
	dict get hasKey pluck dig keys pick omit
	add add1 sub mul div mod max min int atoi base dir ext clean toDate dateInZone`

// maxCount bounds repeat, seq, until and indentation.
const maxCount = 10_000

var functions = sync.OnceValue(func() template.FuncMap {
	funcs := template.FuncMap{
		"repeat":    repeat,
		"until":     until,
		"seq":       seq,
		"indent":    indent,
		"nindent":   nindent,
		"trunc":     trunc,
		"shorten":   shorten,
		"shellword": shellWord,
		"hang":      hang,
		"oneline":   oneline,
		"short":     func(id string) string { return trunc(7, id) },
		"md":        markdown,
		"code":      code,
		"utc":       func(at string) string { return strings.Replace(trunc(16, at), "T", " ", 1) + " UTC" },
	}
	all := sprig.TxtFuncMap()
	for name := range strings.FieldsSeq(fromSprig) {
		funcs[name] = all[name]
	}
	return funcs
})

func checkCount(count int) error {
	if count < 0 || count > maxCount {
		return fmt.Errorf("%d is not between 0 and %d", count, maxCount)
	}
	return nil
}

func repeat(count int, s string) (string, error) {
	if err := checkCount(count); err != nil {
		return "", err
	}
	if count*len(s) > maxOutput {
		return "", errTooLarge
	}
	return strings.Repeat(s, count), nil
}

func until(count int) ([]int, error) {
	if err := checkCount(count); err != nil {
		return nil, err
	}
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers, nil
}

// seq takes "last" or "first last", and gives the numbers with spaces between.
func seq(first int, more ...int) (string, error) {
	last := first
	first = 1
	if len(more) > 0 {
		first = last
		last = more[len(more)-1]
	}
	numbers, err := until(max(0, last-first+1))
	for i := range numbers {
		numbers[i] += first
	}
	return strings.Trim(fmt.Sprint(numbers), "[]"), err
}

// hang indents every line but the first, so that no line of a text can pass for
// a field or a heading.
func hang(columns int, s string) (string, error) {
	padding, err := repeat(columns, " ")
	if err == nil && strings.Count(s, "\n")*columns > maxOutput {
		err = errTooLarge
	}
	if err != nil || !strings.Contains(s, "\n") {
		return s, err
	}
	lines := strings.Split(s, "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = padding + lines[i]
		}
	}
	return strings.Join(lines, "\n"), nil
}

func nindent(columns int, s string) (string, error) { return hang(columns, "\n"+s) }

func indent(columns int, s string) (string, error) {
	indented, err := nindent(columns, s)
	return indented[1:], err
}

func oneline(s string) string { return strings.Join(strings.Fields(s), " ") }

// trunc keeps the first count characters, or the last if count is negative.
func trunc(count int, s string) string {
	skip := count
	if count < 0 {
		skip = uniseg.GraphemeClusterCount(s) + count
	}
	rest := s
	for state := -1; skip > 0 && rest != ""; skip-- {
		_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	if count < 0 {
		return rest
	}
	return s[:len(s)-len(rest)]
}

// shorten is trunc, with a mark where it cuts.
func shorten(count int, s string) string {
	if kept := trunc(count, s); kept != s {
		return kept + "…"
	}
	return s
}

// shellWord quotes a text for a shell.
func shellWord(s string) (string, error) { return syntax.Quote(s, syntax.LangBash) }
