package task

import "slices"

// A Node is a task's place in the tree of stacks.
type Node struct {
	State *State
	Depth int
}

// Stacks orders tasks so that each follows its parent, and otherwise as given.
// Without withClosed, a closed task shows only if an open one is on top of it.
func Stacks(states []*State, withClosed bool) []Node {
	byName := make(map[string]*State)
	children := make(map[string][]*State)
	for _, s := range states {
		byName[s.Name] = s
		children[s.Parent] = append(children[s.Parent], s)
	}
	visited := make(map[string]bool)
	var walk func(s *State, depth int) []Node
	walk = func(s *State, depth int) []Node {
		if visited[s.Name] {
			return nil
		}
		visited[s.Name] = true
		var above []Node
		for _, child := range children[s.Name] {
			above = append(above, walk(child, depth+1)...)
		}
		if s.Closed != nil && !withClosed && len(above) == 0 {
			return nil
		}
		return slices.Insert(above, 0, Node{s, depth})
	}
	var nodes []Node
	for _, s := range states {
		// Two clones can make a cycle between them, so the climb is bounded.
		for steps := 0; s.Parent != "" && !visited[s.Name] && steps < len(states); steps++ {
			if byName[s.Parent] == nil { // a branch with no records
				byName[s.Parent] = Fold(s.Parent, nil)
			}
			s = byName[s.Parent]
		}
		nodes = append(nodes, walk(s, 0)...)
	}
	return nodes
}
