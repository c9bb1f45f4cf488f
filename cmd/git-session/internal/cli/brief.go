package cli

import "git-session/cmd/git-session/internal/session"

func brief(a *app, s *session.Session, request session.BriefRequest) error {
	result, err := s.Brief(a.ctx, request)
	if err != nil {
		return err
	}
	err = a.out.result(result, func() string { return result.Text + result.String() })
	a.out.notices(result.Notices)
	return err
}
