package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxMessage = 64 << 20
	// lastAnswers is how long calls may go on after the client has closed its end.
	lastAnswers = 10 * time.Second
	// firstWithoutBatches is the version of MCP that did away with JSON-RPC's batches.
	firstWithoutBatches = "2025-06-18"
)

// A guard stands between the streams and the SDK, which gives up at the first line that it
// cannot take, and drops the calls in progress when its input ends.
type guard struct {
	mu  sync.Mutex
	out io.Writer
	// pending are the requests with no answer yet.
	pending      map[jsonrpc.ID]bool
	takesBatches bool
}

func newTransport(in io.Reader, out io.Writer) mcp.Transport {
	g := &guard{out: out, pending: make(map[jsonrpc.ID]bool)}
	checked, sink := io.Pipe()
	go func() { sink.CloseWithError(g.forward(in, sink)) }()
	return &mcp.IOTransport{Reader: checked, Writer: g}
}

func (g *guard) forward(in io.Reader, to io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		var err error
		switch {
		case len(line) == 0:
		case !json.Valid(line):
			err = g.refuse(nil, jsonrpc.CodeParseError, "a line must be JSON")
		case g.admit(line):
			_, err = to.Write(append(bytes.Clone(line), '\n'))
		default:
			err = g.refuse(line, jsonrpc.CodeInvalidRequest, "a line must be one JSON-RPC 2.0 message, with an id that is not in use")
		}
		if err != nil {
			return err
		}
	}
	for deadline := time.Now().Add(lastAnswers); lines.Err() == nil && g.isBusy() && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	return lines.Err()
}

// messagesIn returns none if any part of the line is not a message.
func messagesIn(line []byte) (messages []jsonrpc.Message, isBatch bool) {
	var parts []json.RawMessage
	isBatch = json.Unmarshal(line, &parts) == nil
	if !isBatch {
		parts = []json.RawMessage{line}
	}
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		if err != nil {
			return nil, isBatch
		}
		messages = append(messages, message)
	}
	return messages, isBatch
}

// admit reports whether the SDK can take a line, and if so awaits its answers.
func (g *guard) admit(line []byte) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	messages, isBatch := messagesIn(line)
	if len(messages) == 0 || isBatch && !g.takesBatches {
		return false
	}
	var calls []jsonrpc.ID
	for _, message := range messages {
		request, isRequest := message.(*jsonrpc.Request)
		switch {
		case !isRequest, !request.IsCall() && !isBatch:
		case !request.IsCall(), g.pending[request.ID], slices.Contains(calls, request.ID): // the SDK would wait for ever, or give up
			return false
		default:
			calls = append(calls, request.ID)
		}
	}
	for _, id := range calls {
		g.pending[id] = true
	}
	return true
}

// refuse answers a line with an error, unless the line is itself an answer.
func (g *guard) refuse(line []byte, code int, why string) error {
	var sent struct {
		ID    json.RawMessage `json:"id"`
		Error json.RawMessage `json:"error"`
	}
	_ = json.Unmarshal(line, &sent) // what cannot be read has no id
	if sent.Error != nil {
		return nil
	}
	id := "null"
	if len(sent.ID) > 0 && strings.IndexByte(`"-0123456789`, sent.ID[0]) >= 0 {
		id = string(sent.ID)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	_, err := fmt.Fprintf(g.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, code, why)
	return err
}

func (g *guard) isBusy() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.pending) > 0
}

// Write takes one whole line from the SDK.
func (g *guard) Write(line []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	messages, _ := messagesIn(line)
	for _, message := range messages {
		response, isResponse := message.(*jsonrpc.Response)
		if !isResponse {
			continue
		}
		delete(g.pending, response.ID)
		var agreed struct {
			Version string `json:"protocolVersion"`
		}
		if json.Unmarshal(response.Result, &agreed) == nil && agreed.Version != "" {
			g.takesBatches = agreed.Version < firstWithoutBatches
		}
	}
	return g.out.Write(line)
}

// Close leaves the stream to its owner.
func (*guard) Close() error { return nil }
