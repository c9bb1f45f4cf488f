package gitnotes

import (
	"cmp"
	"context"
	"slices"
)

// A Change is a note that differs between two trees. Old or New is empty where
// that tree has no note on Target.
type Change struct{ Target, Old, New ID }

// Diff returns what changes from t to next, ordered by target. A nil next is an
// empty tree. Only the parts that differ are read, and a difference in fanout
// alone is no change.
func (t *Tree) Diff(ctx context.Context, next *Tree) ([]Change, error) {
	top := nodePair{old: t.root}
	if next != nil {
		top.new = next.root
	}
	var sides []Change // each with only Old or only New
	for level := []nodePair{top}; len(level) > 0; {
		level = slices.DeleteFunc(level, nodePair.same)
		if err := t.store.load(ctx, nodesOf(level)); err != nil {
			return nil, err
		}
		var below []nodePair
		for _, pair := range level {
			sides = pair.appendSides(sides)
			below = pair.appendChildren(below)
		}
		level = below
	}
	return joinSides(sides), nil
}

// A nodePair is the node at one prefix in two trees. Either may be nil.
type nodePair struct{ old, new *node }

func (p nodePair) same() bool {
	return p.old != nil && p.new != nil && p.old.id != "" && p.old.id == p.new.id
}

func nodesOf(pairs []nodePair) []*node {
	nodes := make([]*node, 0, len(pairs))
	for _, p := range pairs {
		nodes = append(nodes, p.old, p.new)
	}
	return slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })
}

func (p nodePair) appendSides(sides []Change) []Change {
	if p.old != nil {
		for target, blob := range p.old.notes {
			sides = append(sides, Change{Target: target, Old: blob})
		}
	}
	if p.new != nil {
		for target, blob := range p.new.notes {
			sides = append(sides, Change{Target: target, New: blob})
		}
	}
	return sides
}

func (p nodePair) appendChildren(pairs []nodePair) []nodePair {
	var old, next map[string]*node
	if p.old != nil {
		old = p.old.children
	}
	if p.new != nil {
		next = p.new.children
	}
	for name, child := range old {
		pairs = append(pairs, nodePair{child, next[name]})
	}
	for name, child := range next {
		if old[name] == nil {
			pairs = append(pairs, nodePair{new: child})
		}
	}
	return pairs
}

// joinSides pairs the two sides of each target, which may have come from
// different depths, and drops those that agree.
func joinSides(sides []Change) []Change {
	slices.SortFunc(sides, func(a, b Change) int { return cmp.Compare(a.Target, b.Target) })
	changes := sides[:0]
	for _, side := range sides {
		if last := len(changes) - 1; last >= 0 && changes[last].Target == side.Target {
			changes[last].Old = cmp.Or(changes[last].Old, side.Old)
			changes[last].New = cmp.Or(changes[last].New, side.New)
			continue
		}
		changes = append(changes, side)
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Old == c.New })
}
