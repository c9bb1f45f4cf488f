package task

import (
	"cmp"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// activeWithin is how lately someone must have done something to count as active.
const activeWithin = time.Hour

// An Activity is the last sign of life of a session.
type Activity struct {
	Session string    `json:"session"`
	Task    string    `json:"-"`
	Who     string    `json:"who"`
	At      time.Time `json:"at"`
	Ago     string    `json:"ago"`
	// Conversation is the id of the agent's, if the session has one in this clone.
	Conversation string `json:"-"`
	// HasEnded says that the session was an agent's, whose client has exited.
	HasEnded bool `json:"-"`
}

// Active returns who else has lately been at the task and has not handed off, the latest first.
func (v *View) Active() []Activity {
	active := []Activity{}
	for _, a := range v.signsOfLife() {
		i := slices.IndexFunc(active, func(known Activity) bool { return known.Session == a.Session })
		if i < 0 {
			i = len(active)
			active = append(active, a)
		}
		active[i].Conversation = cmp.Or(active[i].Conversation, a.Conversation)
		if a.At.After(active[i].At) {
			active[i].At = a.At
		}
		active[i].At = active[i].At.UTC().Truncate(time.Second)
		active[i].Ago = text.Ago(active[i].At, v.Now)
	}
	slices.SortStableFunc(active, func(a, b Activity) int { return b.At.Compare(a.At) })
	return slices.DeleteFunc(active, func(a Activity) bool {
		isReader := a.Session == v.Reader.Session && a.Who == v.Reader.Name
		return isReader || v.HasEnded(a.Session)
	})
}

// HasEnded reports whether a session is known to be over, though nobody ended it.
func (v *View) HasEnded(session string) bool {
	return slices.ContainsFunc(v.Reader.Sessions, func(a Activity) bool { return a.Session == session && a.HasEnded })
}

func (v *View) signsOfLife() (found []Activity) {
	state := v.State.Stored()
	for _, r := range slices.Backward(state.Records) {
		if v.Now.Sub(r.At) > activeWithin || r.Kind == record.KindEnd || r.Kind == record.KindClose || r == state.Pause {
			break
		}
		if !r.IsReply() {
			found = append(found, Activity{Session: r.Session, Who: r.Who(), At: r.At})
		}
	}
	for _, s := range v.Reader.Sessions {
		isSincePause := state.Pause == nil || s.At.Sub(state.Pause.At) > time.Minute
		if s.Task == state.Name && v.Now.Sub(s.At) <= activeWithin && isSincePause && state.Closed == nil {
			found = append(found, s)
		}
	}
	return found
}

// LastActive returns the last sign of life of a session.
func (v *View) LastActive(session string) time.Time {
	at := v.State.LastActive(session)
	for _, a := range v.Reader.Sessions {
		if a.Session == session && a.At.After(at) {
			at = a.At
		}
	}
	return at
}

// TakenWords says who has an item, and when they were last seen.
func (v *View) TakenWords(taken *record.Record) string {
	who := taken.Who()
	// One user may have several agents of one kind.
	if session := list.Find(v.Reader.Sessions, func(a Activity) bool { return a.Session == taken.Session }); session.Conversation != "" {
		who += " [" + conversation.ShortID(session.Conversation) + "]"
	}
	return "taken by " + who + ", last active " + text.Ago(v.LastActive(taken.Session), v.Now)
}
