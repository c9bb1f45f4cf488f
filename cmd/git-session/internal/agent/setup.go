package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/session"
)

// originalsFile keeps what each file held before set-up, in the worktree's git
// directory.
const originalsFile = "agent-files.json"

// An original is a file before set-up, and the digest of what set-up made of it.
type original struct {
	Existed bool   `json:"existed"`
	Content []byte `json:"content"`
	Became  string `json:"became"`
}

// A setup edits the agents' files in memory, and writes them only if every edit
// succeeds.
type setup struct {
	session    *session.Session
	files, own *local.Dir
	paths      []string // in the order first touched
	before     map[string]original
	after      map[string]string
}

// Install adds hooks, the MCP server, skills and instructions for the named
// agents. It commits nothing, and a second time changes nothing.
func Install(s *session.Session, names []string) ([]session.Line, error) {
	return withSetup(s, names, func(u *setup, c client) (session.Line, error) {
		changes, err := u.changesFor(c)
		var places []string
		for _, change := range changes {
			if err == nil {
				err = u.apply(change.path, change.add)
			}
			if !strings.HasPrefix(change.path, c.skillDir) {
				places = append(places, change.path)
			}
		}
		line := session.Line{Status: session.OK, Step: "agent", Fix: "in " + c.name + ": " + c.approval}
		line.Text = fmt.Sprintf("%s: %s, %s/", c.name, strings.Join(slices.Compact(places), ", "), c.skillDir)
		return line, err
	}, false)
}

// Remove undoes Install for the named agents, or for all if none is named. What
// another installed agent shares with them stays.
func Remove(s *session.Session, names []string) ([]session.Line, error) {
	all := len(names) == 0
	if all {
		names = append(Names(), "other")
	}
	lines, err := withSetup(s, names, func(u *setup, c client) (session.Line, error) {
		changes, err := u.changesFor(c)
		shared := u.sharedWithOthers(names)
		for _, change := range changes {
			if err == nil && !slices.Contains(shared, change.path) {
				err = u.apply(change.path, change.remove)
			}
		}
		return session.Line{Status: session.OK, Step: "agent", Text: c.name + ": removed"}, err
	}, true)
	if all && err == nil {
		lines = []session.Line{{Status: session.OK, Step: "agent", Text: "removed the set-up of every agent"}}
	}
	return lines, err
}

func withSetup(s *session.Session, names []string, each func(*setup, client) (session.Line, error), removing bool) (lines []session.Line, err error) {
	u := &setup{session: s, before: make(map[string]original), after: make(map[string]string)}
	if u.files, err = local.OpenWorkTree(s.Repository()); err != nil {
		return nil, err
	}
	defer u.files.Close()
	if u.own, err = local.Open(s.Repository(), s.Repository().GitDir); err != nil {
		return nil, err
	}
	defer u.own.Close()
	for _, name := range record.Distinct(names) {
		line, err := each(u, clientNamed(strings.ToLower(name)))
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, u.write(removing)
}

func (u *setup) changesFor(c client) ([]change, error) {
	var changes []change
	if c.hookFile != "" {
		changes = append(changes, c.hooksChange())
	}
	instructions, err := u.session.RenderFixed("instructions")
	changes = append(changes, c.mcpChange(),
		blockChange(u.instructionFile(c), "<!-- git-session:agents:begin -->", "<!-- git-session:agents:end -->", instructions))
	for _, skill := range []string{"start", "end", "council"} {
		body, renderErr := u.session.RenderFixed("skill-" + skill)
		changes, err = append(changes, skillChange(c.skillDir+"/session-"+skill+"/SKILL.md", body)), errors.Join(err, renderErr)
	}
	return changes, err
}

// instructionFile allows for Claude, which reads AGENTS.md only while there is no
// CLAUDE.md, and for one such file being a link to another.
func (u *setup) instructionFile(c client) string {
	file := c.instructions
	if c.name == "claude" && !u.files.Exists(file) && u.files.Exists(sharedInstructions) {
		file = sharedInstructions
	}
	if target, err := u.files.Resolve(file); err == nil && path.Ext(target) == ".md" {
		return target
	}
	return file
}

func (u *setup) sharedWithOthers(leaving []string) (paths []string) {
	for _, c := range clients {
		hooks, _ := u.files.ReadStart(c.hookFile, 1<<20)
		if !slices.Contains(leaving, c.name) && strings.Contains(string(hooks), c.hookCommandPrefix()) {
			changes, _ := u.changesFor(c)
			for _, change := range changes {
				paths = append(paths, change.path)
			}
		}
	}
	return paths
}

func (u *setup) apply(file string, edit func(string) (string, error)) error {
	refuse := func(err error) error {
		return fault.Usage("agent-file", "cannot edit %s, so nothing was changed: %w", file, err).Hint("mend or move that file, then repeat the command")
	}
	if _, read := u.before[file]; !read {
		data, err := u.files.Read(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return refuse(err)
		}
		u.paths, u.before[file], u.after[file] = append(u.paths, file), original{Existed: err == nil, Content: data}, string(data)
	}
	edited, err := edit(u.after[file])
	if err == nil && edited != u.after[file] {
		if err = u.files.CheckWritable(file); strings.ContainsRune(edited, 0) {
			err = errors.New("it is not UTF-8 text")
		}
	}
	if u.after[file] = edited; err != nil {
		return refuse(err)
	}
	return nil
}

// write stores the edits. On removal, a file that nobody has touched since set-up
// gets its original bytes back.
func (u *setup) write(removing bool) error {
	originals, _ := local.Load[map[string]original](u.own, originalsFile)
	if originals == nil {
		originals = make(map[string]original)
	}
	for _, file := range u.paths {
		before, content := u.before[file], u.after[file]
		if content == string(before.Content) {
			continue
		}
		first, untouched := originals[file], originals[file].Became == record.Digest(string(before.Content))
		exists := content != ""
		switch {
		case removing && untouched && !strings.Contains(string(first.Content), "git session hook"):
			content, exists = string(first.Content), first.Existed
			delete(originals, file)
		case removing:
			delete(originals, file)
		case untouched:
			originals[file] = original{first.Existed, first.Content, record.Digest(content)}
		case !strings.Contains(string(before.Content), "git-session:") && !strings.Contains(string(before.Content), strings.TrimSpace(skillMarker)):
			originals[file] = original{before.Existed, before.Content, record.Digest(content)}
		}
		if err := u.store(file, content, exists); err != nil {
			return err
		}
	}
	return local.Save(u.own, originalsFile, originals)
}

func (u *setup) store(file, content string, exists bool) error {
	if exists {
		return u.files.WriteDurably(file, []byte(content))
	}
	err := u.files.Remove(file)
	for dir := path.Dir(file); dir != "." && u.files.RemoveIfEmpty(dir); {
		dir = path.Dir(dir)
	}
	return err
}
