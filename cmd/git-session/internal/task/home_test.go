package task

import "testing"

func TestLife(t *testing.T) {
	for _, c := range []struct {
		seen Sightings
		want Life
	}{
		{Sightings{IsLocal: true}, Local},
		{Sightings{HasRemote: true, IsLocal: true}, Unpushed},
		{Sightings{HasRemote: true, IsLocal: true, IsTracked: true}, Local},
		{Sightings{HasRemote: true, IsTracked: true}, RemoteOnly},
		{Sightings{HasRemote: true, RemoteHas: true}, RemoteOnly},
		{Sightings{HasRemote: true, WasPushed: true}, NotHere},
		{Sightings{HasRemote: true, RemoteLacks: true}, NotHere},
		{Sightings{HasRemote: true, RemoteLacks: true, WasPushed: true}, BranchGone},
		{Sightings{HasRemote: true, RemoteLacks: true, IsTracked: true}, BranchGone},
		{Sightings{HasRemote: true, RemoteLacks: true, WasPushed: true, IsMerged: true}, Merged},
		{Sightings{}, BranchGone},
	} {
		if got := c.seen.Life(); got != c.want {
			t.Errorf("%+v is %s, want %s", c.seen, got, c.want)
		}
	}
}
