package ops

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// parseCost reads an amount with a unit before or after it.
func parseCost(typed string) (*record.Cost, error) {
	normal := text.Normal(typed)
	isNumber := func(r rune) bool { return r >= '0' && r <= '9' || r == '.' || r == ',' }
	start := strings.IndexFunc(normal, isNumber)
	end := strings.LastIndexFunc(normal, isNumber) + 1
	bad := fault.Usage("bad-cost", "cannot read the cost %q", text.Shorten(typed, 40)).Hint("write a number and a unit, such as: --cost '0.42 USD' or --cost '1200 tokens'")
	if start < 0 || end-start > 24 {
		return nil, bad
	}
	before := strings.TrimSpace(normal[:start])
	after := strings.TrimSpace(normal[end:])
	whole, fraction, _ := strings.Cut(normal[start:end], ".")
	groups := strings.Split(whole, ",")
	digits := strings.Join(groups, "")
	// "1,5" may mean one and a half, so a comma may only part thousands.
	oddComma := slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 })
	if oddComma || digits+fraction == "" || strings.ContainsFunc(digits+fraction, func(r rune) bool { return !unicode.IsDigit(r) }) ||
		before != "" && after != "" || strings.HasSuffix(before, "-") {
		return nil, bad
	}
	unit := strings.ToLower(before + after)
	if slices.Contains([]string{"usd", "eur", "gbp", "jpy", "cny", "krw"}, unit) {
		unit = strings.ToUpper(unit)
	}
	return &record.Cost{Amount: strings.TrimSuffix(cmp.Or(digits, "0")+"."+fraction, "."), Unit: unit}, nil
}
