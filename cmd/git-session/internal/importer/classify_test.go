package importer

import (
	"slices"
	"strings"
	"testing"
)

func TestWordings(t *testing.T) {
	for _, c := range []struct {
		allowed slack
		want    Field
		labels  string
	}{
		{loose, Completed, "Resolved blockers|Recent work|Implementation summary|直したこと|已解决的问题|최근 변경"},
		{loose, Next, "Where to go from here|Priorities|これからやること|次工程|明日计划"},
		{loose, Todo, "Loose ends|To be implemented|Not verified|積み残し|尚未处理|미착수|향후 계획|今後の課題"},
		{loose, Caution, "Sharp edges|Tech debt|懸念事項|배운 점"},
		{loose, Resume, "Prompt for the next session|Where to look next|What to read next|まず読むファイル|阅读顺序|새 세션 시작 시"},
		{loose, Verification, "CI status|テスト|自测|빌드 상태"},
		{loose, Decided, "Trade-offs|Answered questions|決めたこと|技术选型|정한 것"},
		{loose, Questions, "Decisions to make|不明点|需要决定|결정할 것"},
		{loose, Blocked, "On hold|承認待ち|障碍|대기 중"},
		{loose, Tried, "False starts|ダメだったこと|放弃的方案|폐기한 접근"},
		{loose, Goal, "The ask|Working on|やりたいこと|任务描述"},
		{loose, Constraints, "Do not touch|ルール|硬性要求|지켜야 할 것"},
		{loose, Acceptance, "What done looks like|終了条件|通过标准|통과 기준"},
		{loose, OutOfScope, "Outside the scope|含めないもの|暂不考虑|비범위"},
		{loose, Constraints, "Coding standards|コミットメッセージのルール|日志输出规范|브랜치 이름 규칙"},
		{loose, Verification, "Acceptance evidence|画面遷移のテスト|验收结果|검증 완료"},
		{loose, Blocked, "製粉所からの連絡待ち"},
		{loose, Unplaced, "ルールエンジン|待ち行列|Risk engine|Decision tree module|Completion date|完了日|完成度|测试账号|완료율|Priority"},
		{exact, Goal, "Step 1 の目的|Phase 2 goal|第一阶段目标|2단계 목표|最终目标"},
		{exact, Todo, "剩余工作|残りのタスク|남은 작업"},
		{exact, Unplaced, "剩余分支|剩余内存|残り容量|Step 1|Important|テスト"},
	} {
		for label := range strings.SplitSeq(c.labels, "|") {
			if got := classify(label, c.allowed, false); got != c.want {
				t.Errorf("classify(%q, %d) = %q, want %q", label, c.allowed, got, c.want)
			}
		}
	}
}

func TestGoalInBackground(t *testing.T) {
	for heading, want := range map[string]bool{"背景": true, "Context": true, "Ovens": false} {
		doc, err := Parse("# Bakery\n\n## "+heading+"\n- Step 1 の目的: パンを焼く\n", false)
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.ContainsFunc(doc.Entries, func(e Entry) bool { return e.Field == Goal }); got != want {
			t.Errorf("under %q: has a goal = %v, want %v", heading, got, want)
		}
	}
}
