package resume

import (
	"context"
	"os"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// bringUpServices starts those that are down, and returns those that stay down.
func bringUpServices(ctx context.Context, w *workspace.Workspace) ([]review.Finding, error) {
	services := w.Settings().Services
	if err := w.RequireTrust(ctx, config.ApprovalsForServices(services)); err != nil {
		return nil, err
	}
	var problems []review.Finding
	for _, configured := range services {
		service := runner.Service{Check: configured.Check.Text, Start: configured.Start.Text, Dir: w.Repo.WorkTree, Wait: configured.Timeout}
		if service.IsUp(ctx) {
			continue
		}
		advice := "start it"
		if service.Start != "" {
			log := "logs/" + text.FileSafe(configured.Name) + "-" + record.Digest(configured.Name)[:4] + ".log"
			up, err := launch(ctx, w, service, log)
			if err != nil {
				return nil, err
			}
			if up {
				w.Env.Tell("started the service %s; its log is %s", configured.Name, w.WorktreeDir.Path(log))
				continue
			}
			advice = "see why in " + w.WorktreeDir.Path(log)
		}
		problems = append(problems, review.ToFix("service-down", fix.Session("start", "--verify"),
			"the service %s is down, so the checks were not run; %s", configured.Name, advice))
	}
	return problems, ctx.Err()
}

func launch(ctx context.Context, w *workspace.Workspace, service runner.Service, logFile string) (up bool, err error) {
	log, err := w.WorktreeDir.Create(logFile, os.O_WRONLY|os.O_APPEND|os.O_TRUNC)
	if err != nil {
		return false, err
	}
	defer log.Close()
	return service.Launch(ctx, log)
}
