package history

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"git-session/cmd/git-session/internal/task"
	"git-session/gitnotes/git"
)

// A Graph is some commits with their parents and edits, read in one process.
type Graph struct {
	// Commits are the newest first, and never before one of their children.
	Commits []task.Commit
	places  map[string]int
}

// Graph reads the commits that some revisions select, such as a tip and ^base. Commits that
// this clone lacks are passed over. Options are those of git log.
func (h *Reader) Graph(ctx context.Context, revisions []string, limit int, options ...string) (*Graph, error) {
	return h.graph(ctx, revisions, limit, append(options, "--raw", "--no-abbrev"))
}

func (h *Reader) graph(ctx context.Context, revisions []string, limit int, options []string) (*Graph, error) {
	revisions = slices.DeleteFunc(slices.Clone(revisions), func(revision string) bool { return !git.IsObjectID(strings.TrimPrefix(revision, "^")) })
	g := &Graph{places: make(map[string]int)}
	if len(revisions) == 0 {
		return g, nil
	}
	args := logArgs(append(options, commitFormat, "--date-order", "--ignore-missing", "--max-count="+strconv.Itoa(limit), "--stdin", "--")...)
	out, err := h.offline(args...).WithConfig("log.showRoot=false").WithStdin(strings.NewReader(strings.Join(revisions, "\n") + "\n")).Text(ctx)
	g.Commits = h.parseCommits(out)
	for place, c := range g.Commits {
		g.places[c.ID] = place
	}
	if h.isPartial() { // it may lack the trees
		err = nil
	}
	return g, err
}

// GraphWithRenames is [Reader.Graph] with the renames among the edits.
func (h *Reader) GraphWithRenames(ctx context.Context, revisions []string, limit int, options ...string) (*Graph, error) {
	return h.Graph(ctx, revisions, limit, append(options, h.renameOption())...)
}

// Outline is [Reader.Graph] without the edits, and much quicker.
func (h *Reader) Outline(ctx context.Context, revisions []string, limit int, options ...string) (*Graph, error) {
	return h.graph(ctx, revisions, limit, options)
}

// Has reports whether a commit is in the graph.
func (g *Graph) Has(commit string) bool {
	_, has := g.places[commit]
	return has
}

// From returns the commits that can be reached from a tip without passing one that stops
// the walk, the newest first. Stops may be nil.
func (g *Graph) From(tip string, stops func(commit string) bool) []task.Commit {
	var reached []int
	seen := make(map[string]bool)
	for queue := []string{tip}; len(queue) > 0; queue = queue[1:] {
		place, has := g.places[queue[0]]
		if has && !seen[queue[0]] && (stops == nil || !stops(queue[0])) {
			seen[queue[0]] = true
			reached = append(reached, place)
			queue = append(queue, g.Commits[place].Parents...)
		}
	}
	slices.Sort(reached)
	commits := make([]task.Commit, len(reached))
	for i, place := range reached {
		commits[i] = g.Commits[place]
	}
	return commits
}

// Arrivals returns, for each commit in a branch and for the parents of those, the commit
// on its first-parent line that brought it in. One on that line brought itself.
func (g *Graph) Arrivals(tip string) map[string]string {
	var line []string
	for tip != "" {
		line = append(line, tip)
		place, has := g.places[tip]
		tip = ""
		if has && len(g.Commits[place].Parents) > 0 {
			tip = g.Commits[place].Parents[0]
		}
	}
	arrivals := make(map[string]string)
	for _, merge := range slices.Backward(line) {
		brought := g.From(merge, func(commit string) bool { return arrivals[commit] != "" })
		arrivals[merge] = merge
		for _, c := range brought {
			for _, id := range c.Parents {
				arrivals[id] = cmp.Or(arrivals[id], merge)
			}
		}
	}
	return arrivals
}

// After returns the commits of a tip that came after a branch left it. The branch is given by its own commits.
func (g *Graph) After(tip string, own []task.Commit) []task.Commit {
	before := make(map[string]bool)
	for _, c := range own {
		for _, parent := range c.Parents {
			for _, earlier := range g.From(parent, func(commit string) bool { return before[commit] }) {
				before[earlier.ID] = true
			}
		}
	}
	return g.From(tip, func(commit string) bool { return before[commit] })
}
