package importer

import (
	"strings"
	"unicode/utf8"

	"git-session/cmd/git-session/internal/text"
)

// These read what a sentence says. That is less sure than a heading or a mark, so
// they are asked only where the surroundings leave few meanings open.
var (
	tally       = lazyPattern(`^(?:[\d/:.% -]+(?:of \d+ ?)?[\pL]{0,12}(?:[,、] ?|$))+$`)
	denial      = lazyPattern(`^[^\pL\pN]*(?:(?:none|nothing(?: is)?(?: block(?:ed|ing)| in (?:flight|progress)| pending| left)?|no(?: \w+)? (?:blockers?|questions|issues))(?: (?:yet|now|right now|currently|known|so far|at present))?|(?:現在|現時点で|特に|目前|当前|현재 )?(?:なし|ありません|暂无|暫無|无|無|없음))[*_ ]*(?:$|[.,;(。、—–-])`)
	checkWord   = lazyPattern(`\b(?:tests?|builds?|lint\w*|typecheck|ci|suite)\b|テスト|ビルド|测试|測試|构建|테스트|빌드`)
	outcomeWord = lazyPattern(`\b(?:pass(?:es|ed|ing)?|fail(?:s|ed|ing)?|green|clean|succeeds)\b|成功|失敗|通過|パス|通过|失败|全绿|통과|성공|실패`)
	doneEnding  = lazyPattern(`(?:\b(?:done|completed?|implemented|merged|finished|shipped|deployed|released|applied)|完了|済み?|しました|した|を(?:追加|修正|実装|作成|更新|削除)|完成|완료|했다|했음|(?:반영|구현|배포|추가|수정)됨)[*.。:) ]*$`)
	deedOpening = lazyPattern(`^[^\pL]*(?:(?:added|fixed|implemented|created|updated|removed|refactored|wrote|built|merged|deployed|migrated|renamed|replaced|changed|moved|configured|upgraded|installed|resolved|completed|finished|shipped) |完成了|新增|修复|修復|实现了|添加了|已完成)`)
	datedName   = lazyPattern(`\d{4}[-/.年]\d\d?[-/.月]\d|^(?:session|day|iteration|セッション|会话|세션) ?#?\d`)
	doubtWord   = lazyPattern(`\b(?:not|never|be|until|once|when|if|after|almost|nearly|half|partly|partially|mostly)\b|n['’]t|%|未|待|미완`)
	prohibition = lazyPattern(`^[^\pL\pN]*(?:(?:never|do not|must not) \pL|不要|不得|禁止|严禁|嚴禁|切勿)|(?:しないこと|てはいけない|てはならない|は禁止|하지 말 것|금지)[*.。 ]*$`)
	// In Japanese 不要 means "unneeded", and in English "never" may open a report.
	falseProhibition = lazyPattern(`^[^\pL\pN]*(?:never (?:mind|\w+[^e]ed)\b|do not (?:know|forget)\b|不要.*\p{Hiragana}|不得不)`)
	clauseEnd        = lazyPattern(`[.;] | [—–] |。`)
	resumeOpening    = lazyPattern(`^[^\pL]*(?:resume (?:with|by|from|at)|to resume,) `)
	lastLabel        = lazyPattern(`^(.*(?:[.!?] |[。！？．]))\s*([^.!?。:：]{1,40}[:：])$`)
)

func folded(s string) string { return strings.ToLower(text.Normal(s)) }

// isTally recognises counts and dates, which after "Done:" name no work.
func isTally(s string) bool {
	s = folded(s)
	return strings.IndexAny(s, "0123456789") == 0 && tally().MatchString(s)
}

// isDenial recognises a sentence that opens by saying that there is nothing.
func isDenial(s string) bool { return denial().MatchString(folded(s)) }

// isStatusName recognises "Current status" and the like.
func isStatusName(name string) bool {
	head, _, _ := splitLabel(folded(name))
	return len(name) <= maxLabel && firstMatch(statusStems(), head, near) == Note
}

// isBackgroundName recognises "Context" and the like.
func isBackgroundName(name string) bool {
	head, _, _ := splitLabel(folded(name))
	return firstMatch(backgroundStems(), head, exact) == Note
}

// isLogName recognises "Progress", a date and the like.
func isLogName(name string) bool {
	name = folded(name)
	return len(name) <= maxLabel && (datedName().MatchString(name) || firstMatch(logStems(), name, near) == Note)
}

// reportedField says whether a line of a status or a log reports a check or
// finished work.
func reportedField(line string) Field {
	line = folded(line)
	label, _ := splitLabelled(line)
	isShort := utf8.RuneCountInString(line) <= maxLabel // a paragraph says several things
	switch {
	case deedOpening().MatchString(line):
		return Completed
	case isShort && reportsCheck(line):
		return Verification
	case doubtWord().MatchString(line) || isStatusName(label):
		return Unplaced
	case isShort && doneEnding().MatchString(line), doneEnding().MatchString(label), doneEnding().MatchString(clauseEnd().Split(withoutAside(line), 2)[0]):
		return Completed
	}
	return Unplaced
}

// reportsCheck recognises a folded line that gives the outcome of a test or a build.
func reportsCheck(line string) bool {
	return checkWord().MatchString(line) && outcomeWord().MatchString(line)
}

// orderedField says whether a line that stands under no field gives an order.
func orderedField(line string) Field {
	line = folded(line)
	switch {
	case utf8.RuneCountInString(line) > maxLabel:
		return Unplaced
	case prohibition().MatchString(line) && !falseProhibition().MatchString(line):
		return Constraints
	case resumeOpening().MatchString(line):
		return Resume
	}
	return Unplaced
}

// splitLastLabel breaks a paragraph that ends like "It works. Next steps:" before
// its label.
func splitLastLabel(lines []string, isBrief bool) []string {
	last := len(lines) - 1
	if m := lastLabel().FindStringSubmatch(lines[last]); m != nil && classify(m[2], exact, isBrief) != Unplaced {
		return append(lines[:last:last], strings.TrimSpace(m[1]), m[2])
	}
	return lines
}
