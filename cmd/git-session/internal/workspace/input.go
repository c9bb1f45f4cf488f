package workspace

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/shell"
	"git-session/cmd/git-session/internal/text"
)

// The stated limits on input.
const (
	MaxText  = 64 << 10
	MaxFile  = 4 << 20
	MaxBatch = 64 << 20
)

// Text is what someone typed for a record. On the command line, "-" reads it from
// standard input.
type Text string

// Path is a file in the work tree, as named from the user's directory.
type Path string

// A List is a repeatable field. In JSON, one value may stand for a list of one.
type List[T ~string] []T

type (
	// Texts is a repeatable Text.
	Texts = List[Text]
	// Files is a repeatable Path.
	Files = List[Path]
)

// UnmarshalJSON implements [json.Unmarshaler].
func (l *List[T]) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		*l = make(List[T], 1)
		return json.Unmarshal(data, &(*l)[0])
	}
	return json.Unmarshal(data, (*[]T)(l))
}

// Strings returns the values as plain strings.
func (l List[T]) Strings() []string {
	var list []string
	for _, value := range l {
		list = append(list, string(value))
	}
	return list
}

// Accept checks and cleans every Text and Path of a request, so that no use case
// can forget to. A field whose JSON name is required must not be empty.
func (w *Workspace) Accept(request any) error {
	value := reflect.ValueOf(request).Elem()
	for i := range value.NumField() {
		field := value.Field(i)
		name := value.Type().Field(i).Tag.Get("json")
		name, optional := strings.CutSuffix(name, ",omitempty")
		switch field.Kind() {
		case reflect.String:
			if err := w.acceptValue(field, name, optional); err != nil {
				return err
			}
		case reflect.Slice:
			if field.Len() == 0 && !optional {
				return emptyField(name)
			}
			for n := range field.Len() {
				if err := w.acceptValue(field.Index(n), name, false); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (w *Workspace) acceptValue(value reflect.Value, name string, optional bool) (err error) {
	accepted := value.String()
	switch {
	case accepted == "" && optional:
		return nil
	case value.Type() == reflect.TypeFor[Text]():
		accepted, err = w.acceptText(accepted, "the "+name)
	case value.Type() == reflect.TypeFor[Path]() && accepted != "":
		accepted, err = w.acceptPath(accepted)
		if err == nil {
			err = w.RefuseSecrets(accepted, "the "+name)
		}
	}
	if err == nil && strings.TrimSpace(accepted) == "" {
		err = emptyField(name)
	}
	value.SetString(accepted)
	return err
}

// acceptPath takes FILE:LINE, as editors and compilers give a place, for the file.
func (w *Workspace) acceptPath(typed string) (string, error) {
	path, err := w.Paths.FromTop(typed)
	file, lines, hasColon := strings.Cut(path, ":")
	if hasColon && strings.Trim(lines, "0123456789-:") == "" && !w.Files.Exists(path) && w.Files.Exists(file) {
		return file, err
	}
	return path, err
}

func emptyField(name string) error {
	return fault.Usage("empty", "the %s is empty", name).Hint("give it some words, in quotes")
}

// acceptText returns a text as it is stored. Place names it in errors.
func (w *Workspace) acceptText(typed, place string) (string, error) {
	if len(typed) > MaxText {
		return "", text.TooLarge(place, MaxText)
	}
	if !utf8.ValidString(typed) {
		return "", fault.Usage("encoding", "%s is not UTF-8", place).Hint("convert it, for example with: iconv -f SHIFT_JIS -t UTF-8")
	}
	cleaned := strings.TrimSpace(text.Clean(typed))
	return cleaned, w.RefuseSecrets(cleaned, place)
}

// RefuseSecrets fails if content holds a credential. Place names it in the error.
func (w *Workspace) RefuseSecrets(content, place string) error {
	if found := w.Secrets().Find(content); len(found) > 0 {
		return fault.Usage(fault.Secret, "%s holds what looks like %s, on line %d; nothing was written", place, found[0].Kind, found[0].Line(content)).
			Hint("take it out, since notes get pushed; if it is no secret: git config --add session.allowSecret REGEXP")
	}
	return nil
}

// Secrets returns the scanner for credentials. It reads the allowed patterns from the user's own config alone.
func (w *Workspace) Secrets() secret.Scanner {
	if w.scanner == nil {
		w.scanner = new(secret.Scanner)
		for _, pattern := range w.Repo.Settings.All("session.allowsecret") {
			compiled, err := regexp.Compile(pattern)
			if err != nil || pattern == "" {
				w.Env.Warn(fmt.Sprintf("session.allowSecret %q is no regular expression, and allows nothing", pattern))
				continue
			}
			w.scanner.Allowed = append(w.scanner.Allowed, compiled)
		}
	}
	return *w.scanner
}

// MaskCommand returns a command line as it may be recorded and shown.
func (w *Workspace) MaskCommand(line string) string { return shell.MaskSecrets(line, w.Secrets()) }

// ReadInput reads and decodes a file that the user named, or "-".
func (w *Workspace) ReadInput(typed string, limit int) (string, error) {
	if typed == "-" {
		return text.Read(w.Env.Stdin, "standard input", limit)
	}
	file, err := w.Paths.Open(typed)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return text.Read(file, typed, limit)
}
