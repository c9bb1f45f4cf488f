package record

// A Kind says what a record means. Most are named after their command.
type Kind string

// The kinds of format 1.
const (
	KindNote     Kind = "note"
	KindGoal     Kind = "goal"
	KindCaution  Kind = "caution"
	KindTried    Kind = "tried"
	KindRemember Kind = "remember"
	KindDecide   Kind = "decide"
	KindAsk      Kind = "ask"
	KindAnswer   Kind = "answer"
	KindBrief    Kind = "brief"

	KindTodo   Kind = "todo"
	KindDone   Kind = "done"
	KindBlock  Kind = "block"
	KindSkip   Kind = "skip"
	KindReopen Kind = "reopen"
	KindTake   Kind = "take" // a session is on the item

	KindVerify  Kind = "verify"
	KindConfirm Kind = "confirm" // finished items were edited, and still hold
	KindOnce    Kind = "once"
	KindPause   Kind = "pause"
	KindHandoff Kind = "handoff" // the summary and Next, saved before anything can fail
	KindEnd     Kind = "end"     // what became of a handoff
	KindRestore Kind = "restore" // carried work was applied in the worktree named by Key

	KindBind   Kind = "bind"   // a branch is for this task
	KindStack  Kind = "stack"  // the task is on top of the one named by Key
	KindClose  Kind = "close"  // the task is done or abandoned
	KindResume Kind = "resume" // a closed or paused task goes on

	// What an imported file reports.
	KindCompleted Kind = "completed"
	KindClaim     Kind = "claim"
	KindBlocker   Kind = "blocker"
	KindNext      Kind = "next"
	KindStep      Kind = "step"

	KindDrop      Kind = "drop"      // Target leaves the state and stays in the log
	KindTombstone Kind = "tombstone" // Target leaves the storage
)

// A trait is something that several kinds have in common.
type trait uint

const (
	// work is progress, which a handoff should cover.
	work trait = 1 << iota
	// item is about the checklist item that Key names.
	item
	// lesson is worth knowing for whoever touches its files.
	lesson
	// fact says what happened, and cannot be retracted.
	fact
	// placed shows that the task's work is on the record's branch.
	placed
	// logged is no progress, and yet shows that the task was worked on.
	logged
	// final sums up the work so far.
	final
	// reply may be an onlooker's word on a task.
	reply
)

type kindInfo struct {
	kind   Kind
	traits trait
	// hasBody reports whether a record has the part of the body that it needs. It may be nil.
	hasBody func(*Record) bool
}

func hasKey(r *Record) bool    { return r.Key != "" }
func hasTarget(r *Record) bool { return r.Target != "" }

// kinds says all that is particular to a kind, but for its effect on the fold.
var kinds = []kindInfo{
	{KindNote, work, nil},
	{KindGoal, work, nil},
	{KindCaution, work | lesson, nil},
	{KindTried, work | lesson, nil},
	{KindRemember, work | lesson, nil},
	{KindDecide, work | lesson, nil},
	{KindAsk, work, nil},
	{KindAnswer, work | lesson | reply, hasTarget},
	{KindBrief, work, func(r *Record) bool { return r.Brief != nil }},

	{KindTodo, work | item, hasKey},
	{KindDone, work | item | placed, hasKey},
	{KindBlock, work | item, hasKey},
	{KindSkip, work | item, hasKey},
	{KindReopen, work | item, hasKey},
	{KindTake, item, hasKey},

	{KindVerify, fact | placed | logged, func(r *Record) bool { return r.Result != nil }},
	{KindConfirm, fact, nil},
	{KindOnce, work | fact, func(r *Record) bool { return r.Step != nil }},
	{KindPause, placed | logged, func(r *Record) bool { return r.Pause != nil }},
	{KindHandoff, placed | logged | final, func(r *Record) bool { return r.Handoff != nil }},
	{KindEnd, fact | placed | final, func(r *Record) bool { return r.End != nil }},
	{KindRestore, 0, nil},

	{KindBind, fact, nil},
	{KindStack, placed, nil},
	{KindClose, final, nil},
	{KindResume, 0, nil},

	{KindCompleted, work, nil},
	{KindClaim, work, nil},
	{KindBlocker, work, nil},
	{KindNext, work, nil},
	{KindStep, work, nil},

	{KindDrop, work | reply, hasTarget},
	{KindTombstone, reply, hasTarget},
}

// Kinds lists every kind that this version understands.
var Kinds, infoOf = indexKinds()

func indexKinds() (names []Kind, infos map[Kind]kindInfo) {
	infos = make(map[Kind]kindInfo, len(kinds))
	for _, info := range kinds {
		names = append(names, info.kind)
		infos[info.kind] = info
	}
	return names, infos
}

func (k Kind) has(t trait) bool { return infoOf[k].traits&t != 0 }

// IsWork reports whether a record of this kind is progress, rather than a result or bookkeeping.
func (k Kind) IsWork() bool { return k.has(work) }

// IsItem reports whether a record of this kind is about a checklist item.
func (k Kind) IsItem() bool { return k.has(item) }

// IsFact reports whether a record of this kind cannot be retracted. Dropping a failure would
// bring back an older pass.
func (k Kind) IsFact() bool { return k.has(fact) }

// PlacesTask reports whether a record of this kind shows where the task's work is.
func (k Kind) PlacesTask() bool { return k.has(placed) }

// IsLogged reports whether a record of this kind shows that the task was worked on.
func (k Kind) IsLogged() bool { return k.has(work | logged) }

// SumsUp reports whether a record of this kind covers the work before it, and may quote that.
func (k Kind) SumsUp() bool { return k.has(final) }

// IsLesson reports whether a record says something that whoever touches its files should know.
func (r *Record) IsLesson() bool {
	if r.Kind == KindNote {
		return len(r.Files) > 0
	}
	return r.Kind.has(lesson)
}

// IsReply reports whether a record may be an onlooker's word on a task, and not work on it.
func (r *Record) IsReply() bool {
	if r.Kind == KindTodo {
		return r.Item != nil && r.Item.Feedback
	}
	return r.Kind.has(reply)
}

// IsReport tells a record of progress from one that merely happened.
func (r *Record) IsReport() bool {
	if r.Kind == KindPause {
		return !r.Pause.Automatic && !r.Pause.ByHook
	}
	return r.Kind.has(work | final)
}

func (r *Record) isComplete() bool {
	hasBody := infoOf[r.Kind].hasBody
	return hasBody == nil || hasBody(r)
}
