package session

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// errorsVariable names the file that tells a retried command what was wrong.
const errorsVariable = "GIT_SESSION_ERRORS"

// OnceRequest runs a step that must not be repeated.
type OnceRequest struct {
	Name       Text     `arg:"" json:"name" help:"The step's name."`
	Input      []string `json:"input,omitempty" sep:"none" placeholder:"FILE" help:"A file whose contents are part of the step's identity."`
	Key        string   `json:"key,omitempty" placeholder:"TEXT" help:"A text that is part of the step's identity."`
	Schema     string   `json:"schema,omitempty" placeholder:"FILE" help:"A JSON Schema that the output must satisfy."`
	Retries    uint     `json:"retries,omitempty" placeholder:"N" help:"Run it again up to N times while the output is invalid, with the errors in the file named by GIT_SESSION_ERRORS."`
	Rerun      bool     `json:"rerun,omitempty" xor:"outcome" help:"Run it even if it ran before, or may have."`
	AssumeDone bool     `json:"assume_done,omitempty" xor:"outcome" help:"Record it as done, and run nothing."`
	Command    []string `kong:"-" json:"command,omitempty"`
}

// Stepped is the result of once.
type Stepped struct {
	Records  []packet.Entry `json:"records"`
	Replayed bool           `json:"replayed"`
	// OutputFile holds the step's standard output, if this clone has it.
	OutputFile string       `json:"output_file"`
	Error      *fault.Error `json:"error,omitempty"`
}

// A stepper is one call of once. It holds the step's own lock, so parallel
// callers wait for it and then replay.
type stepper struct {
	*Session
	request   OnceRequest
	key       string
	validator *schema.Validator
	result    Stepped
}

// Once runs the command unless it has run with the same name and inputs.
func (s *Session) Once(ctx context.Context, request OnceRequest) (*Stepped, error) {
	st, err := s.newStepper(request)
	if err != nil {
		return nil, err
	}
	unlock, err := s.clone.Lock(ctx, "once/"+st.key+".lock")
	if err != nil {
		return nil, explainWrite(err)
	}
	defer unlock()
	step, err := s.step(ctx, st.key) // the journal's first read, so it follows the lock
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
			request.Name, text.Ago(last.At, s.env.Now()), last.Step.Machine).Hint("find out, then repeat this command with --rerun or --assume-done")
	default:
		err = st.run(ctx)
	}
	return &st.result, err
}

func (s *Session) newStepper(request OnceRequest) (*stepper, error) {
	if err := s.accept(&request); err != nil {
		return nil, err
	}
	if len(request.Command) == 0 && !request.AssumeDone {
		return nil, fault.Usage("usage", "once needs a command after --").Hint("git session once %s -- COMMAND", text.Quote(string(request.Name)))
	}
	if request.Retries > 0 && request.Schema == "" {
		return nil, fault.Usage("usage", "--retries needs --schema: only invalid output is retried").Hint("add --schema FILE")
	}
	st := &stepper{Session: s, request: request, result: Stepped{Records: []packet.Entry{}}}
	parts := []string{text.Normal(string(request.Name)), text.Normal(request.Key)}
	for _, input := range request.Input {
		digest, err := s.digestInput(input)
		if err != nil {
			return nil, err
		}
		parts = append(parts, digest)
	}
	st.key = record.Digest(parts...)
	if request.Schema == "" {
		return st, nil
	}
	source, err := s.readInput(request.Schema, maxFile)
	if err != nil {
		return nil, err
	}
	if st.validator, err = schema.Compile([]byte(source)); err != nil {
		return nil, fault.Usage("bad-schema", "%s is no JSON Schema: %w", request.Schema, err).Hint("use draft 2020-12 or draft-07, with no remote references")
	}
	return st, nil
}

// digestInput hashes a text file in its normal form, and any other as it is.
func (s *Session) digestInput(name string) (string, error) {
	source := s.env.Stdin
	if name != "-" {
		file, err := os.Open(s.fromUser(name))
		if err != nil {
			return "", cannotOpen(name, err)
		}
		defer file.Close()
		source = file
	}
	start, err := io.ReadAll(io.LimitReader(source, maxFile+1))
	if decoded, notText := text.Decode(start, name); err == nil && notText == nil && len(start) <= maxFile {
		return record.Digest(text.Normal(decoded)), nil
	}
	if name == "-" && len(start) > maxFile {
		return "", text.TooLarge("standard input", maxFile)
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

// step folds a step's records from all tasks. It is nil if there are none.
func (s *Session) step(ctx context.Context, key string) (*task.Step, error) {
	records, err := s.journal.Read(ctx, journal.Step(key))
	return task.Fold("", records).Step(key), err
}

func (st *stepper) outputFile() string { return "once/" + st.key + ".out" }

func (st *stepper) hashOutput() (string, error) {
	file, err := st.clone.Open(st.outputFile())
	if err != nil {
		return "", err
	}
	defer file.Close()
	return hashOf(file)
}

func (st *stepper) replay(done *record.Record) error {
	if st.result.Replayed = true; len(st.request.Command) > 0 && st.commandLine() != done.Step.Command {
		st.env.Warn(fmt.Sprintf("not run: the step %q was done before, by another command: %s", done.Text, done.Step.Command))
	}
	if digest, _ := st.hashOutput(); digest == "" || digest != done.Step.Output {
		st.env.Warn(fmt.Sprintf("the step %q was done %s on %s, and this clone has no output of it", done.Text, text.Ago(done.At, st.env.Now()), done.Step.Machine))
		return nil
	}
	st.result.OutputFile = st.clone.Path(st.outputFile())
	problem, err := st.validate()
	if problem != "" {
		return fault.Refused("invalid-output", "the kept output of %q does not satisfy %s: %s", done.Text, st.request.Schema, problem).Hint("repeat this command with --rerun")
	}
	return err
}

func (st *stepper) commandLine() string {
	return text.Shorten(st.secrets().Mask(text.CommandLine(st.request.Command)), 1000)
}

func (st *stepper) record(ctx context.Context, step record.Step) error {
	step.Command, step.Machine = st.commandLine(), st.env.Machine
	written, err := st.write(ctx, func(d *draft) error {
		r := record.Record{Kind: record.KindOnce, Key: st.key, Text: string(st.request.Name), Body: record.Body{Step: &step}}
		earlier, err := st.step(ctx, st.key)
		if earlier != nil {
			r.Supersedes = earlier.Changes.IDs()
		}
		return errors.Join(err, d.add(r))
	})
	if err == nil {
		st.result.Records = append(st.result.Records, written.Records...)
	}
	return err
}

// run records the intent, runs the command, and records the outcome. An
// interruption in between leaves the outcome unknown.
func (st *stepper) run(ctx context.Context) error {
	if err := st.record(ctx, record.Step{State: record.StepStarted}); err != nil {
		return err
	}
	var problem string
	for try := uint(0); ; try++ {
		outcome, err := st.attempt(ctx, problem)
		if errors.Is(err, runner.ErrNotStarted) {
			failure := fault.Environment("not-started", "the command %w", err).Hint("mend the command, then repeat this one")
			return errors.Join(st.record(ctx, record.Step{State: record.StepFailed}), failure)
		} else if err != nil {
			return err
		}
		if outcome.ExitCode != 0 {
			st.result.OutputFile = st.clone.Path(st.outputFile())
			st.result.Error = fault.Refused("step-failed", "the step %q failed with exit %d", st.request.Name, outcome.ExitCode).Hint("repeat this command to run it again")
			return st.record(ctx, record.Step{State: record.StepFailed, ExitCode: outcome.ExitCode})
		}
		if problem, err = st.validate(); err != nil {
			return err
		} else if problem == "" {
			break
		} else if try == st.request.Retries {
			st.result.Error = fault.Refused("invalid-output", "the output of %q does not satisfy %s: %s", st.request.Name, st.request.Schema, problem).
				Hint("it is in %s; repeat this command to run it again", st.clone.Path(st.outputFile()))
			return st.record(ctx, record.Step{State: record.StepFailed})
		}
	}
	digest, err := st.hashOutput()
	if err != nil {
		return err
	}
	st.result.OutputFile = st.clone.Path(st.outputFile())
	return st.record(ctx, record.Step{State: record.StepDone, Output: digest})
}

func (st *stepper) attempt(ctx context.Context, problem string) (runner.Outcome, error) {
	output, err := st.clone.Create(st.outputFile(), os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return runner.Outcome{}, err
	}
	defer output.Close()
	args, _ := runner.Typed(st.request.Command)
	command := runner.Command{Args: args, Dir: st.userDir(), Stdin: st.env.Stdin, Stdout: output, Stderr: st.env.Progress, Foreground: true}
	if problem != "" {
		name := "once/" + st.key + ".errors"
		if err := st.clone.Write(name, []byte(problem+"\n")); err != nil {
			return runner.Outcome{}, err
		}
		command.Env = []string{errorsVariable + "=" + st.clone.Path(name)}
	}
	outcome, err := command.Run(ctx)
	if err == nil {
		err = output.Sync()
		st.clone.SyncParent(st.outputFile())
	}
	return outcome, err
}

// validate says what is wrong with the kept output, or returns "".
func (st *stepper) validate() (problem string, err error) {
	if st.validator == nil {
		return "", nil
	}
	file, err := st.clone.Open(st.outputFile())
	if err != nil {
		return "", err
	}
	defer file.Close()
	output, err := text.Read(file, "the output", maxBatch)
	if err == nil {
		err = st.validator.Check([]byte(output))
	}
	if err != nil {
		return strings.TrimSpace(err.Error()), nil
	}
	return "", nil
}
