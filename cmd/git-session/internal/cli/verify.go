package cli

import (
	"git-session/cmd/git-session/internal/session"
)

func verify(a *app, s *session.Session, request session.VerifyRequest) error {
	request.Command = a.command
	result, err := s.Verify(a.ctx, request)
	if err != nil {
		return err
	}
	return a.out.report(result, result.Report)
}
