package cli

import "git-session/cmd/git-session/internal/session"

func log(a *app, s *session.Session, request session.LogRequest) error {
	result, err := s.Log(a.ctx, request)
	switch {
	case err != nil:
		return err
	case a.JSON:
		return a.out.result(result, nil)
	case len(result.Records) == 0 && !request.All:
		a.out.hint("no record of this task matches; --all searches every task")
	}
	return a.out.page(result.Text(request.All))
}
