package cli

import "git-session/cmd/git-session/internal/session"

func syncNotes(a *app, s *session.Session, request session.SyncRequest) error {
	result, err := s.Sync(a.ctx, request)
	if err != nil {
		return err
	}
	return a.out.result(result, func() string { return (&session.Log{Records: result.Records}).Text(true) + result.String() })
}
