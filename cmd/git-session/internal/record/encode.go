package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const (
	// Format is the version of the records that this build writes.
	Format = 1
	// MaxSize bounds an encoded record.
	MaxSize = 8 << 20
	// MaxClock is in the year 2223, and below what JSON numbers hold exactly.
	MaxClock = 8e15

	// A line is opening, the id member, and the other members.
	opening   = `{"format":1,`
	idOpening = opening + `"id":"`
	idEnd     = len(idOpening) + 2*sha256.Size
)

var (
	// ErrDamaged reports a record that is malformed or does not match its id.
	ErrDamaged = errors.New("damaged record")
	// ErrNewer reports a record of a later format or an unknown kind.
	ErrNewer = errors.New("record of a newer git-session")
)

// Seal sets r's format and id, and returns its line, which ends in a line feed.
// The id is the SHA-256 of that line without its id member.
func Seal(r *Record) ([]byte, error) {
	r.Format = Format
	r.ID = ""
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return nil, err
	}
	members := content.Bytes()[len(opening):]
	r.ID = idOf(members)
	line := slices.Concat([]byte(idOpening+r.ID+`",`), members)
	if len(line) > MaxSize {
		return nil, fmt.Errorf("the %s record is over %d MiB", r.Kind, MaxSize>>20)
	}
	return line, nil
}

func idOf(members []byte) string {
	h := sha256.New()
	h.Write([]byte(opening))
	h.Write(members)
	return hex.EncodeToString(h.Sum(nil))
}

// Parse reads a line. With ErrNewer it still returns a record, which has only an
// id, so that a tombstone can name it.
func Parse(line []byte) (*Record, error) {
	if !bytes.HasPrefix(line, []byte(idOpening)) || len(line) < idEnd+2 {
		var header struct {
			Format int    `json:"format"`
			ID     string `json:"id"`
		}
		if json.Unmarshal(line, &header) == nil && header.Format > Format {
			return &Record{Format: header.Format, ID: header.ID}, fmt.Errorf("%w: format %d", ErrNewer, header.Format)
		}
		return nil, fmt.Errorf("%w: not a record", ErrDamaged)
	}
	id := idOf(line[idEnd+2:])
	if string(line[len(idOpening):idEnd+2]) != id+`",` {
		return nil, fmt.Errorf("%w: its content does not match its id", ErrDamaged)
	}
	r := new(Record)
	err := json.Unmarshal(line, r) // on a type error it still fills the other fields
	switch {
	case r.Kind != "" && !slices.Contains(Kinds, r.Kind):
		return &Record{Format: Format, ID: id}, fmt.Errorf("%w: kind %q", ErrNewer, r.Kind)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	case r.ID != id || r.Kind == "" || r.Clock < 0 || r.Clock > MaxClock || !r.isComplete():
		return nil, fmt.Errorf("%w: a field is missing or out of range", ErrDamaged)
	}
	return r, nil
}

// NextClock returns the clock for a new record. A plain counter would let
// Monday's busy laptop beat Friday's; the wall clock alone would let a slow clock
// lose to what it has already seen.
func NextClock(wallMicros, highestSeen int64) int64 {
	// A record near MaxClock must not use up the room for all later ones.
	const ceiling = MaxClock - 1e12
	return max(min(wallMicros, ceiling), highestSeen+1)
}

// CountsForClock reports whether NextClock should take a clock that was read,
// rather than written here, into account.
func CountsForClock(clock int64) bool { return clock < MaxClock-1e11 }
