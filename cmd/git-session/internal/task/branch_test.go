package task

import "testing"

func TestBranchState(t *testing.T) {
	for _, c := range []struct {
		seen BranchFacts
		want BranchState
	}{
		{BranchFacts{IsLocal: true}, Local},
		{BranchFacts{HasRemote: true, IsLocal: true}, Unpushed},
		{BranchFacts{HasRemote: true, IsLocal: true, IsTracked: true}, Local},
		{BranchFacts{HasRemote: true, IsTracked: true}, RemoteOnly},
		{BranchFacts{HasRemote: true, RemoteHas: true}, RemoteOnly},
		{BranchFacts{HasRemote: true, WasPushed: true}, NotHere},
		{BranchFacts{HasRemote: true, RemoteLacks: true}, NotHere},
		{BranchFacts{HasRemote: true, RemoteLacks: true, WasPushed: true}, BranchGone},
		{BranchFacts{HasRemote: true, RemoteLacks: true, IsTracked: true}, BranchGone},
		{BranchFacts{HasRemote: true, RemoteLacks: true, WasPushed: true, IsMerged: true}, Merged},
		{BranchFacts{}, BranchGone},
	} {
		if got := c.seen.State(); got != c.want {
			t.Errorf("%+v is %s, want %s", c.seen, got, c.want)
		}
	}
}
