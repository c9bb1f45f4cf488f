package transcript

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"math"
	"os"
	"slices"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/trail"
)

const (
	// maxLine is the length above which a line is passed over. Only a tool's output or an image is so long.
	maxLine = 4 << 20
	// batchSize is how many entries are held before they go to the log.
	batchSize = 2000
)

// A line is one that is whole, with the offset after it.
type line struct {
	text []byte
	end  int64
}

// lines yields those of a file from an offset on. The text is good until the next, and is empty for one that is
// too long. A last line that has no end counts only if it is whole JSON, since it may be half written.
func lines(path string, offset int64) iter.Seq[line] {
	return func(yield func(line) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		in := bufio.NewReaderSize(io.NewSectionReader(file, offset, math.MaxInt64-offset), 64<<10)
		var text []byte
		for length := 0; ; {
			piece, err := in.ReadSlice('\n')
			if length += len(piece); length <= maxLine {
				text = append(text, piece...)
			} else {
				text = text[:0]
			}
			if errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			offset += int64(length)
			text = bytes.TrimPrefix(text, []byte("\ufeff"))
			isWhole := err == nil || json.Valid(text)
			if !isWhole || !yield(line{text: text, end: offset}) || err != nil {
				return
			}
			text = text[:0]
			length = 0
		}
	}
}

// read takes what is new in a transcript to the logs, and moves its cursor.
func read(ctx context.Context, path string, at *cursor, in *clone, logs trail.Store) error {
	c := registry.Named(at.Client)
	info, err := os.Stat(path)
	if err != nil || c.NewReader == nil || ctx.Err() != nil {
		return err
	}
	if info.Size() < at.Size { // it was written anew
		*at = cursor{Client: at.Client, Header: client.Header{Dir: at.Header.Dir}}
	}
	t := &client.Transcript{Header: at.Header, At: at.At}
	reader := c.NewReader(t)
	settled := *at
	store := func() error {
		err := merge(context.WithoutCancel(ctx), logs, in.events(c.Name, t.Entries))
		t.Entries = nil
		if err == nil {
			*at = settled
		}
		return err
	}
	for line := range lines(path, at.Offset) {
		reader.Read(line.text)
		if !reader.IsPending() && !t.HasSaid() {
			settled = cursor{Client: at.Client, Size: line.end, Offset: line.end, Header: t.Header, At: t.At}
		}
		if len(t.Entries) < batchSize && ctx.Err() == nil {
			continue
		}
		if err := store(); err != nil || ctx.Err() != nil {
			return err
		}
	}
	t.Flush()
	settled.Size = info.Size()
	return store()
}

// merge files each event under its conversation. A transcript may begin with a copy of an earlier one.
func merge(ctx context.Context, logs trail.Store, events []conversation.Event) error {
	for len(events) > 0 {
		count := slices.IndexFunc(events, func(e conversation.Event) bool { return e.ID != events[0].ID })
		if count < 0 {
			count = len(events)
		}
		if err := logs.Merge(ctx, events[:count]); err != nil {
			return err
		}
		events = events[count:]
	}
	return nil
}
