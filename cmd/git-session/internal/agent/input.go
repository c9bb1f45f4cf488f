package agent

import (
	"bytes"
	"encoding/json"
	"io"
)

// maxPayload bounds what a hook reads. A tool's whole output may be in there.
const maxPayload = 4 << 20

// readPayload returns a hook's input. Of one that is too large it returns only the first members, which
// name the conversation, and isWhole is false.
func readPayload(in io.Reader) (payload []byte, isWhole bool, err error) {
	payload, err = io.ReadAll(io.LimitReader(in, maxPayload+1))
	payload = bytes.TrimPrefix(payload, []byte("\ufeff"))
	if err != nil {
		return nil, false, err
	}
	// The client may take a pipe that closes early for a failure.
	if rest, _ := io.CopyN(io.Discard, in, 16*maxPayload); rest == 0 && len(payload) <= maxPayload {
		return payload, true, nil
	}
	return firstMembers(payload[:64<<10]), false, nil
}

// firstMembers closes a JSON object that was cut short, after its last whole member.
func firstMembers(start []byte) []byte {
	decoder := json.NewDecoder(bytes.NewReader(start))
	_, err := decoder.Token()
	end := decoder.InputOffset()
	for err == nil {
		if _, err = decoder.Token(); err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
		if err == nil {
			end = decoder.InputOffset()
		}
	}
	return append(start[:end:end], '}')
}
