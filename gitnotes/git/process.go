package git

import (
	"bufio"
	"context"
	"io"
)

// A Process is a running git that answers requests, such as cat-file --batch.
type Process struct {
	Stdin  io.WriteCloser
	Stdout *bufio.Reader
	stdout io.Closer
	wait   func() error
}

// Start starts the command with pipes on its standard input and output.
func (c *Command) Start(ctx context.Context) (*Process, error) {
	cmd, stderr, err := c.build(ctx)
	if err != nil {
		return nil, err
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, c.explain(ctx, err, stderr)
	}
	return &Process{
		Stdin:  stdin,
		Stdout: bufio.NewReaderSize(stdout, 64<<10),
		stdout: stdout,
		wait:   func() error { return c.explain(ctx, cmd.Wait(), stderr) },
	}, nil
}

// Close closes both pipes and waits for git to end.
func (p *Process) Close() error {
	// Either pipe may be closed already; only how git ended matters.
	_ = p.Stdin.Close()
	_ = p.stdout.Close()
	return p.wait()
}
