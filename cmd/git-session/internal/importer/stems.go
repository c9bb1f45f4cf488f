package importer

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"git-session/cmd/git-session/internal/text"
)

// A wording lists, with commas between, the phrases that name a field.
type wording struct {
	field Field
	words string
}

// stems says which words name which field. The first match wins, so words that
// mislead come before those that they contain: "done criteria" before "done". An
// English word that ends in * is a stem. Other scripts match anywhere.
var stems = []wording{
	{neutral, "blocking prerequisite*, non blocking, code block*, building block*, legend, table of contents, " +
		"stop condition*, skip condition*, design document*"},
	{OutOfScope, "out of scope, not in scope, non goal*, nongoal*, non scope, won t do, will not do, not doing, exclusion*, " +
		"非スコープ, スコープ外, 対象外, 範囲外, やらないこと, 非対象, 非目標, 非目标, 范围外, 範圍外, 不在范围, " +
		"不在範圍, 不做, 범위 밖, 범위 외, 비목표, 제외"},
	{Acceptance, "acceptance criteri*, acceptance scenario*, acceptance, definition of done, dod, ac, done criteri*, " +
		"done when, success criteri*, exit criteri*, completion criteri*, 完了条件, 完了基準, 完了の定義, " +
		"受け入れ条件, 受け入れ基準, 受入条件, 受入基準, 受入れ条件, 成功基準, 達成条件, 验收, 驗收, 完成标准, " +
		"完成標準, 完成条件, 완료 기준, 완료 조건, 수용 기준, 인수 조건, 성공 기준"},
	{Goal, "next goal*, current goal*"},
	{Tried, "didn t work, did not work, doesn t work, does not work, not worked, hasn t worked, what failed, " +
		"failed approach*, failed attempt*, failure*, dead end*, deviation*, rejected, tried, abandoned, " +
		"ruled out, うまくいかなかった, 失敗, 試したこと, 試した, 却下, 失败, 尝试过, 嘗試過, 走不通, 실패, 시도"},
	{Todo, "not done, not yet*, not started, not completed, not implemented, incomplete, unfinished, 未完了, 未完成, " +
		"未実装, 未着手, 未対応, 미완료"},
	{Questions, "open question*, question*, uncertaint*, unknowns, unresolved, undecided, open decision*, " +
		"pending decision*, decision* needed, decision* awaited, decision* pending, 未解決, 未決, 疑問, 質問, " +
		"要確認, 確認事項, 待确认, 待確認, 未解决, 疑问, 待定, 미해결, 질문, 미결"},
	{Resume, "how to resume, resum*, orient*, read in order, read first, reading order, pick up, picking up, " +
		"start here, how to continue, to continue, continuation, 再開, 再开, 繼續, 继续, 恢复, 恢復, 接手, 이어받, " +
		"이어서, 재개"},
	{Next, "next step*, next action*, next, immediate*, do first, first action*, up next, upcoming, 次の, 次に, 次回, " +
		"次ステップ, 次アクション, ネクスト, 今後, 下一, 下次, 下步, 接下来, 接下來, 后续, 後續, 다음"},
	{Blocked, "blocker*, blocked, blocking, waiting on, waiting for, impediment*, stuck, ブロッカー, ブロック, 障害, " +
		"阻塞, 阻碍, 阻礙, 卡点, 막힌, 블로커, 차단"},
	{Decided, "decision*, decided, decide, design choice*, rationale, 決定, 决策, 決策, 决定, 判断, 결정"},
	{Caution, "trap*, gotcha*, watch out, learning*, learned, learnt, lesson*, caution*, caveat*, pitfall*, warning*, " +
		"known issue*, known problem*, known limitation*, known bug*, risk*, beware, don t, do not, 注意, " +
		"落とし穴, ハマり, 既知の, 学び, 教訓, 陷阱, 踩坑, 已知问题, 已知問題, 风险, 風險, 教训, 주의, 함정, " +
		"알려진"},
	{Verification, "verif*, test plan*, test status, test result*, sanity check*, validation, how to test, testing, tests, " +
		"build status, quality gate*, テスト結果, テスト状況, テスト計画, 検証, 動作確認, 確認方法, 验证, 驗證, " +
		"测试结果, 測試結果, 검증, 테스트 결과"},
	{Constraints, "constraint*, non negotiable*, must not, guardrail*, invariant*, 制約, 约束, 約束, 限制, 제약"},
	{Todo, "remain*, pending, what s left, what is left, left to*, todo*, to do, outstanding, open item*, open task*, " +
		"backlog, in progress, follow up*, action item*, 残存, 残って, 残タスク, 残作業, 残課題, 残り, やること, " +
		"進行中, 作業中, 剩余, 剩餘, 待辦, 待办, 待完成, 进行中, 남은, 할 일, 진행 중"},
	{Completed, "complet*, done, what works, what worked, what s working, accomplish*, achieve*, finished, implemented, " +
		"shipped, delivered, what i did, what we did, what was built, what changed, changes, work log, " +
		"progress so far, current progress, 完了, やったこと, 実装された, 実装済, 実施, 対応済, 成果, 作業内容, " +
		"変更内容, 機能しているか, 動作している, うまくいった, 完成, 更新内容, 更新內容, 已实现, 已實現, 已做, " +
		"완료, 한 일, 작업 내용, 변경 사항"},
	{Goal, "goal*, objective*, focus, purpose, mission, aim, current task, original task, 目的, 目標, 概要, ゴール, " +
		"目标, 목표, 목적"},
	{Deliverables, "deliverable*, 納品物, 交付物, 산출물"},
	{Scope, "in scope, scope, スコープ, 対象範囲, 范围, 範圍, 범위"},
	{overview, "description, overview, summary, problem statement, problem, user story, why this matters, motivation, " +
		"説明, 描述, 概述, 摘要, 개요, 설명"},
}

// briefStems are words that name a field only in a brief, and come first there.
var briefStems = []wording{
	{Deliverables, "deliverable*, outputs, expected output*, 成果物"},
	{Inputs, "input*, relevant files, related files, files to read, reference*, 入力, 参考, 参照, 関連ファイル, 输入, " +
		"輸入, 입력, 참고"},
	{Source, "source, 出典, 来源, 來源, 출처"},
	{Acceptance, "expected behavio*, expected result*, 期待する動作, 期待される"},
}

// fillers are words that add nothing to a heading's meaning.
const fillers = " a an the this that these of for to in on at and s i we you it is are was were be been has have what how key main important major critical" +
	" current currently recent recently latest last already still so far now today session sessions work works item items task tasks step steps" +
	" list made things thing overall future iteration iterations up user action local code list log notes "

type stem struct {
	field Field
	words []string // English
	piece string   // any other script
}

func compile(lists []wording) []stem {
	var compiled []stem
	for _, list := range lists {
		for phrase := range strings.SplitSeq(list.words, ", ") {
			if phrase[0] < unicode.MaxASCII {
				compiled = append(compiled, stem{field: list.field, words: strings.Fields(phrase)})
			} else {
				compiled = append(compiled, stem{field: list.field, piece: strings.ReplaceAll(phrase, " ", "")})
			}
		}
	}
	return compiled
}

var (
	generalStems = sync.OnceValue(func() []stem { return compile(stems) })
	stemsOfBrief = sync.OnceValue(func() []stem {
		general := generalStems()
		misleading := slices.IndexFunc(general, func(s stem) bool { return s.field == Goal })
		return slices.Concat(general[:misleading], compile(briefStems), general[misleading:])
	})
)

// A slack is how many words besides the stem a label may have and still name a field.
type slack int

const (
	exact slack = 0 // a label in front of a text, which may well be the text's own topic
	near  slack = 1 // a subheading, which overrides its parent
	loose slack = 6 // a heading with no field above it
)

// maxLabel is the most bytes that a heading can have and still name a field.
const maxLabel = 200

// classify returns the field that a heading or label names. Emoji, numbering and
// parentheses do not count, and a tail after a colon or dash counts only loosely.
func classify(label string, allowed slack, isBrief bool) Field {
	if len(label) > maxLabel {
		return Unplaced
	}
	candidates := generalStems()
	if isBrief {
		candidates = stemsOfBrief()
	}
	head, tail, aside := splitLabel(strings.ToLower(text.Normal(label)))
	parts := []string{head}
	if allowed == loose && !isNumbered(head) {
		parts = append(parts, tail)
	}
	if allowed == loose && !isASCII(head) { // a translation, as in "進捗 (Progress)"
		parts = append(parts, aside)
	}
	for _, part := range parts {
		words := strings.FieldsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) })
		if len(words) == 0 {
			continue
		}
		joined := strings.Join(words, "")
		for _, s := range candidates {
			if extra, ok := s.match(words, joined); ok && extra <= allowed && (s.field != overview && s.field != Source || extra <= near) {
				return s.field
			}
		}
	}
	return Unplaced
}

// isNumbered recognises "Phase 3" and the like, whose tail is a name.
func isNumbered(head string) bool {
	words := strings.FieldsFunc(head, func(r rune) bool { return !unicode.IsLetter(r) })
	return len(words) == 1 && strings.ContainsAny(head, "0123456789") &&
		strings.Contains(" phase step task plan story stage wave milestone フェーズ 阶段 階段 단계 ", " "+words[0]+" ")
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
}

func splitLabel(label string) (head, tail, aside string) {
	if before, rest, ok := strings.Cut(label, "("); ok && strings.ContainsFunc(before, unicode.IsLetter) {
		inside, after, _ := strings.Cut(rest, ")")
		label, aside = before+after, inside
	}
	head = label
	for _, separator := range []string{":", "—", "–", " - ", " -- "} {
		if before, after, ok := strings.Cut(label, separator); ok && len(before) < len(head) && strings.ContainsFunc(before, unicode.IsLetter) {
			head, tail = before, after
		}
	}
	return head, tail, aside
}

// match reports whether a label holds the stem, and how much else it says.
func (s stem) match(words []string, joined string) (extra slack, ok bool) {
	if s.piece != "" {
		if !strings.Contains(joined, s.piece) {
			return 0, false
		}
		// About three characters make a word.
		return slack((utf8.RuneCountInString(joined) - utf8.RuneCountInString(s.piece)) / 3), true
	}
	for start := 0; start+len(s.words) <= len(words); start++ {
		if words[start][0] == s.words[0][0] && slices.EqualFunc(s.words, words[start:start+len(s.words)], matchesWord) {
			for _, word := range slices.Concat(words[:start], words[start+len(s.words):]) {
				if !strings.Contains(fillers, " "+word+" ") {
					extra++
				}
			}
			return extra, true
		}
	}
	return 0, false
}

func matchesWord(pattern, word string) bool {
	if prefix, isStem := strings.CutSuffix(pattern, "*"); isStem {
		return strings.HasPrefix(word, prefix)
	}
	return word == pattern
}
