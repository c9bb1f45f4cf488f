package task

import (
	"math/big"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
)

// Costs adds up what the task's notes report, per unit.
func (s *State) Costs() []record.Cost {
	var units []string
	sums := make(map[string]*big.Rat)
	for _, r := range s.Records {
		if r.Cost == nil || s.dropped[r.ID] || strings.Trim(r.Cost.Amount, "0123456789.") != "" {
			continue
		}
		amount, ok := new(big.Rat).SetString(r.Cost.Amount)
		if !ok {
			continue
		}
		if !slices.Contains(units, r.Cost.Unit) {
			units = append(units, r.Cost.Unit)
			sums[r.Cost.Unit] = new(big.Rat)
		}
		sums[r.Cost.Unit].Add(sums[r.Cost.Unit], amount)
	}
	costs := make([]record.Cost, len(units))
	for i, unit := range units {
		digits, _ := sums[unit].FloatPrec()
		if digits == 1 { // money reads better as 1.50
			digits = 2
		}
		costs[i] = record.Cost{Amount: sums[unit].FloatString(digits), Unit: unit}
	}
	return costs
}
