package runner

import (
	"context"
	"os"
	"time"
)

const (
	serviceTries = 2
	pollInterval = 100 * time.Millisecond
)

// A Service is a program that checks depend on.
type Service struct {
	Check, Start string // lines of shell
	Dir          string
	// Wait bounds each run of Check, and the wait after each start.
	Wait time.Duration
}

// IsUp runs the service's check.
func (s Service) IsUp(ctx context.Context) bool {
	outcome, err := Command{Args: Shell(s.Check), Dir: s.Dir, Timeout: s.Wait}.Run(ctx)
	return err == nil && outcome == Outcome{}
}

// Launch starts the service, detached and writing to log, and reports whether it
// came up. A start that does not bring it up is ended, and tried once more.
func (s Service) Launch(ctx context.Context, log *os.File) (bool, error) {
	for range serviceTries {
		cmd := Command{Args: Shell(s.Start), Dir: s.Dir, Stdout: log, Stderr: log}.prepare(context.WithoutCancel(ctx))
		if err := cmd.Start(); err != nil {
			return false, err
		}
		failed := make(chan struct{})
		go func() {
			if cmd.Wait() != nil {
				close(failed)
			}
		}()
		if s.comesUp(ctx, failed) {
			return true, nil
		}
		killGroup(cmd.Process) // so that two copies never run
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
	}
	return false, nil
}

func (s Service) comesUp(ctx context.Context, failed <-chan struct{}) bool {
	ctx, cancel := context.WithTimeout(ctx, s.Wait)
	defer cancel()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-failed:
			return s.IsUp(ctx)
		case <-time.After(pollInterval):
			if s.IsUp(ctx) {
				return true
			}
		}
	}
}
