package cli

import "git-session/cmd/git-session/internal/session"

func render(a *app, s *session.Session, request session.RenderRequest) error {
	result, err := s.Render(a.ctx, request)
	switch {
	case err != nil:
		return err
	case a.JSON:
		return a.out.result(result, nil)
	}
	return a.out.raw(result.Text)
}
