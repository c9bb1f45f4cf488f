package git

import (
	"bytes"
	"context"
	"slices"
	"strings"
)

// A Setting is one configuration entry. Git lowers the case of the section and
// the name in Key, and keeps that of a subsection.
type Setting struct{ Key, Value string }

// Config lists settings in the order that git read them.
type Config []Setting

// Config returns every setting that git sees from the runner's directory.
func (r Runner) Config(ctx context.Context) (Config, error) {
	return listConfig(ctx, r.Command("config", "-z", "--list"))
}

// ParseConfig reads text in git's configuration syntax and follows no includes.
func (r Runner) ParseConfig(ctx context.Context, text []byte) (Config, error) {
	cmd := r.Command("config", "-z", "--list", "--no-includes", "--file", "-")
	return listConfig(ctx, cmd.WithStdin(bytes.NewReader(text)))
}

func listConfig(ctx context.Context, cmd *Command) (Config, error) {
	out, err := cmd.Text(ctx)
	if err != nil {
		return nil, err
	}
	var config Config
	for _, entry := range Fields(out) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		config = append(config, Setting{key, value})
	}
	return config, nil
}

// Lookup returns the last value of key, which is spelled as in [Setting].
func (c Config) Lookup(key string) (value string, ok bool) {
	for _, s := range slices.Backward(c) {
		if s.Key == key {
			return s.Value, true
		}
	}
	return "", false
}

// Get is Lookup for keys whose absence means the empty string.
func (c Config) Get(key string) string {
	value, _ := c.Lookup(key)
	return value
}

// All returns every value of a key that may be repeated.
func (c Config) All(key string) []string {
	var values []string
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

// Subsections returns each NAME that has a key "section.NAME.*", in order of
// first appearance.
func (c Config) Subsections(section string) []string {
	var names []string
	for _, s := range c {
		rest, ok := strings.CutPrefix(s.Key, section+".")
		if dot := strings.LastIndexByte(rest, '.'); ok && dot > 0 && !slices.Contains(names, rest[:dot]) {
			names = append(names, rest[:dot])
		}
	}
	return names
}

// ParseBool reads one of git's spellings of true and false.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0", "":
		return false, true
	}
	return false, false
}

// Fields splits the output of a command that was given -z.
func Fields(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
