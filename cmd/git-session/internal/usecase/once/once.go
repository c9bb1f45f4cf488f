// Package once runs a step that must not be repeated.
package once

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// errorsVariable names the file that tells a retried command what was wrong.
const errorsVariable = "GIT_SESSION_ERRORS"

// Request runs a step that must not be repeated.
type Request struct {
	Name       workspace.Text `arg:"" json:"name" help:"The step's name."`
	Input      []string       `json:"input,omitempty" sep:"none" placeholder:"FILE" help:"A file whose contents are part of the step's identity."`
	Key        string         `json:"key,omitempty" placeholder:"TEXT" help:"A text that is part of the step's identity."`
	Schema     string         `json:"schema,omitempty" placeholder:"FILE" help:"A JSON Schema that the output must satisfy."`
	Retries    uint           `json:"retries,omitempty" placeholder:"N" help:"Run it again up to N times while the output is invalid, with the errors in the file named by GIT_SESSION_ERRORS."`
	Rerun      bool           `json:"rerun,omitempty" xor:"outcome" help:"Run it even if it ran before, or may have."`
	AssumeDone bool           `json:"assume_done,omitempty" xor:"outcome" help:"Record it as done, and run nothing."`
	Command    []string       `kong:"-" json:"command,omitempty"`
}

// Stepped is the result of once.
type Stepped struct {
	Records  []entry.Entry `json:"records"`
	Replayed bool          `json:"replayed"`
	// OutputFile holds the step's standard output, if this clone has it.
	OutputFile string       `json:"output_file"`
	Error      *fault.Error `json:"error,omitempty"`
}

// A stepper is one call of once. It holds the step's own lock, so parallel
// callers wait for it and then replay.
type stepper struct {
	w         *workspace.Workspace
	request   Request
	key       string
	validator *schema.Validator
	result    Stepped
}

// Run runs the command unless it has run with the same name and inputs.
func Run(ctx context.Context, w *workspace.Workspace, request Request) (*Stepped, error) {
	st, err := newStepper(w, request)
	if err != nil {
		return nil, err
	}
	if err := st.adoptUnfinished(ctx); err != nil {
		return nil, err
	}
	unlock, err := w.CloneDir.Lock(ctx, store.Steps+"/"+st.key+".lock")
	if err != nil {
		return nil, workspace.ExplainWrite(err)
	}
	defer unlock()
	step, err := w.Step(ctx, st.key) // the journal's first read, so it follows the lock
	if err != nil {
		return nil, err
	}
	var last *record.Record
	if step != nil {
		last = step.Current()
	}
	switch {
	case last != nil && last.Step.State == record.StepDone && !request.Rerun:
		err = st.replay(last)
	case request.AssumeDone:
		err = st.record(ctx, record.Step{State: record.StepDone, Assumed: true})
	case last != nil && last.Step.State == record.StepStarted && !request.Rerun:
		err = fault.Refused("unknown-outcome", "the step %q began %s on %s and has no result, so it may or may not have happened",
			request.Name, text.Ago(last.At, w.Env.Now()), last.Step.Machine).Hint("find out, then repeat this command with --rerun or --assume-done")
	default:
		err = st.run(ctx)
	}
	return &st.result, err
}

// adoptUnfinished lets --assume-done name a step of unknown outcome by its id, as the packet
// does, since its inputs may no longer be at hand.
func (st *stepper) adoptUnfinished(ctx context.Context) error {
	if !st.request.AssumeDone || len(st.request.Name) != record.ShortLength {
		return nil
	}
	state, err := st.w.State(ctx)
	if err != nil {
		return err
	}
	for _, step := range state.Steps {
		if strings.HasPrefix(step.Key, string(st.request.Name)) && step.Key == text.FileSafe(step.Key) {
			st.key = step.Key
			st.request.Name = workspace.Text(step.Current().Text)
		}
	}
	return nil
}

func newStepper(w *workspace.Workspace, request Request) (*stepper, error) {
	if err := w.Accept(&request); err != nil {
		return nil, err
	}
	if len(request.Command) == 0 && !request.AssumeDone {
		return nil, fault.Usage("usage", "once needs a command after --").Hint("git session once %s -- COMMAND", text.Quote(string(request.Name)))
	}
	if request.Retries > 0 && request.Schema == "" {
		return nil, fault.Usage("usage", "--retries needs --schema: only invalid output is retried").Hint("add --schema FILE")
	}
	st := &stepper{w: w, request: request, result: Stepped{Records: []entry.Entry{}}}
	parts := []string{text.Normal(string(request.Name)), text.Normal(request.Key)}
	for _, input := range request.Input {
		digest, err := digestInput(w, input)
		if err != nil {
			return nil, err
		}
		parts = append(parts, digest)
	}
	st.key = record.Digest(parts...)
	if request.Schema == "" {
		return st, nil
	}
	source, err := w.ReadInput(request.Schema, workspace.MaxFile)
	if err != nil {
		return nil, err
	}
	if st.validator, err = schema.Compile([]byte(source)); err != nil {
		return nil, fault.Usage("bad-schema", "%s is no JSON Schema that can be used: %w", request.Schema, err).Hint("use draft 2020-12 or draft-07, with no remote references")
	}
	return st, nil
}

// digestInput hashes a text file in its normal form, and any other as it is.
func digestInput(w *workspace.Workspace, name string) (string, error) {
	source := w.Env.Stdin
	if name != "-" {
		file, err := w.Paths.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source = file
	}
	start, err := io.ReadAll(io.LimitReader(source, workspace.MaxFile+1))
	if decoded, notText := text.Decode(start, name); err == nil && notText == nil && len(start) <= workspace.MaxFile {
		return record.Digest(text.Normal(decoded)), nil
	}
	if name == "-" && len(start) > workspace.MaxFile {
		return "", text.TooLarge("standard input", workspace.MaxFile)
	}
	digest, readErr := hashOf(io.MultiReader(bytes.NewReader(start), source))
	if err = errors.Join(err, readErr); err != nil {
		return "", fault.Usage("unreadable", "cannot read %s: %w", name, err).Hint("name a file")
	}
	return digest, nil
}

func hashOf(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func (st *stepper) outputFile() string { return store.Steps + "/" + st.key + ".out" }

func (st *stepper) hashOutput() (string, error) {
	file, err := st.w.CloneDir.Open(st.outputFile())
	if err != nil {
		return "", err
	}
	defer file.Close()
	return hashOf(file)
}

func (st *stepper) replay(done *record.Record) error {
	st.result.Replayed = true
	if len(st.request.Command) > 0 && st.commandLine() != st.w.MaskCommand(done.Step.Command) {
		st.w.Env.Warn(fmt.Sprintf("not run: the step %q was done before, by another command: %s", done.Text, done.Step.Command))
	}
	if digest, _ := st.hashOutput(); digest == "" || digest != done.Step.Output {
		st.w.Env.Warn(fmt.Sprintf("the step %q was done %s on %s, and this clone has no output of it", done.Text, text.Ago(done.At, st.w.Env.Now()), done.Step.Machine))
		return nil
	}
	st.result.OutputFile = st.w.CloneDir.Path(st.outputFile())
	problem, err := st.validate()
	if problem != "" {
		return fault.Refused("invalid-output", "the kept output of %q does not satisfy %s: %s", done.Text, st.request.Schema, problem).Hint("repeat this command with --rerun")
	}
	return err
}

func (st *stepper) commandLine() string {
	return text.Shorten(st.w.MaskCommand(text.CommandLine(st.request.Command)), 1000)
}

func (st *stepper) record(ctx context.Context, step record.Step) error {
	step.Command = st.commandLine()
	step.Machine = st.w.Env.Machine
	written, err := st.w.Write(ctx, func(tx *workspace.Tx) error {
		r := record.Record{Kind: record.KindOnce, Key: st.key, Text: string(st.request.Name), Body: record.Body{Step: &step}}
		earlier, err := st.w.Step(ctx, st.key)
		if earlier != nil {
			r.Supersedes = earlier.Changes.IDs()
		}
		return errors.Join(err, tx.Add(r))
	})
	if err == nil {
		st.result.Records = append(st.result.Records, written.Records...)
	}
	return err
}
