package importer

// A wording lists, with commas between, the phrases that name a field.
type wording struct {
	field Field
	words string
}

// stems says which words name which field. The first match wins, so words that
// mislead come before those that they contain: "done criteria" before "done", and
// "traps" before the "next" of "traps for the next session".
//
// An English word that ends in * is a stem. A phrase that begins with = counts only
// with nothing but fillers around it. Other scripts match anywhere.
var stems = []wording{
	{neutral, "blocking prerequisite*, non blocking, code block*, building block*, legend, table of contents, " +
		"stop condition*, skip condition*, design document*, next js, failure handling, 실패 처리, 失败处理"},
	{OutOfScope, "out of scope, not in scope, non goal*, nongoal*, non scope, won t do, will not do, not doing, " +
		"exclusion*, not included, =excluded, 非スコープ, スコープ外, 対象外, 範囲外, やらないこと, 非対象, 非目標, 非目标, " +
		"范围外, 範圍外, 不在范围, 不在範圍, 不做, 범위 밖, 범위 외, 비목표, 제외, 含まないもの, 不包含, 하지 않을"},
	{Acceptance, "acceptance criteri*, acceptance scenario*, acceptance, definition of done, dod, ac, done criteri*, " +
		"done when, success criteri*, exit criteri*, completion criteri*, done means, completion condition*, 完了条件, " +
		"完了基準, 完了の定義, 受け入れ条件, 受け入れ基準, 受入条件, 受入基準, 受入れ条件, 成功基準, 達成条件, 验收, 驗收, " +
		"完成标准, 完成標準, 完成条件, 완료 기준, 완료 조건, 수용 기준, 인수 조건, 성공 기준, 合格条件, 受け入れテスト, " +
		"成功标准, 完成定义, 완료 정의, 수락 기준, 인수 기준"},
	{Goal, "next goal*, current goal*, what we re building, what we are building, what we re doing"},
	{Tried, "didn t work, did not work, doesn t work, does not work, not worked, hasn t worked, what failed, " +
		"failed approach*, failed attempt*, dead end*, deviation*, rejected, tried, abandoned, ruled out, =failure*, " +
		"=failed, =attempt*, discarded, alternatives considered, not to retry, うまくいかなかった, 失敗, 試したこと, " +
		"試した, 却下, 失败, 尝试过, 嘗試過, 走不通, 실패, 시도, 不採用, 試行錯誤, 已尝试, 无效, 안 된 방법"},
	{Todo, "not done, not yet*, not started, not completed, not implemented, incomplete, unfinished, not finished, " +
		"not been done, isn t done, 未完了, 未完成, 未実装, 未着手, 未対応, 미완료, 未実施, 実施予定, 未实现, 未實現, 未做, " +
		"미구현"},
	{Questions, "open question*, question*, uncertaint*, unknowns, unresolved, undecided, open decision*, " +
		"pending decision*, decision* needed, decision* awaited, decision* pending, to decide, to be decided, " +
		"needs decision, need* clarif*, 未解決, 未決, 疑問, 質問, 要確認, 確認事項, 待确认, 待確認, 未解决, 疑问, 待定, " +
		"미해결, 질문, 미결, 判断待ち, 要判断, 要検討, 検討事項, 未確定, 待决, 待決, 开放问题, 결정 필요, 확인 필요, " +
		"결정 대기"},
	{Resume, "how to resume, resum*, orient*, read in order, read first, reading order, pick up, picking up, start here, " +
		"how to continue, to continue, continuation, restart point, pickup, where to start, first read, 再開, 再开, 繼續, " +
		"继续, 恢复, 恢復, 接手, 이어받, 이어서, 재개, 最初に読む, 先读, 先讀, 먼저 읽, 이어가"},
	{Next, "next step*, next action*, immediate*, do first, first action*, up next, upcoming, next item*, first thing*, " +
		"次ステップ, 次アクション, ネクスト, 今後, 下步, 接下来, 接下來, 后续, 後續, 次にやる, 次のステップ, " +
		"次のアクション, 最優先, 下一步, 다음 단계, 바로 할, 먼저 할"},
	{Blocked, "blocker*, blocked, blocking, waiting on, waiting for, impediment*, stuck, awaiting, human action*, " +
		"ブロッカー, ブロック, 障害, 阻塞, 阻碍, 阻礙, 卡点, 막힌, 블로커, 차단, 詰まって, 卡住, 卡在, 受阻, 막힘, 막혀, " +
		"블로킹"},
	{Caution, "trap*, gotcha*, watch out, learning*, learned, learnt, lesson*, caution*, caveat*, pitfall*, warning*, " +
		"known issue*, known problem*, known limitation*, known bug*, risk*, beware, don t, do not, failure*, quirk*, " +
		"watch for, footgun*, landmine*, heads up, keep in mind, things to know, important note*, =discover*, =insight*, " +
		"=limitation*, =avoid, to avoid, 注意, 落とし穴, ハマり, 既知の, 学び, 教訓, 陷阱, 踩坑, 已知问题, 已知問題, 风险, " +
		"風險, 教训, 주의, 함정, 알려진, 気をつけ, 留意, 罠, 知見, リスク, 已知限制, 的坑, 坑点, 避坑, 经验, 유의, 알아둘, 知っておく, 须知, 교훈, " +
		"리스크, 위험"},
	{Next, "next, 次の, 次に, 次回, 下一, 下次, 다음"},
	{Decided, "decision*, decided, decide, design choice*, rationale, 決定, 决策, 決策, 决定, 判断, 결정, 採用した, " +
		"方針, 取舍, 확정"},
	{Verification, "verif*, test plan*, test status, test result*, sanity check*, validation, how to test, testing, " +
		"tests, build status, quality gate*, test command*, test evidence, =test, =evidence, =checks, テスト結果, " +
		"テスト状況, テスト計画, 検証, 動作確認, 確認方法, 確認すること, 验证, 驗證, 测试结果, 測試結果, 검증, 테스트 결과, テスト方法, " +
		"確認済, 确认方法, 测试情况, 测试状态, 测试方法, 測試狀態, 확인 방법, 확인 포인트, 테스트 방법, 테스트 상태"},
	{Constraints, "constraint*, non negotiable*, must not, guardrail*, invariant*, =rules, hard rule*, ground rule*, " +
		"standing rule*, working rule*, workflow rule*, restriction*, 制約, 约束, 約束, 限制, 제약, 禁止, 厳守, 守ること, " +
		"红线, 铁律, 금지"},
	{Todo, "remain*, pending, what s left, what is left, left to*, todo*, to do, outstanding, open item*, open task*, " +
		"backlog, in progress, follow up*, action item*, =open, still open, still to*, yet to, =wip, future work, 残存, 残って, " +
		"残タスク, 残作業, 残課題, 残り, やること, 進行中, 作業中, 剩余, 剩餘, 待辦, 待办, 待完成, 进行中, 남은, 할 일, " +
		"진행 중, 残件, 残項目, 遗留, 遺留, 待处理, 待處理, 待做, 잔여, 해야 할"},
	{Completed, "complet*, done, what works, what worked, what s working, accomplish*, achieve*, finished, implemented, " +
		"shipped, delivered, what i did, what we did, what was built, what changed, work log, progress so far, " +
		"current progress, =changes, what happened, what landed, what was fixed, what was added, what we built, " +
		"what i built, what i changed, what we changed, =fixes, bugs fixed, fixes applied, session history, 完了, " +
		"やったこと, 実装された, 実装済, 実施, 対応済, 成果, 作業内容, 変更内容, 作業履歴, 작업 내역, 機能しているか, 動作している, " +
		"うまくいった, 完成, 更新内容, 更新內容, 已实现, 已實現, 已做, 완료, 한 일, 작업 내용, 변경 사항, 変更点, 修正内容, " +
		"対応内容, 実装内容, 做了什么, 做了什麼, 已修复, 本次改动, 本次修改, 한 것, 수행한, 구현된, 구현 내용, 수정 내용"},
	{Goal, "goal*, objective*, focus, purpose, mission, aim, current task, original task, active task, current work, " +
		"目的, 目標, 概要, ゴール, 目标, 목표, 목적, 現在のタスク, 当前任务, 當前任務, 현재 작업"},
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
	{Scope, "=requirement*, functional requirement*, what to build, 要件, 需求, 요구 사항"},
}

// statusNames are the headings of an account of the present state.
var statusNames = []wording{
	{Note, "=status, =state, project status, project state, where we are, where things stand, where we left off, " +
		"現状, 現在の状, 現在地, ステータス, 当前状态, 當前狀態, 现状, 現狀, 현재 상태, 지금 상태, 현황"},
}

// logNames are the headings of an account of what has been going on.
var logNames = []wording{
	{Note, "progress, history, summary, updates, timeline, changelog, daily, 進捗, 経緯, 履歴, 作業ログ, 作業記録, 进度, 進度, " +
		"进展, 進展, 日志, 总结, 진행 상황, 경과, 이력, 요약"},
}

// fillers are words that add nothing to a heading's meaning.
const fillers = " a an the this that these of for to in on at and s i we you it is are was were be been has have what how key main important major critical" +
	" current currently recent recently latest last already still so far now today session sessions work works items task tasks step steps" +
	" list made things thing overall future iteration iterations up user action local code list log notes" +
	" recommended suggested proposed possible exact top other additional some my our "
