package importer

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/text"
)

// Decided, Completed and Next are shown as facts, so each needs words that nothing denies or
// hedges. These patterns do not have to be sure: at worst they leave a note.

var (
	// A name is a heading, a label, or a remark in parentheses. Being short, one word colours it.
	unsettledName = lazyPattern(`\b(?:propos(?:ed|als?)|tentative|provisional|draft|candidates?|potential|possible|pending|open|needed|required|awaiting|deferred|` +
		`upcoming|future|outstanding|unconfirmed|unresolved|options|points|criteria|factors|drivers|matrix|to (?:be|make|decide|discuss|consider|confirm|revisit)|(?:in|for|under|needs?) (?:review|discussion|progress))\b|` +
		`(?:^|[^方])案(?:$|[^件内例])|候補|のポイント|基準|材料|候选|候選|暫定|暂定|提案|仮決|必要な|べき|待ち|待[决決确確讨討]|需要|후보|제안|잠정|필요|대기`)
	unfinishedName = lazyPattern(`\b(?:partial\w*|partly|mostly|almost|nearly|half|not|incomplete|unfinished|planned|proposed|expected|pending|remaining|ongoing|upcoming|` +
		`attempted|reverted|stub\w*|todo|to (?:be|do|complete|finish|implement)|will|would|should|needs?)\b|n['’]t\b|^\D*\d\d? ?%|[ (]\d\d? ?%|` +
		`未|一部|部分|ほぼ|計画中|残り|残存|待|即将|基本完成|剩余|일부|부분|거의|남은|[❌🚧⏳🔄]`)
	doubtfulNextName = lazyPattern(`\b(?:propos(?:ed|als?)|possible|potential|optional|maybe|ideas|previous(?:ly)?|old|obsolete|outdated|superseded|archived|cancell?ed|` +
		`done|completed|finished|not now|on hold|deferred)\b|✅|済|保留|完了\)|完成\)|候補|検討中|旧|以前の|已完成|可选|候选|완료|이전|후보`)

	// A text is longer, so only a phrase counts there.
	unsettledText = lazyPattern(`\b(?:tb[dc]|undecided|not (?:yet |been |yet been )?(?:decided|final\w*|settled|agreed|confirmed|chosen)|to be (?:decided|determined|confirmed|discussed)|` +
		`under (?:consideration|discussion|evaluation|review)|still (?:open|deciding|considering|evaluating)|leaning|no decision|needs? (?:a decision|to (?:decide|choose|determine)))\b|` +
		`^[^\pL]*(?:consider|evaluate|maybe|perhaps|whether|should we|decide (?:on|whether|if|how))\b|(?:^|[:—-] )[^\pL]*(?:considering|evaluating|exploring|determining|deciding|investigating)\b|` +
		`未[確确]定|未[決决]|未定(?:$|[^義义])|検討中|要検討|を検討(?:$|[。す])|保留中|かどうか|方が[よ良い]い|待定|待[确確]認?|考[虑慮]中|讨论中|討論中|검토 ?중|미정|미확정|논의 ?중|\?[*_ ]*$`)
	unfinishedText = lazyPattern(`\b(?:partially|partly|half[- ](?:done|finished)|(?:almost|nearly|mostly) (?:done|complete\w*|finished|working)|not yet|wip|` +
		`not (?:fully |been )?(?:started|done|implemented|complete\w*|finished|working|fixed|merged)|(?:is|are|still) (?:in progress|pending|missing|broken|failing)|still needs?)\b|` +
		`^[^\pL]*(?:started|began|attempted|tried|working on|need to|needs|will|plan to|todo)\b|` +
		`未(?:実装|完了|着手|対応|完成|实现|實現|开始)|途中|作業中|実装中|進行中|进行中|予定|(?:開始|着手)[*。 ]*$|部分完成|一部のみ|미구현|미완료|진행 ?중|예정|^[ *]*[❌🚧]`)
	finishedText = lazyPattern(`\b(?:already|has been|have been|was|were|all \w+(?: are)?) (?:done|completed?|finished|merged|fixed|implemented|shipped)[*.!: ]*$|` +
		`^[^\pL]*(?:added|fixed|implemented|created|updated|removed|refactored|merged|deployed|completed|finished|shipped|done)\b[^-]|` +
		`(?:済み?|しました|已完成|완료됨|했음|했다)[*。. ]*$|^[^\pL]*已`)
	finishedLabel = lazyPattern(`\b(?:done|completed?|finished|fixed|merged|shipped|resolved|implemented)$|完了$|済み?$`)

	wishOpening = lazyPattern(`^[^\pL]*(?:optional|nice[- ]to[- ]have|stretch goal|possible|potential)`)
	owedCheck   = lazyPattern(`\b(?:needs?|todo|to be (?:run|tested|written))\b|(?:必要|필요)[*。. ]*$`)

	quotation = lazyPattern("`[^`]*`|\"[^\"]*\"|「[^」]*」")
	remark    = lazyPattern(`[(\[][^()\[\]]{1,30}[)\]]`)
)

func (f Field) isFact() bool { return f.isAnyOf(Decided, Completed, Next) }

// ownWords leaves out what a line only quotes.
func ownWords(line string) string { return quotation().ReplaceAllString(folded(line), "…") }

// nameDoubts reports whether a heading or a label denies or hedges a field.
func nameDoubts(field Field, name string) bool {
	name = ownWords(name)
	switch field {
	case Decided:
		return unsettledName().MatchString(name) || unsettledText().MatchString(strings.TrimRight(name, "?* "))
	case Completed:
		return unfinishedName().MatchString(name) || unfinishedText().MatchString(name) || strings.Contains(name, "in progress")
	case Next:
		return doubtfulNextName().MatchString(name)
	}
	return false
}

// topicDoubts is nameDoubts for a name that may be a topic, such as "Open file dialog". There a
// word counts only if it is all of the name, of its label or of a remark.
func topicDoubts(field Field, name string) bool {
	head, tail, aside := splitLabel(folded(name))
	isVerdict := func(part string) bool {
		return len(wordsOf(part)) <= 1 && nameDoubts(field, "("+part+")") && (isASCII(part) || text.Width(part) <= 10)
	}
	return field == Next && wishOpening().MatchString(folded(name)) || textDoubts(field, name) || isVerdict(head) || isVerdict(tail) || len(wordsOf(aside)) <= 3 && nameDoubts(field, "("+aside+")")
}

// textDoubts reports whether an entry's own words deny or hedge its field.
func textDoubts(field Field, entry string) bool {
	first, below, _ := strings.Cut(entry, "\n")
	first = ownWords(first)
	label, _ := splitLabelled(first)
	for line := range strings.Lines(below) {
		if name, value := splitLabelled(bullet().ReplaceAllString(strings.TrimSpace(line), "")); value != "" && isStatusLabel(name) && nameDoubts(field, value) {
			return true
		}
	}
	isHedge := func(words string) bool { return len(wordsOf(words)) <= 3 && nameDoubts(field, words) }
	hasHedgingRemark := func() bool { return slices.ContainsFunc(remark().FindAllString(first, -1), isHedge) }
	switch field {
	case Decided:
		isAnswered := below != "" && strings.HasSuffix(strings.TrimRight(first, "*_ "), "?")
		isWeighed := len(wordsOf(first)) <= 5 && below != "" && textDoubts(field, strings.TrimLeft(strings.SplitN(below, "\n", 2)[0], "-*+ "))
		isUnsettled := !isAnswered && unsettledText().MatchString(first)
		hasHedgingLabel := len(wordsOf(label)) == 1 && isHedge(label)
		return isUnsettled || isWeighed || hasHedgingLabel || hasHedgingRemark()
	case Completed:
		hasOpenLabel := classify(label, near, false).isAnyOf(Todo, Next, Blocked, Questions, Tried) || strings.HasPrefix(label, "next ")
		return unfinishedText().MatchString(first) || hasOpenLabel || hasHedgingRemark()
	case Next:
		hasFinishedLabel := finishedLabel().MatchString(label) && !doubtWord().MatchString(label)
		return finishedText().MatchString(first) || hasFinishedLabel || hasHedgingRemark()
	case Verification:
		return signOf(first) == Todo || owedCheck().MatchString(first)
	}
	return false
}

// inDoubt returns where the text under a hedged heading goes.
func inDoubt(field Field) Field {
	if field == Decided {
		return Questions
	}
	return neutral
}

// settleDoubts makes a note of each fact or claim that its own words hedge.
func settleDoubts(entries []Entry, isBrief bool) {
	for i, e := range entries {
		if (e.Field.isFact() || e.Field == Verification && !isBrief) && textDoubts(e.Field, e.Text) {
			entries[i].Field = Note
		}
	}
}
