package once

import (
	"context"
	"errors"
	"os"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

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
			failure := fault.Environment(fault.NotStarted, "the command %w", err).Hint("fix the command, then repeat this one")
			return errors.Join(st.record(ctx, record.Step{State: record.StepFailed}), failure)
		} else if err != nil {
			return err
		}
		if outcome.ExitCode != 0 {
			st.result.OutputFile = st.w.CloneDir.Path(st.outputFile())
			st.result.Error = fault.Refused("step-failed", "the step %q failed with exit %d", st.request.Name, outcome.ExitCode).Hint("repeat this command to run it again")
			return st.record(ctx, record.Step{State: record.StepFailed, ExitCode: outcome.ExitCode})
		}
		if problem, err = st.validate(); err != nil {
			return err
		} else if problem == "" {
			break
		} else if try == st.request.Retries {
			st.result.Error = fault.Refused("invalid-output", "the output of %q does not satisfy %s: %s", st.request.Name, st.request.Schema, problem).
				Hint("it is in %s; repeat this command to run it again", st.w.CloneDir.Path(st.outputFile()))
			return st.record(ctx, record.Step{State: record.StepFailed})
		}
	}
	digest, err := st.hashOutput()
	if err != nil {
		return err
	}
	st.result.OutputFile = st.w.CloneDir.Path(st.outputFile())
	return st.record(ctx, record.Step{State: record.StepDone, Output: digest})
}

func (st *stepper) attempt(ctx context.Context, problem string) (runner.Outcome, error) {
	output, err := st.w.CloneDir.Create(st.outputFile(), os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return runner.Outcome{}, err
	}
	defer output.Close()
	args, _ := runner.Typed(st.request.Command)
	command := runner.Command{
		Args:       args,
		Dir:        st.w.Paths.UserDir(),
		Stdin:      st.w.Env.Stdin,
		Stdout:     output,
		Stderr:     st.w.Env.Progress,
		Foreground: true,
	}
	if problem != "" {
		name := store.Steps + "/" + st.key + ".errors"
		if err := st.w.CloneDir.Write(name, []byte(problem+"\n")); err != nil {
			return runner.Outcome{}, err
		}
		command.Env = []string{errorsVariable + "=" + st.w.CloneDir.Path(name)}
	}
	outcome, err := command.Run(ctx)
	if err == nil {
		err = output.Sync()
		st.w.CloneDir.SyncParent(st.outputFile())
	}
	return outcome, err
}

// validate says what is wrong with the kept output, or returns "".
func (st *stepper) validate() (problem string, err error) {
	if st.validator == nil {
		return "", nil
	}
	file, err := st.w.CloneDir.Open(st.outputFile())
	if err != nil {
		return "", err
	}
	defer file.Close()
	output, err := text.Read(file, "the output", workspace.MaxBatch)
	if err == nil {
		err = st.validator.Check([]byte(output))
	}
	if err != nil {
		return strings.TrimSpace(err.Error()), nil
	}
	return "", nil
}
