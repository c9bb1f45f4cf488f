package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestClean(t *testing.T) {
	for input, want := range map[string]string{
		"plain\ttext\n":                    "plain\ttext\n",
		"\x1b[1;31mred\x1b[0m":             "red",
		"\x1b]0;title\adone":               "done",
		"\x1b]8;;http://x\x1b\\link":       "link",
		"a\r\nb\rc\u2028d":                 "a\nb\nc\nd",
		"safe\u202egnp.exe\u009b2J\x00end": "safegnp.exe2Jend",
		"bad \xff byte":                    "bad \ufffd byte",
		"👩‍💻 日本語":                          "👩‍💻 日本語",
	} {
		if got := Clean(input); got != want {
			t.Errorf("Clean(%q) = %q, want %q", input, got, want)
		}
	}
}

func TestCleanLeavesNothingUnsafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{"\x1b", "[", "]", "m", "1", "\a", "\r", "\xc2", "\x9b", "é", "\\"})).Draw(t, "parts")
		if got := Clean(strings.Join(parts, "")); !utf8.ValidString(got) || strings.ContainsFunc(got, isUnsafe) {
			t.Fatalf("Clean left %q", got)
		}
	})
}

func TestNormal(t *testing.T) {
	for _, pair := range [][2]string{{"cafe\u0301", "café"}, {" a\u3000\n b ", "a b"}, {"ＡＰＩ（ｖ２）", "API(v2)"}, {"ｶﾞｲﾄﾞ", "ガイド"}} {
		if Normal(pair[0]) != Normal(pair[1]) {
			t.Errorf("%q and %q differ", pair[0], pair[1])
		}
	}
	if Normal("x²") == Normal("x2") || Normal("US") == Normal("us") {
		t.Error("texts with different meanings are the same")
	}
}

func TestShortenCutsBetweenCharacters(t *testing.T) {
	characters := []string{"a", "日", "か\u3099", "👩‍💻"}
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom(characters)).Draw(t, "parts")
		limit := rapid.IntRange(0, 60).Draw(t, "limit")
		got := Shorten(strings.Join(parts, ""), limit)
		rest := strings.TrimSuffix(got, ellipsis)
		for _, part := range parts {
			if !strings.HasPrefix(rest, part) {
				break
			}
			rest = rest[len(part):]
		}
		if len(got) > limit || rest != "" {
			t.Fatalf("Shorten(%d) = %q", limit, got)
		}
	})
}

func TestDecode(t *testing.T) {
	const want = "# 次の作業\n- テスト\n"
	crlf := strings.ReplaceAll(want, "\n", "\r\n")
	inputs := []string{want, crlf, "\ufeff" + crlf}
	for _, order := range []unicode.Endianness{unicode.BigEndian, unicode.LittleEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(crlf)
			inputs = append(inputs, encoded)
		}
	}
	for _, input := range inputs {
		if got, err := Decode([]byte(input), "f"); got != want {
			t.Errorf("Decode(%q) = %q, %v", input, got, err)
		}
	}
	for _, input := range []string{"ok\n\x8e\x9f\x82\xcc\n", "ok\nbinary\x00\x00\x00\x00"} {
		if _, err := Decode([]byte(input), "f"); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("Decode(%q): %v", input, err)
		}
	}
}

func TestBareJSON(t *testing.T) {
	for input, want := range map[string]string{
		"```json\n{}\n```\n":       "\n{}\n",
		"// exported\n[1]":         "\n[1]",
		"```json\n{}\n```\nProse.": "```json\n{}\n```\nProse.",
		"```sh\nmake\n```":         "```sh\nmake\n```",
	} {
		if got := BareJSON(input); got != want {
			t.Errorf("BareJSON(%q) = %q", input, got)
		}
	}
}

func TestWrap(t *testing.T) {
	for line, want := range map[string][]string{
		"open src/a-b/c.go --no-push": {"open", "src/a-b/c.go", "--no-push"},
		"検索を実装した。次は試験":                {"検索を実装", "した。次は", "試験"},
		"a.go, .env, .ci/run":         {"a.go,", ".env,", ".ci/run"},
		"あいうえお。かき":                    {"あいうえ", "お。かき"},
	} {
		if got := Wrap(line, 10); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", line, got, want)
		}
	}
}
