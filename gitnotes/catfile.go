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

	"git-session/gitnotes/git"
)

// bulkRead is the number of objects from which a process of their own pays off.
const bulkRead = 5000

// readThroughGit visits objects through one long-lived cat-file process.
func (d *Disk) readThroughGit(ctx context.Context, ids []ID, visit Visitor) (err error) {
	if len(ids) == 0 {
		return nil
	} else if len(ids) >= bulkRead {
		return d.readInBulk(ctx, ids, visit)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.catFile == nil {
		// The process outlives this call; Close ends it.
		if d.catFile, err = d.catFileCommand().Start(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	// Requests are written while answers are read, or both pipes would fill up.
	go sendIDs(d.catFile.Stdin, ids)
	if err := readAnswers(ctx, d.catFile.Stdout, len(ids), visit); err != nil {
		// Unread answers are on their way, so this process cannot serve again.
		return blame(err, d.stopCatFile())
	}
	return nil
}

// readInBulk lets git buffer its answers, the last of which then come only when
// its input ends.
func (d *Disk) readInBulk(ctx context.Context, ids []ID, visit Visitor) error {
	process, err := d.catFileCommand("--buffer").Start(ctx)
	if err != nil {
		return err
	}
	go func() {
		sendIDs(process.Stdin, ids)
		_ = process.Stdin.Close()
	}()
	err = readAnswers(ctx, process.Stdout, len(ids), visit)
	return blame(err, process.Close())
}

func (d *Disk) catFileCommand(options ...string) *git.Command {
	return d.repo.Command(append([]string{"cat-file", "--batch"}, options...)...).WithEnv("GIT_NO_REPLACE_OBJECTS=1")
}

// blame prefers git's own reason where a read failed because git had ended.
func blame(read, exit error) error {
	if exit != nil && errors.Is(read, io.ErrUnexpectedEOF) {
		return exit
	}
	return read
}

func readAnswers(ctx context.Context, r *bufio.Reader, count int, visit Visitor) (err error) {
	for ; count > 0 && err == nil; count-- {
		err = ctx.Err()
		if err == nil {
			err = readAnswer(r, visit)
		}
	}
	return err
}

func (d *Disk) stopCatFile() error {
	process := d.catFile
	d.catFile = nil
	if process == nil {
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
	header.Type, err = plumbing.ParseObjectType(kind)
	if err == nil {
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
