package cli

import (
	"context"

	"git-session/cmd/git-session/internal/session"
)

func check(s *session.Session, ctx context.Context, _ struct{}) (*session.Report, error) {
	return s.Check(ctx)
}
