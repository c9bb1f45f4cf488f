package config

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/gitnotes/git"
)

type reader struct {
	own, team git.Config
	problems  []*fault.Error
}

func (r *reader) readTeamFile(ctx context.Context, repo *git.Repository, workTree *store.Dir) {
	data, err := workTree.ReadStart(TeamFile, maxTeamFile+1)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	var content string
	if err == nil {
		content, err = text.Read(strings.NewReader(string(data)), "it", maxTeamFile)
	}
	if err == nil {
		r.team, err = repo.ParseConfig(ctx, []byte(content))
	}
	if failed, ok := errors.AsType[*git.Error](err); ok {
		err = errors.New(strings.TrimSuffix(failed.Reason(), " in standard input"))
	}
	if err != nil {
		r.problems = append(r.problems,
			fault.Usage("bad-setting", "cannot use %s: %w", TeamFile, err).Hint("git config --file %s --edit", TeamFile))
	}
}

// canonical spells a key as git lists it.
func canonical(key string) string {
	name := strings.LastIndexByte(key, '.')
	return key[:name] + strings.ToLower(key[name:])
}

func (r *reader) lookup(key string) (value, origin string, ok bool) {
	if value, ok := r.own.Lookup(canonical(key)); ok {
		return value, "", true
	}
	value, ok = r.team.Lookup(canonical(key))
	return value, TeamFile, ok
}

func (r *reader) command(key string) Command {
	value, origin, _ := r.lookup(key)
	return Command{strings.TrimSpace(value), origin}
}

func (r *reader) reject(key, wanted, example string) {
	value, origin, _ := r.lookup(key)
	file := ""
	if origin != "" {
		file = "--file " + origin + " "
	}
	r.problems = append(r.problems, fault.Usage("bad-setting", "%s in %s is %q, but must be %s", key, cmp.Or(origin, "git config"), value, wanted).
		Hint("git config %s%s %s", file, text.Quote(key), example))
}

func (r *reader) oneOf(key string, choices ...string) string {
	value, _, ok := r.lookup(key)
	value = strings.ToLower(value)
	if slices.Contains(choices, value) {
		return value
	}
	if ok {
		r.reject(key, "one of "+strings.Join(choices, ", "), choices[0])
	}
	return choices[0]
}

// isOn reads a setting that is true unless it says otherwise.
func (r *reader) isOn(key string) bool {
	value, _, ok := r.lookup(key)
	if parsed, valid := git.ParseBool(value); ok && valid {
		return parsed
	}
	if ok {
		r.reject(key, "true or false", "true")
	}
	return true
}

func (r *reader) number(key string, fallback, least int) int {
	value, _, ok := r.lookup(key)
	digits := value
	unit := 1
	if thousands, found := strings.CutSuffix(strings.ToLower(value), "k"); found {
		digits = thousands
		unit = 1024 // as git reads it
	}
	if n, err := strconv.ParseInt(digits, 10, 21); err == nil && int(n)*unit >= least {
		return int(n) * unit
	}
	if ok {
		r.reject(key, "a number from "+strconv.Itoa(least)+" to 1000000", strconv.Itoa(fallback))
	}
	return fallback
}

// duration takes "90s" or "10m", and a bare number as seconds.
func (r *reader) duration(key string, fallback time.Duration) time.Duration {
	value, _, ok := r.lookup(key)
	for _, spelling := range []string{value, value + "s"} {
		if d, err := time.ParseDuration(spelling); err == nil && d >= 0 {
			return d
		}
	}
	if ok {
		r.reject(key, "a time such as 90s or 10m", "10m")
	}
	return fallback
}

// generatedFile reads the path of a file that we write. One from the team's file
// must be a text document, or a clone could have us write into its scripts.
func (r *reader) generatedFile(key, fallback string) string {
	value, origin, _ := r.lookup(key)
	isDocument := slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(path.Ext(value)))
	switch {
	case value == "":
	case !store.IsWorkTreePath(value):
		r.reject(key, "a path inside the work tree and outside .git", "docs/notes.md")
	case origin != "" && !isDocument:
		r.reject(key, "a .md or .txt file", "docs/notes.md")
	default:
		return path.Clean(value)
	}
	return fallback
}

// folder reads the path of a folder. Its text is empty for the top.
func (r *reader) folder(key string) Command {
	dir := r.command(key)
	dir.Text = path.Clean(dir.Text)
	if dir.Text == "." {
		return Command{}
	}
	if !store.IsWorkTreePath(dir.Text) {
		r.reject(key, "a folder inside the work tree", "apps/shop")
		return Command{}
	}
	return dir
}

func (r *reader) names(section string) []string {
	return slices.Concat(r.team, r.own).Subsections(section)
}

func (r *reader) checks() []task.Check {
	var checks []task.Check
	names := r.names("session.check")
	if !slices.Contains(names, ShorthandCheck) {
		names = slices.Insert(names, 0, ShorthandCheck)
	}
	for _, name := range names {
		prefix := "session.check." + name
		command := r.command(prefix + ".command")
		if name == ShorthandCheck && command.Text == "" {
			command = r.command("session.verify")
		}
		if command.Text == "" || name == task.AdHoc { // an empty command turns a team's check off
			continue
		}
		dir := r.folder(prefix + ".dir")
		if dir.Text != "" {
			command = Command{task.InFolder(dir.Text, command.Text), cmp.Or(command.Origin, dir.Origin)}
		}
		paths := r.own.All(prefix + ".paths")
		if paths == nil {
			paths = r.team.All(prefix + ".paths")
		}
		checks = append(checks, task.Check{
			Name:     name,
			Command:  command.Text,
			Origin:   command.Origin,
			Dir:      dir.Text,
			Paths:    paths,
			Timeout:  r.duration(prefix+".timeout", 0),
			Optional: !r.isOn(prefix + ".required"),
		})
	}
	return checks
}

func (r *reader) services() []Service {
	var services []Service
	for _, name := range r.names("session.service") {
		prefix := "session.service." + name
		service := Service{name, r.command(prefix + ".check"), r.command(prefix + ".start"), r.duration(prefix+".timeout", 10*time.Second)}
		if service.Check.Text != "" {
			services = append(services, service)
		} else if service.Start.Text != "" {
			r.reject(prefix+".check", "a command that succeeds while the service is up", "COMMAND")
		}
	}
	return services
}
