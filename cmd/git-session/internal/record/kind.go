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

// Kinds lists every kind that this version understands.
var Kinds = []Kind{
	KindNote, KindGoal, KindCaution, KindTried, KindRemember, KindDecide, KindAsk, KindAnswer, KindBrief,
	KindTodo, KindDone, KindBlock, KindSkip, KindReopen, KindTake,
	KindVerify, KindConfirm, KindOnce, KindPause, KindHandoff, KindEnd, KindRestore,
	KindBind, KindStack, KindClose, KindResume,
	KindCompleted, KindClaim, KindBlocker, KindNext, KindStep,
	KindDrop, KindTombstone,
}

// IsWork reports whether a record of this kind is progress, which a handoff
// should cover, rather than a result or bookkeeping.
func (k Kind) IsWork() bool {
	switch k {
	case KindVerify, KindConfirm, KindPause, KindHandoff, KindEnd, KindRestore, KindBind, KindStack, KindClose, KindResume, KindTake, KindTombstone:
		return false
	}
	return true
}

// IsItem reports whether a record of this kind is about a checklist item.
func (k Kind) IsItem() bool {
	return k == KindTodo || k == KindDone || k == KindBlock || k == KindSkip || k == KindReopen || k == KindTake
}

// isComplete reports whether r has the part of the body that its kind needs.
func (r *Record) isComplete() bool {
	switch r.Kind {
	case KindBrief:
		return r.Brief != nil
	case KindVerify:
		return r.Result != nil
	case KindOnce:
		return r.Step != nil
	case KindPause:
		return r.Pause != nil
	case KindHandoff:
		return r.Handoff != nil
	case KindEnd:
		return r.End != nil
	case KindAnswer, KindDrop, KindTombstone:
		return r.Target != ""
	}
	return !r.Kind.IsItem() || r.Key != ""
}
