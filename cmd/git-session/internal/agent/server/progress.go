package server

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressEvery is well within the minute after which clients give up on a silent call.
const progressEvery = 2 * time.Second

// reportProgress tells a client that asks for it that a call is alive, until stop is called.
func reportProgress(ctx context.Context, call *mcp.CallToolRequest) (stop func()) {
	token := call.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for passed := progressEvery; ; passed += progressEvery {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressEvery):
				// A client that has gone will not miss it.
				_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
					ProgressToken: token,
					Progress:      passed.Seconds(),
					Message:       call.Params.Name + " has run for " + passed.String(),
				})
			}
		}
	})
	return func() {
		cancel()
		reporting.Wait()
	}
}
