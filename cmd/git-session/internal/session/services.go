package session

import (
	"context"
	"fmt"
	"os"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/text"
)

// bringUpServices starts those that are down, and returns those that stay down.
func (s *Session) bringUpServices(ctx context.Context) ([]packet.Attention, error) {
	services := s.Settings(ctx).Services
	if err := s.requireTrust(ctx, approvalsForServices(services)); err != nil {
		return nil, err
	}
	var problems []packet.Attention
	for _, configured := range services {
		service := runner.Service{Check: configured.Check.Text, Start: configured.Start.Text, Dir: s.repo.WorkTree, Wait: configured.Timeout}
		if service.IsUp(ctx) {
			continue
		}
		problem := packet.Attention{
			Code: "service-down", Text: fmt.Sprintf("the service %s is down, so the checks were not run", text.OneLine(configured.Name)),
			Fix: "start it, then git session start --verify",
		}
		if service.Start != "" {
			log := "logs/" + fileSafe(configured.Name) + "-" + record.Digest(configured.Name)[:4] + ".log"
			up, err := s.launch(ctx, service, log)
			if err != nil {
				return nil, err
			}
			if up {
				s.tell(nil, "started the service %s; its log is %s", configured.Name, s.own.Path(log))
				continue
			}
			problem.Fix = "cat " + text.Quote(s.own.Path(log))
		}
		problems = append(problems, problem)
	}
	return problems, ctx.Err()
}

func (s *Session) launch(ctx context.Context, service runner.Service, logFile string) (up bool, err error) {
	log, err := s.own.Create(logFile, os.O_WRONLY|os.O_APPEND|os.O_TRUNC)
	if err != nil {
		return false, err
	}
	defer log.Close()
	return service.Launch(ctx, log)
}
