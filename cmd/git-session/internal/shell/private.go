package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/text"
)

// A cut replaces a stretch of the source.
type cut struct {
	start, end int
	with       string
}

func cutOut(node syntax.Node, with string) cut {
	return cut{int(node.Pos().Offset()), int(node.End().Offset()), with}
}

// WithoutPrivateParts returns the command line less its environment assignments, its
// password arguments and its here-documents. Of one that cannot be read, only the program is left.
func (s Script) WithoutPrivateParts() string {
	if len(s.calls) == 0 {
		program, _, _ := strings.Cut(text.OneLine(s.source), " ")
		program, _, _ = strings.Cut(program, "=")
		return program + " …"
	}
	cuts := slices.Concat(s.printedCuts(), s.documentCuts())
	for _, c := range s.calls {
		cuts = append(cuts, c.assignmentCuts()...)
		for i, word := range c.words {
			name, _, isAssignment := strings.Cut(word, "=")
			if i == c.inner() {
				cuts = append(cuts, cutOut(c.Args[i], text.Quote(parse(word, s.depth+1).WithoutPrivateParts())))
			} else if isAssignment && isVariable(name) {
				cuts = append(cuts, cutOut(c.Args[i], name+"="+secret.Masked))
			} else if label, isPrivate := c.privatePart(i); isPrivate {
				cuts = append(cuts, cutOut(c.Args[i], label+secret.Masked))
			}
		}
	}
	return s.without(cuts)
}

// MaskSecrets returns a command line with only the values of its secrets masked. One that has
// none stays as it is, so that another clone can compare and run it.
func MaskSecrets(line string, scanner secret.Scanner) string {
	return scanner.Mask(Parse(line).withoutSecrets(scanner))
}

func (s Script) withoutSecrets(scanner secret.Scanner) string {
	cuts := s.printedCuts()
	if slices.ContainsFunc(s.calls, call.readsPassword) {
		cuts = append(cuts, s.documentCuts()...)
	}
	for _, c := range s.calls {
		for _, a := range c.Assigns {
			if a.Name != nil && a.Value != nil && namesSecret(a.Name.Value) && mayBeSecret(literal(a.Value.Parts)) {
				cuts = append(cuts, cutOut(a, a.Name.Value+"="+secret.Masked))
			}
		}
		for i, word := range c.words {
			if i == c.inner() {
				if masked := parse(word, s.depth+1).withoutSecrets(scanner); masked != word {
					cuts = append(cuts, cutOut(c.Args[i], text.Quote(masked)))
				}
			} else if label, isPrivate := c.privatePart(i); isPrivate && mayBeSecret(word[len(label):]) {
				cuts = append(cuts, cutOut(c.Args[i], label+secret.Masked))
			}
		}
	}
	return s.without(slices.DeleteFunc(cuts, func(c cut) bool {
		return scanner.Allows(s.source[c.start:min(c.end, len(s.source))])
	}))
}

// mayBeSecret is false for a switch, and for a value that the shell takes from elsewhere.
func mayBeSecret(value string) bool {
	isSwitch := len(value) < 4 || value == "true" || value == "false" || value == "none"
	return !isSwitch && !strings.HasSuffix(value, expansion)
}

func (s Script) documentCuts() (cuts []cut) {
	for _, r := range s.redirects {
		if r.Hdoc != nil {
			cuts = append(cuts, cutOut(r.Hdoc, "…"))
		} else if r.Op == syntax.WordHdoc {
			cuts = append(cuts, cutOut(r.Word, "…"))
		}
	}
	return cuts
}

func (s Script) without(cuts []cut) string {
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var kept strings.Builder
	done := 0
	for _, c := range cuts {
		if c.start >= done {
			kept.WriteString(s.source[done:c.start] + c.with)
			done = min(c.end, len(s.source))
		}
	}
	return kept.String() + s.source[done:]
}

// readsPassword reports whether a call takes one on its standard input.
func (c call) readsPassword() bool {
	return slices.ContainsFunc(c.words, func(word string) bool {
		name, isStdin := strings.CutSuffix(word, "-stdin")
		return isStdin && namesSecret(name) || word == "--with-token" || word == "-S" && c.words[0] == "sudo" || word == "chpasswd"
	})
}

// printedCuts take out the arguments of every echo and printf, if something reads a password.
func (s Script) printedCuts() (cuts []cut) {
	if !slices.ContainsFunc(s.calls, call.readsPassword) {
		return nil
	}
	for _, c := range s.calls {
		if name, arguments := c.program(); (name == "echo" || name == "printf") && len(arguments) > 0 {
			first := c.Args[len(c.Args)-len(arguments)]
			cuts = append(cuts, cut{int(first.Pos().Offset()), int(c.End().Offset()), secret.Masked})
		}
	}
	return cuts
}

func (c call) assignmentCuts() (cuts []cut) {
	if len(c.Assigns) > 0 && len(c.Args) > 0 {
		return []cut{{int(c.Pos().Offset()), int(c.Args[0].Pos().Offset()), ""}}
	}
	for _, assignment := range c.Assigns {
		if assignment.Name != nil && !assignment.Naked {
			cuts = append(cuts, cutOut(assignment, assignment.Name.Value+"="+secret.Masked))
		}
	}
	return cuts
}

// privatePart reports whether a word holds a password, and what of it comes before that.
func (c call) privatePart(i int) (label string, isPrivate bool) {
	word := c.words[i]
	flag := c.passwordFlag()
	if i > 0 && !strings.HasPrefix(word, "-") {
		before := c.words[i-1]
		isAfterFlag := before == flag && flag != "" || strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && namesSecret(before)
		if isAfterFlag || before == "--user" && strings.Contains(word, ":") {
			return "", true
		}
	}
	if flag != "" && strings.HasPrefix(word, flag) && word != flag {
		return flag, true
	}
	name, value, isAssignment := strings.Cut(word, "=")
	if isAssignment && (namesSecret(name) || name == "--user" || name == "--env") {
		return name + "=", true
	}
	if header, _, isHeader := strings.Cut(word, ":"); isHeader && namesSecret(header) {
		return header + ":", true
	}
	// A connection string, a form or a JSON body may hold one anywhere.
	for setting := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == ' ' || r == ';' }) {
		if name, _, isSet := strings.Cut(setting, "="); isSet && namesSecret(name) {
			return "", true
		}
	}
	fields := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(`&=:,{"\`, r) })
	return "", (value != "" || strings.HasPrefix(word, "{")) && slices.ContainsFunc(fields, namesSecret)
}

// passwordFlag returns the short flag by which the call's program takes a password, if any.
func (c call) passwordFlag() string {
	switch name, arguments := c.program(); {
	case strings.HasPrefix(name, "mysql"), strings.HasPrefix(name, "mariadb"), strings.HasPrefix(name, "mongo"), name == "sshpass", slices.Contains(arguments, "login"):
		return "-p"
	case name == "curl":
		return "-u"
	case name == "redis-cli":
		return "-a"
	case name == "sqlcmd", name == "zip", name == "unzip":
		return "-P"
	}
	return ""
}

func isVariable(name string) bool {
	return name != "" && name[0] > '9' && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func namesSecret(name string) bool {
	name = strings.ToLower(name)
	endings := []string{"password", "passwd", "passphrase", "pass", "pwd", "secret", "token", "key", "auth", "authorization", "cookie", "credentials"}
	return !strings.ContainsAny(name, " /") && !strings.HasPrefix(name, "--no-") && slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
