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
// with nothing but fillers around it. Other scripts match within words too, and there
// a phrase that begins with … counts only at the end, after a modifier of any length.
var stems = []wording{
	{neutral, "blocking prerequisite*, non blocking, code block*, building block*, legend, table of contents, " +
		"stop condition*, skip condition*, design document*, next js, failure handling, 실패 처리, 失败处理, " +
		"auto complet*, complete file*, complete list, complete example*, complete guide, complete reference, 注意力, " +
		"自动完成, 자동 완성"},
	{Changed, "=changed files, =files changed, =modified files, =files modified, =files touched, =touched files, =files created, =new files, " +
		"=変更ファイル, =変更したファイル, =変更されたファイル, =修改的文件, =修改文件, =变更文件, =變更檔案, =변경 파일, =변경된 파일, =수정된 파일"},
	{OutOfScope, "out of scope, not in scope, non goal*, nongoal*, non scope, won t do, will not do, not doing, " +
		"exclusion*, not included, =excluded, 非スコープ, スコープ外, 対象外, 範囲外, やらないこと, 非対象, 非目標, " +
		"非目标, 范围外, 範圍外, 不在范围, 不在範圍, 不做, 범위 밖, 범위 외, 비목표, 제외, 含まないもの, 不包含, " +
		"하지 않을, outside scope, outside the scope, outside of scope, not part of, won t fix, what this is not, " +
		"=not covered, descoped, やらない, 含めない, 対応しない, 扱わない, 不考虑, 不考慮, 不涉及, 不包括, 비범위, " +
		"안 하는 것, 하지 않는 것, " +
		"what it is not, not in this, 不在当前范围, 不在本次范围, 今回は対象外"},
	{Verification, "acceptance evidence, acceptance result*, 検証完了, テスト完了, 验收证据, 验收结果, 驗收結果, 验证完成, " +
		"测试完成, 검증 완료, 테스트 완료"},
	{Acceptance, "acceptance criteri*, acceptance scenario*, acceptance, definition of done, dod, ac, done criteri*, " +
		"done when, success criteri*, exit criteri*, completion criteri*, done means, completion condition*, 完了条件, " +
		"完了基準, 完了の定義, 受け入れ条件, 受け入れ基準, 受入条件, 受入基準, 受入れ条件, 成功基準, 達成条件, 验收, 驗收, " +
		"完成标准, 完成標準, 完成条件, 완료 기준, 완료 조건, 수용 기준, 인수 조건, 성공 기준, 合格条件, 受け入れテスト, " +
		"成功标准, 完成定义, 완료 정의, 수락 기준, 인수 기준, done looks like, success looks like, know it s done, " +
		"criteria for success, pass criteri*, =complete when, definition of success, 成功条件, 終了条件, 合格基準, " +
		"完了判定, 受け入れ要件, 通过标准, 通過標準, 完成判定, 完成的定义, 成功標準, 통과 기준, 성공 조건, 종료 조건, " +
		"완료 판정, 완료의 정의, " +
		"到達状態, 합격 기준"},
	{Goal, "next goal*, current goal*, what we re building, what we are building, what we re doing, " +
		"desired outcome*, original request, in flight task, task in flight, 作るもの, 何を作る, 任务名称, " +
		"やりたいこと, 実現したい, 狙い, ねらい, 任务描述, 任務描述, 하려는"},
	{Tried, "didn t work, did not work, doesn t work, does not work, not worked, hasn t worked, what failed, " +
		"failed approach*, failed attempt*, dead end*, deviation*, rejected, tried, abandoned, ruled out, =failure*, " +
		"=failed, =attempt*, discarded, alternatives considered, not to retry, うまくいかなかった, 失敗, 試したこと, " +
		"試した, 却下, 失败, 尝试过, 嘗試過, 走不通, 실패, 시도, 不採用, 試行錯誤, 試行記録, 試行結果, 已尝试, 无效, 안 된 방법, went wrong, " +
		"didn t help, did not help, false start*, wrong turn*, that failed, failed experiment*, disproved, disproven, " +
		"unsuccessful, not retry, t retry, =attempted, approaches attempted, ダメだった, だめだった, 駄目だった, " +
		"効果がなかった, 効かなかった, 見送った, 採用しなかった, 試してみた, 已排除, 放弃的, 放棄的, 否决, 否決, 试过, " +
		"試過, 行不通, 弯路, 폐기한, 안 됐던, 안 통한, 기각, 해 본 것"},
	{Todo, "not done, not yet*, not started, not completed, not implemented, incomplete, unfinished, " +
		"not finished, not been done, isn t done, 未完了, 未完成, 未実装, 未着手, 未対応, 미완료, 未実施, 実施予定, " +
		"未实现, 未實現, 未做, 미구현, to be done, to be implemented, to be completed, to be built, to be fixed, " +
		"not built, not fixed, not verified, not tested, needs doing, left undone, 未修正, 未検証, ていないこと, 実装予定, " +
		"未验证, 未驗證, 未开始, 未開始, 未修复, 未处理, 尚未, 还没, 還沒, 待实现, 待實現, 待實作, 待开发, 待開發, 待修复, " +
		"待验证, 미착수, 미검증, 구현 예정, 안 한 것, 못 한 것"},
	{Completed, "=resolved blocker*, =blockers resolved, =resolved issue*, =issues resolved, =resolved problem*, " +
		"=fixed issue*, =issues fixed, =fixed bug*, 解決済, 已解决, 已解決, 해결된, 해결한, became true, what got built, " +
		"=changes made, =actions taken, =improvements made, =features added, =problems solved, session did, " +
		"=work performed, summary of changes, summary of work, 今回の変更, 直したこと, できたこと, できていること, " +
		"終わったこと, 追加した, 修正した, 実装した, 対応した, 行ったこと, 作ったもの, 本次变更, 本次變更, 本次更新, " +
		"本轮改动, 主要改动, 已上线, 修复内容, 已交付, 已實作, 핵심 변경, 주요 변경, 수정한, 구현한, 추가된, 작업한, " +
		"반영 사항, 변경 내역, 끝난, 만들어진, 만든 것, 고친, 고쳐 놓은, verified progress, " +
		"=successes, branch did, 做完, 最近变更, 最近變更"},
	{Decided, "resolved question*, answered question*, questions answered, questions resolved, =choices made, " +
		"chosen approach*, we chose, =settled, =locked in, =agreed, 決まっている, 決めたこと, 決まったこと, 合意事項, 確定事項, 已确定, 已確定, " +
		"已定, 합의, 정한 것, 정해진"},
	{Questions, "open question*, question*, uncertaint*, unknowns, unresolved, undecided, open decision*, " +
		"pending decision*, decision* needed, decision* awaited, decision* pending, to decide, to be decided, " +
		"needs decision, need* clarif*, 未解決, 未決, 疑問, 質問, 要確認, 確認事項, 待确认, 待確認, 未解决, 疑问, 待定, " +
		"미해결, 질문, 미결, 判断待ち, 要判断, 要検討, 検討事項, 未確定, 待决, 待決, 开放问题, 결정 필요, 확인 필요, " +
		"결정 대기, open point*, your input, need* input, =to confirm, to be confirmed, to clarify, ambiguit*, " +
		"decision* to make, decision* required, decisions for you, decisions for the owner, decisions for the user, " +
		"awaiting decision*, =to discuss, 不明点, 不確実, 相談したい, 相談事項, 確認したい, 決めること, 決めるべき, " +
		"待讨论, 待討論, 需要确认, 需确认, 需要確認, 需要决定, 需要决策, 待澄清, 未确定, 未决, 待解决, 待解決, 논의 필요, " +
		"열린 결정, 궁금한, 결정할, 결정해야, 결정이 필요, 확인이 필요, 미확정"},
	{Next, "next step*, next action*"},
	{Resume, "how to resume, resum*, orient, orienting, =orientation, =quick orientation, read in order, read first, reading order, pick up, picking up, " +
		"start here, how to continue, to continue, continuation, restart point, pickup, where to start, first read, 再開, " +
		"再开, 繼續, 继续, 恢复, 恢復, 接手, 이어받, 이어서, 재개, 最初に読む, 先读, 先讀, 먼저 읽, 이어가, " +
		"read these first, read this first, required reading, up to speed, start* the next session, start* next session, " +
		"start* a new session, start for next session, start for the next session, prompt for next, prompt for the next, " +
		"next session prompt, next session start*, まず読む, 続きから, 次回の始め方, セッション開始時, 読む順, 会话启动, " +
		"新会话, 新對話, 必读文, 必讀文, 阅读顺序, 閱讀順序, 세션 시작 시, 세션 시작 방법, 읽는 순서, 읽을 순서, " +
		"start of session, look next, read next, 継続方法, kickoff prompt, starter prompt, 開始プロンプト, 启动提示, 시작용, 시작 프롬프트"},
	{Next, "next priorit*, immediate*, do first, first action*, up next, upcoming, next item*, " +
		"first thing*, 次ステップ, 次アクション, ネクスト, 今後, 下步, 接下来, 接下來, 后续, 後續, 次にやる, 次のステップ, " +
		"次のアクション, 最優先, 下一步, 다음 단계, 바로 할, 먼저 할, go from here, to do now, first task, path forward, " +
		"way forward, 次やる, これから, 優先タスク, 明日の, 推奨アクション, 优先事项, 建议行动, 明日计划, 立即执行, 향후, " +
		"앞으로, 후속 작업, 내일 할, " +
		"doing today, 最初のタスク, 第一件事, 지금 할 일"},
	{Blocked, "blocker*, blocked, blocking, waiting on, waiting for, impediment*, stuck, awaiting, human action*, " +
		"ブロッカー, ブロック, 障害, 阻塞, 阻碍, 阻礙, 卡点, 막힌, 블로커, 차단, 詰まって, 卡住, 卡在, 受阻, 막힘, 막혀, " +
		"블로킹, roadblock*, obstacle*, cannot proceed, can t proceed, holding us up, need* human, user action required, " +
		"対応待ち, 承認待ち, 返答待ち, 回答待ち, 操作待ち, 困っている, 等待用户, 障碍, 障礙, 장애물, 승인 대기"},
	{Constraints, "do not touch, don t touch, do not change, do not modify, do not break, never do, やってはいけない, " +
		"してはいけない, 触ってはいけない, 不要修改, 하지 말, 건드리지, rules of engagement, project rule*, hard limit*, " +
		"hard requirement*, non functional requirement*, 遵守, 守るべき, 非機能要件, 硬性, 紅線, 鐵律, 지켜야, 지킬 것, " +
		"준수 사항"},
	{Caution, "trap*, gotcha*, watch out, learning*, learned, learnt, lesson*, caution*, caveat*, pitfall*, " +
		"warning*, known issue*, known problem*, known limitation*, known bug*, risk*, beware, don t, do not, failure*, " +
		"quirk*, watch for, footgun*, landmine*, heads up, keep in mind, things to know, important note*, =discover*, " +
		"=insight*, =limitation*, =avoid, to avoid, 注意, 落とし穴, ハマり, 既知の, 学び, 教訓, 陷阱, 踩坑, 已知问题, " +
		"已知問題, 风险, 風險, 教训, 주의, 함정, 알려진, 気をつけ, 留意, 罠, 知見, リスク, 已知限制, 的坑, 坑点, 避坑, " +
		"经验, 유의, 알아둘, 知っておく, 须知, 교훈, 리스크, 위험, will bite, bite you, bit us, sharp edge*, to remember, " +
		"careful*, good to know, need to know, should know, be aware, common mistake*, はまりどころ, はまった, ハマった, " +
		"懸念, 気を付け, 提醒, 踩过, 踩過, 重要提示, 易错, 배운, 조심, 기억할, 제한 사항, 삽질, reality check*, つまず, …坑"},
	{Next, "next, 次の, 次に, 次回, 下一, 下次, 다음"},
	{Decided, "decision*, decided, decide, design choice*, rationale, 決定, 决策, 決策, 决定, 判断, 결정, 採用した, " +
		"方針, 取舍, 확정"},
	{Verification, "verif*, test plan*, test status, test result*, sanity check*, validation, how to test, testing, " +
		"tests, build status, quality gate*, test command*, test evidence, =test, =evidence, =checks, テスト結果, " +
		"テスト状況, テスト計画, 検証, 動作確認, 確認方法, 確認すること, 验证, 驗證, 测试结果, 測試結果, 검증, " +
		"테스트 결과, テスト方法, 確認済, 确认方法, 测试情况, 测试状态, 测试方法, 測試狀態, 확인 방법, 확인 포인트, " +
		"테스트 방법, 테스트 상태, smoke test*, ci status, checks run, how to check, =validated, =tested, test run*, " +
		"build and test, 確認結果, ビルド確認, 確認手順, テスト実行, 自测, 构建状态, 检查结果, 测试命令, 測試方式, " +
		"빌드 상태, 빌드 확인, 동작 확인, 확인 결과, 테스트 현황"},
	{Constraints, "constraint*, non negotiable*, not negotiable, must not, guardrail*, invariant*, =rules, hard rule*, ground rule*, " +
		"standing rule*, working rule*, workflow rule*, restriction*, forbidden, prohibited, 制約, 约束, 約束, 限制, 제약, 禁止, 厳守, 守ること, " +
		"红线, 铁律, 금지, " +
		"纪律, 紀律"},
	{Todo, "remain*, pending, what s left, what is left, left to*, todo*, to do, outstanding, open item*, " +
		"open task*, backlog, in progress, follow up*, action item*, =open, still open, still to*, yet to, =wip, " +
		"future work, 残存, 残って, 残タスク, 残作業, 残課題, 残り, やること, 進行中, 作業中, 剩余, 剩餘, 待辦, 待办, " +
		"待完成, 进行中, 남은, 할 일, 진행 중, 残件, 残項目, 遗留, 遺留, 待处理, 待處理, 待做, 잔여, 해야 할, " +
		"what s missing, what is missing, still need*, still missing, loose end*, open thread*, =needs work, in flight, " +
		"leftover*, left over, open loop*, needs to happen, =doing, 途中の, 積み残し, 持ち越し, 仕掛, やり残, 着手中, 待优化, 待改进, 正在进行, =작업 중, 남아 있는, " +
		"잔존"},
	{Completed, "complet*, done, what works, what worked, what s working, accomplish*, achieve*, finished, " +
		"implemented, shipped, delivered, what i did, what we did, what was built, what changed, work log, " +
		"progress so far, current progress, =changes, what happened, what landed, what was fixed, what was added, " +
		"what we built, what i built, what i changed, what we changed, =fixes, bugs fixed, fixes applied, session history, " +
		"完了, やったこと, 実装された, 実装済, 実施, 対応済, 成果, 作業内容, 変更内容, 作業履歴, 작업 내역, " +
		"機能しているか, 動作している, うまくいった, 完成, 更新内容, 更新內容, 已实现, 已實現, 已做, 완료, 한 일, " +
		"작업 내용, 변경 사항, 変更点, 修正内容, 対応内容, 実装内容, 做了什么, 做了什麼, 已修复, 本次改动, 本次修改, " +
		"한 것, 수행한, 구현된, 구현 내용, 수정 내용, " +
		"動いているもの, 해 둔, 已落地, 已经做, 已經做"},
	{Goal, "goal*, objective*, focus, purpose, mission, aim, current task, original task, active task, " +
		"current work, 目的, 目標, 概要, ゴール, 目标, 목표, 목적, 現在のタスク, 当前任务, 當前任務, 현재 작업, " +
		"フォーカス, 現在の焦点, 工作重点, 当前焦点, 当前重点, 當前重點, 지금 작업, 포커스"},
	{Deliverables, "deliverable*, 納品物, 交付物, 산출물"},
	{Scope, "in scope, scope, スコープ, 対象範囲, 范围, 範圍, 범위"},
	{overview, "description, overview, summary, problem statement, problem, user story, why this matters, motivation, " +
		"説明, 描述, 概述, 摘要, 개요, 설명"},
}

// headingStems are words too common to trust in a label, as in "Priority: high", or to
// override a field above. They name a field only as a short heading with no other.
var headingStems = []wording{
	{Verification, "test coverage, =qa, =ci, =proof, =gate*, test case*, =build health, =quality checks, …テスト, =确认, …测试, " +
		"…測試, 测试覆盖, …테스트, 확인 상태"},
	{Resume, "before you start, before starting, =cold start, " +
		"look first, pick this up, =必读, =必讀, =필독, =시작 방법, 最初にやる"},
	{Questions, "=open issue*, =unclear, =tbd, =論点, =미정, 논의 사항"},
	{Next, "=priorities, top priority, recommended order, =action plan, tomorrow, going forward, =recommendations, =予定, " +
		"直近の予定, 作業予定, =예정"},
	{Blocked, "=on hold, =waiting, …待ち, …대기 중"},
	{Todo, "=deferred, =later, =missing, =gaps, nice to have*, untested, future improvement*, " +
		"future enhancement*, =保留, 保留中, =暂缓, 未来计划, =보류, 추후"},
	{Tried, "reverted, =experiments, =ボツ"},
	{Caution, "known gap*, tech debt, technical debt, issue* encountered, problem* encountered, error* encountered, " +
		"=findings, concerns, =tips, surprises, reminders, troubleshooting, =important, =remember, =challenges, " +
		"workarounds, =発見, 分かったこと, わかったこと, 気づき, トラブル, トラブルシューティング, 問題点, 技術的負債, =重要, =发现, =發現, " +
		"遇到的问题, 遇到的問題, 存在的问题, 当前问题, 技术债, =警告, 세션 학습, 트러블슈팅, 문제점, 기술 부채, " +
		"=발견, =중요"},
	{Decided, "trade off*, tradeoff*, agreed, =adrs, =conclusion*, 技術選定, 技术选型, 技術選型, =結論, =结论, " +
		"设计选择, 방침, =결론"},
	{Constraints, "conventions, =boundaries, rules, =principles, coding standard*, code standard*, coding guideline*, " +
		"working agreement*, workflow preference*, …ルール, 規約, …规则, …規則, …规范, …規範, …约定, …原则, …原則, " +
		"…규칙, …원칙, …컨벤션"},
	{Completed, "=recent work, =latest work, =work this session, =this session, =last session, =previous session, " +
		"=what s new, what exists, already in place, =merged, merged prs, landed, =resolved, =fixed, =added, =built, " +
		"working features, implementation summary, recent commits, 本日の作業, 今日の作業, " +
		"今回の作業, 前回の作業, 直近の作業, 最近の変更, 直近の変更, 本轮工作, 本次工作, 今日工作, 最近更新, 最近改动, " +
		"新增, 이번 세션 작업, 이번 작업, 오늘 작업, 최근 작업, 최근 변경"},
	{Goal, "=the task, =the ask, =intent, =vision, =what this is, working on, =what we want, 要做什么"},
}

// briefStems are words that name a field only in a brief, and come first there.
var briefStems = []wording{
	{Deliverables, "deliverable*, outputs, expected output*, 成果物, =出力, =输出, =輸出, =출력"},
	{Inputs, "input*, relevant files, related files, files to read, reference*, 入力, 参考, 参照, 関連ファイル, 输入, " +
		"輸入, 입력, 참고"},
	{Source, "source, 出典, 来源, 來源, 출처"},
	{Acceptance, "expected behavio*, expected result*, 期待する動作, 期待される"},
	{Scope, "=requirement*, functional requirement*, technical requirement*, required behavio*, may change, allowed files, allowed paths, " +
		"変更してよい, 允许修改, 수정 가능, what to build, 要件, 需求, 요구 사항"},
}

// statusNames are the headings of an account of the present state.
var statusNames = []wording{
	{Note, "=status, =state, project status, project state, where we are, where things stand, where we left off, " +
		"現状, 現在の状, 現在地, ステータス, 当前状态, 當前狀態, 现状, 現狀, 현재 상태, 지금 상태, 현황, " +
		"current position, current phase, current implementation, " +
		"…状況, 現在のフェーズ, 現在の実装, 当前实现, 当前阶段, 當前階段, 到哪, 현재 단계, 마지막 상태"},
}

// backgroundNames are the headings of what a whole document is about.
var backgroundNames = []wording{
	{Note, "background, context, overview, summary, 背景, 前提, 基本情報, 基本信息, 概述, 배경, 개요"},
}

// logNames are the headings of an account of what has been going on.
var logNames = []wording{
	{Note, "progress, history, summary, updates, timeline, changelog, daily, log, 進捗, 経緯, 履歴, 作業ログ, 作業記録, 进度, 進度, " +
		"进展, 進展, 日志, 总结, 진행 상황, 경과, 이력, 요약"},
}

// fillers are words that add nothing to a heading's meaning.
const fillers = " a an the this that these of for to in on at and s i we you it is are was were be been has have what how key main important major critical" +
	" current currently recent recently latest last already still so far now today session sessions work works items task tasks step steps" +
	" list made things thing overall future iteration iterations up user action local code list log notes" +
	" recommended suggested proposed possible exact top other additional some my our owner "

// fillerPieces are the fillers of the other scripts, each before any that it contains.
const fillerPieces = "セッション タスク リスト ポイント について こと もの 事項 項目 内容 一覧 作業 状況 状態 結果 方法 手順 条件 機能 課題 問題 今回 本日 現在 重要 主な した する 済み べき メモ 点 の な 済 " +
	"事项 项目 內容 任务 任務 工作 列表 清单 清單 情况 情況 状态 狀態 结果 方式 步骤 步驟 计划 計畫 建议 建議 功能 问题 记录 标准 標準 本次 本轮 当前 當前 目前 关键 關鍵 主要 核心 的 已 了 项 項 " +
	"메모 사항 항목 작업 내용 목록 상태 결과 방법 단계 계획 기능 문제 이슈 과제 세션 이번 현재 주요 핵심 중요 것 들 점 된 됨 한 할 일 인"

// After a stem, these make a label the name of a thing or a figure: "risk engine", "完了日".
const (
	thingWords  = " api component module widget parser schema engine service class handler endpoint model page screen button styles date time percentage rate "
	thingPieces = " 日 日時 日期 度 率 数 數 者 时间 時間 分支 ブランチ 画面 页面 模块 율 률 도 일시 날짜 시간 브랜치 화면 "
)

// Before a stem, or in the other scripts after it, these make it a point in time.
const (
	timeWords = " after before once when until "
	timeSigns = "後后前후전"
)
