package gitnotes

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// readThroughGit visits objects through one long-lived cat-file process.
func (d *Disk) readThroughGit(ctx context.Context, ids []ID, visit Visitor) (err error) {
	if len(ids) == 0 {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.catFile == nil {
		// The process outlives this call; Close ends it.
		cmd := d.repo.Command("cat-file", "--batch").WithEnv("GIT_NO_REPLACE_OBJECTS=1")
		if d.catFile, err = cmd.Start(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	// Requests are written while answers are read, or both pipes would fill up.
	go sendIDs(d.catFile.Stdin, ids)
	for range ids {
		if err = ctx.Err(); err == nil {
			err = readAnswer(d.catFile.Stdout, visit)
		}
		if err != nil {
			// Unread answers are on their way, so this process cannot serve again.
			if exit := d.stopCatFile(); exit != nil && errors.Is(err, io.ErrUnexpectedEOF) {
				return exit
			}
			return err
		}
	}
	return nil
}

func (d *Disk) stopCatFile() error {
	process := d.catFile
	if d.catFile = nil; process == nil {
		return nil
	}
	return process.Close()
}

// sendIDs reports no error: one that matters shows as a missing answer.
func sendIDs(to io.Writer, ids []ID) {
	w := bufio.NewWriter(to)
	for _, id := range ids {
		_, _ = w.WriteString(string(id))
		_ = w.WriteByte('\n')
	}
	_ = w.Flush()
}

func readAnswer(r *bufio.Reader, visit Visitor) error {
	line, err := r.ReadString('\n')
	if err != nil {
		return fmt.Errorf("git cat-file: %w", io.ErrUnexpectedEOF)
	}
	id, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
	if rest == "missing" {
		return fmt.Errorf("object %s: %w", id, ErrNotFound)
	}
	kind, size, _ := strings.Cut(rest, " ")
	header := Header{ID: ID(id)}
	if header.Type, err = plumbing.ParseObjectType(kind); err == nil {
		header.Size, err = strconv.ParseInt(size, 10, 64)
	}
	if err != nil {
		return fmt.Errorf("git cat-file answered %q: %w", line, err)
	}
	content := &io.LimitedReader{R: r, N: header.Size}
	if err := visit(header, content); err != nil {
		return err
	}
	if _, err := r.Discard(int(content.N) + len("\n")); err != nil {
		return fmt.Errorf("git cat-file: %w", io.ErrUnexpectedEOF)
	}
	return nil
}
