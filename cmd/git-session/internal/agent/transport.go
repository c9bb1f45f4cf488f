package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxMessage = 64 << 20
	// lastAnswers is how long calls may go on after the client has closed its end.
	lastAnswers = 10 * time.Second
	parseError  = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"a line must be one JSON-RPC message"}}` + "\n"
)

// A guard stands between the streams and the SDK, which gives up at the first
// line that is not JSON-RPC, and drops the calls in progress when its input ends.
type guard struct {
	mu      sync.Mutex
	out     io.Writer
	pending atomic.Int64 // requests with no answer yet
}

type envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
}

func newTransport(in io.Reader, out io.Writer) mcp.Transport {
	g := &guard{out: out}
	checked, sink := io.Pipe()
	go func() { sink.CloseWithError(g.forward(in, sink)) }()
	return &mcp.IOTransport{Reader: checked, Writer: g}
}

func (g *guard) forward(in io.Reader, to io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		var message envelope
		var err error
		switch isBatch := bytes.HasPrefix(line, []byte("[")) && json.Valid(line); {
		case len(line) == 0:
		case !isBatch && (json.Unmarshal(line, &message) != nil || message.Version != "2.0"):
			_, err = g.send([]byte(parseError))
		default:
			if message.ID != nil && message.Method != "" {
				g.pending.Add(1)
			}
			_, err = to.Write(append(bytes.Clone(line), '\n'))
		}
		if err != nil {
			return err
		}
	}
	for deadline := time.Now().Add(lastAnswers); lines.Err() == nil && g.pending.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	return lines.Err()
}

func (g *guard) send(line []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.out.Write(line)
}

// Write takes one whole message from the SDK.
func (g *guard) Write(line []byte) (int, error) {
	var message envelope
	if json.Unmarshal(line, &message) == nil && message.Method == "" {
		defer g.pending.Add(-1)
	}
	return g.send(line)
}

// Close leaves the stream to its owner.
func (*guard) Close() error { return nil }
