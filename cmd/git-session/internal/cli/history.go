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

func brief(a *app, s *session.Session, request session.BriefRequest) error {
	result, err := s.Brief(a.ctx, request)
	if err != nil {
		return err
	}
	err = a.out.result(result, func() string { return result.Text + result.String() })
	a.out.notices(result.Notices)
	return err
}

func syncNotes(a *app, s *session.Session, request session.SyncRequest) error {
	result, err := s.Sync(a.ctx, request)
	if err != nil {
		return err
	}
	return a.out.result(result, func() string { return (&session.Log{Records: result.Records}).Text(true) + result.String() })
}
