package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/text"
)

// The stated limits on input.
const (
	MaxText  = 64 << 10
	maxFile  = 4 << 20
	maxBatch = 64 << 20
	maxOps   = 500_000
)

// Text is what someone typed for a record. On the command line, "-" reads it from
// standard input.
type Text string

// Path is a file in the work tree, as named from the user's directory.
type Path string

// A List is a repeatable field. In JSON, one value may stand for a list of one.
type List[T ~string] []T

// UnmarshalJSON implements [json.Unmarshaler].
func (l *List[T]) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		*l = make(List[T], 1)
		return json.Unmarshal(data, &(*l)[0])
	}
	return json.Unmarshal(data, (*[]T)(l))
}

func (l List[T]) strings() []string {
	var list []string
	for _, value := range l {
		list = append(list, string(value))
	}
	return list
}

// accept checks and cleans every Text and Path of a request, so that no use case
// can forget to. A field whose JSON name is required must not be empty.
func (s *Session) accept(request any) error {
	value := reflect.ValueOf(request).Elem()
	for i := range value.NumField() {
		field, name := value.Field(i), value.Type().Field(i).Tag.Get("json")
		name, optional := strings.CutSuffix(name, ",omitempty")
		switch field.Kind() {
		case reflect.String:
			if err := s.acceptValue(field, name, optional); err != nil {
				return err
			}
		case reflect.Slice:
			if field.Len() == 0 && !optional {
				return emptyField(name)
			}
			for n := range field.Len() {
				if err := s.acceptValue(field.Index(n), name, false); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *Session) acceptValue(value reflect.Value, name string, optional bool) (err error) {
	accepted := value.String()
	switch {
	case accepted == "" && optional:
		return nil
	case value.Type() == reflect.TypeFor[Text]():
		accepted, err = s.acceptText(accepted, "the "+name)
	case value.Type() == reflect.TypeFor[Path]() && accepted != "":
		if accepted, err = s.fromTop(accepted); err == nil {
			err = s.refuseSecrets(accepted, "the "+name)
		}
	}
	if err == nil && strings.TrimSpace(accepted) == "" {
		err = emptyField(name)
	}
	value.SetString(accepted)
	return err
}

func emptyField(name string) error {
	return fault.Usage("empty", "the %s is empty", name).Hint("give it some words, in quotes")
}

// acceptText returns a text as it is stored. Place names it in errors.
func (s *Session) acceptText(typed, place string) (string, error) {
	if len(typed) > MaxText {
		return "", text.TooLarge(place, MaxText)
	}
	if !utf8.ValidString(typed) {
		return "", fault.Usage("encoding", "%s is not UTF-8", place).Hint("convert it, for example with: iconv -f SHIFT_JIS -t UTF-8")
	}
	cleaned := strings.TrimSpace(text.Clean(typed))
	return cleaned, s.refuseSecrets(cleaned, place)
}

func (s *Session) refuseSecrets(content, place string) error {
	if found := s.secrets().Find(content); len(found) > 0 {
		return fault.Usage("secret", "%s holds what looks like %s, on line %d; nothing was written", place, found[0].Kind, found[0].Line(content)).
			Hint("take it out, since notes get pushed; if it is no secret: git config --add session.allowSecret REGEXP")
	}
	return nil
}

// secrets reads the allowed patterns from the user's own config alone.
func (s *Session) secrets() secret.Scanner {
	if s.scanner == nil {
		s.scanner = new(secret.Scanner)
		for _, pattern := range s.repo.Settings.All("session.allowsecret") {
			compiled, err := regexp.Compile(pattern)
			if err != nil || pattern == "" {
				s.env.Warn(fmt.Sprintf("session.allowSecret %q is no regular expression, and allows nothing", pattern))
				continue
			}
			s.scanner.Allowed = append(s.scanner.Allowed, compiled)
		}
	}
	return *s.scanner
}

// fromTop turns a path from the user's directory into one from the top of the
// work tree, which is itself ".".
func (s *Session) fromTop(typed string) (string, error) {
	relative := path.Join(s.repo.Prefix, filepath.ToSlash(typed))
	if filepath.IsAbs(typed) {
		// Git gives the top with its links resolved.
		if dir, err := filepath.EvalSymlinks(filepath.Dir(typed)); err == nil {
			typed = filepath.Join(dir, filepath.Base(typed))
		}
		relative, _ = filepath.Rel(s.repo.WorkTree, typed)
		relative = filepath.ToSlash(relative)
	}
	if relative != "." && !local.IsWorkTreePath(relative) {
		return "", fault.Usage("bad-path", "%s is not in the work tree", typed).Hint("name a file under %s", s.repo.WorkTree)
	}
	return relative, nil
}

// fromUser returns the path by which to open a file that the user named.
func (s *Session) fromUser(typed string) string {
	if filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(s.userDir(), typed)
}

func (s *Session) userDir() string {
	return filepath.Join(s.repo.WorkTree, filepath.FromSlash(s.repo.Prefix))
}

// readInput reads and decodes a file that the user named, or "-".
func (s *Session) readInput(typed string, limit int) (string, error) {
	if typed == "-" {
		return text.Read(s.env.Stdin, "standard input", limit)
	}
	file, err := os.Open(s.fromUser(typed))
	if err != nil {
		return "", cannotOpen(typed, err)
	}
	defer file.Close()
	return text.Read(file, typed, limit)
}

func cannotOpen(typed string, err error) error {
	return fault.Usage("unreadable", "cannot open %s: %w", typed, errors.Unwrap(err)).Hint("check the path, which is taken from the current directory")
}

// toUser spells a path from the top as the user would type it where they are.
func (s *Session) toUser(fromTop string) string {
	if below, ok := strings.CutPrefix(fromTop, s.repo.Prefix); ok {
		return below
	}
	return strings.Repeat("../", strings.Count(s.repo.Prefix, "/")) + fromTop
}
