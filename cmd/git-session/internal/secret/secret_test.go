package secret

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The samples are put together here so that no scanner takes this file for a leak.
func samples() map[string]string {
	filler := func(n int) string { return strings.Repeat("aB3dE6gH9k", 6)[:n] }
	return map[string]string{
		"a private key":                "-----BEGIN RSA PRIVATE" + " KEY-----\n" + filler(60) + "\n-----END RSA PRIVATE KEY-----",
		"a GitHub token":               "ghp_" + filler(36),
		"a GitLab token":               "glpat-" + filler(20),
		"an AWS access key":            "AKIA" + strings.ToUpper(filler(16)),
		"an AWS secret key":            "aws_secret_access_key = " + filler(40),
		"a Slack token":                "xoxb-" + "1234-" + filler(24),
		"a Slack webhook":              "https://hooks.slack.com/services/T01/B02/" + filler(24),
		"a Stripe key":                 "sk_live_" + filler(24),
		"an Anthropic or OpenAI key":   "sk-ant-" + filler(40),
		"a Google API key":             "AIza" + filler(35),
		"an Amazon Bedrock key":        "ABSK" + filler(60) + filler(60),
		"a webhook signing secret":     "whsec_" + filler(32),
		"a Google OAuth token":         "ya29." + filler(60),
		"a Google OAuth client secret": "GOCSPX-" + filler(28),
		"an npm token":                 "npm_" + filler(36),
		"a PyPI token":                 "pypi-AgE" + filler(55),
		"a Hugging Face token":         "hf_" + filler(34),
		"a SendGrid key":               "SG." + filler(22) + "." + filler(43),
		"a JSON Web Token":             "eyJ" + filler(12) + ".eyJ" + filler(12) + "." + filler(20),
		"an authorization header":      "Authorization: Bearer " + filler(24),
		"a password in a URL":          "postgres://app:" + filler(10) + "@db.example.com/app",
	}
}

func TestEveryFormatIsMaskedWhole(t *testing.T) {
	// Each star stands for 50 random-looking characters.
	for _, format := range []string{
		"AQ.A*", "ya29.c.*", "ghs_123456_eyJ*.eyJ*.*", "github_pat_*", "gho_*", "ghu_*", "ghr_*",
		"glpat-*.01.0a1b2c3d4", "gloas-*", "gldt-*", "glrt-t1_*", "glrtr-*", "glcbt-64_*", "glptt-*", "glft-*",
		"glimt-*", "glagent-*", "glwt-*", "glsoat-*", "glffct-*", "GR1348941*",
		"bedrock-api-key-YmVkcm9jay5h" + "bWF6b25hd3MuY29t*==", "xoxe.xoxp-1-*", "xoxe-1-*", "xapp-1-*",
		"rk_live_*", "sk_prod_*", "sk_org_*", "sk-ant-oat01-*", "sk-proj-*", "api_org_*",
	} {
		token := strings.ReplaceAll(format, "*", strings.Repeat("aB3dE6gH9k", 5))
		if got := (Scanner{}).Mask("use " + token + "."); got != "use "+Masked+"." {
			t.Errorf("%s: masked as %q", format, got)
		}
	}
	for _, path := range []string{"triggers/T01/123/", "workflows/T01/A02/123/"} {
		if (Scanner{}).Find("https://hooks.slack.com/"+path+strings.Repeat("aB3d", 6)) == nil {
			t.Errorf("a Slack webhook under %s is not found", path)
		}
	}
}

func TestEveryRuleFindsAndMasksItsKind(t *testing.T) {
	for _, r := range rules {
		input := "first line\nuse " + samples()[r.kind] + " here"
		found := Scanner{}.Find(input)
		if len(found) != 1 || found[0].Kind != r.kind || found[0].Line(input) != 2 {
			t.Errorf("%s: found %v", r.kind, found)
		}
		for _, before := range []string{`\n`, "%3D", "TOKEN_"} {
			if (Scanner{}).Find(before+samples()[r.kind]) == nil {
				t.Errorf("%s is not found after %s", r.kind, before)
			}
		}
		masked := Scanner{}.Mask(input)
		if strings.Contains(strings.ToLower(masked), "ab3d") || !strings.HasSuffix(masked, " here") || (Scanner{}).Find(masked) != nil {
			t.Errorf("%s: masked as %q", r.kind, masked)
		}
	}
}

func TestOrdinaryTextPasses(t *testing.T) {
	for _, input := range []string{
		"commit 9c41e07f3b2a4d5e8c7b6a59483726150f1e2d3c, id 123e4567-e89b-12d3-a456-426614174000",
		"the task-scheduler-configuration-service-implementation uses sk-learn",
		"clone ssh://git@example.com:22/app.git or https://example.com:8080/a@b",
		"set postgres://user:${DB_PASSWORD}@localhost or postgres://user:password@localhost",
		"https://user:【トークン】@example.com/app.git or https://user:＜密码＞@example.com",
		"tokens start with ghp_ and go in Authorization: Bearer $TOKEN",
		"docker://alpine:3.18@sha256:abcdef and http://localhost:3000?email=a@example.com",
		"-----BEGIN PUBLIC KEY----- is fine, and so is the word PRIVATE KEY",
	} {
		if found := (Scanner{}).Find(input); found != nil {
			t.Errorf("%q: found %v", input, found)
		}
	}
}

func TestAllowed(t *testing.T) {
	s := Scanner{Allowed: []*regexp.Regexp{regexp.MustCompile(`^ghp_`)}}
	if found := s.Find(samples()["a GitHub token"] + " " + samples()["an npm token"]); len(found) != 1 || found[0].Kind != "an npm token" {
		t.Errorf("found %v", found)
	}
}

func TestTailMasksAcrossWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]string{"a private key", "a GitHub token"}).Draw(t, "kind")
		output := strings.Repeat("noise\n", rapid.IntRange(0, 30_000).Draw(t, "noise")) + samples()[kind] + "\nFAIL"
		split := len(output) - rapid.IntRange(0, 45).Draw(t, "split")
		var tail Tail
		_, _ = tail.Write([]byte(output[:split]))
		_, _ = tail.Write([]byte(output[split:]))
		if got := tail.Masked(Scanner{}); !strings.HasSuffix(got, Masked+"\nFAIL") || len(tail.data) > 2*window {
			t.Fatalf("kept %d bytes, ending %q", len(tail.data), got)
		}
	})
}

func TestLiveMasksWhereverAWriteEnds(t *testing.T) {
	for kind, sample := range samples() {
		output := "ok...\nuse " + sample + "\nFAIL"
		for split := range len(output) {
			var shown strings.Builder
			live := NewLive(&shown, Scanner{})
			_, _ = live.Write([]byte(output[:split]))
			if split == len("ok..") && shown.String() != "ok.." {
				t.Errorf("an unfinished line was held back: %q", &shown)
			}
			_, _ = live.Write([]byte(output[split:]))
			live.Flush()
			if got := shown.String(); !strings.Contains(got, Masked) || !strings.HasSuffix(got, "\nFAIL\n") || strings.Contains(got, "aB3dE6gH9kaB3d") {
				t.Fatalf("%s, split at %d: %q", kind, split, got)
			}
		}
	}
}

func TestPasswordsInURLs(t *testing.T) {
	for _, password := range []string{"a/b+c9", "/start", "p@ss", "pass@word1", "p@ss.word", "a@b/c", "$ecr3t", "$uperSecret!", "pa$$word", "1234567/x"} {
		for _, format := range []string{"postgres://app:%s@db.example.com/app?owner=a@example.com", "redis://:%s@cache", `"amqp://a:%s@localhost","a@b"`} {
			if got := (Scanner{}).Mask(fmt.Sprintf(format, password)); got != fmt.Sprintf(format, Masked) {
				t.Errorf("%s in %s: masked as %s", password, format, got)
			}
		}
	}
	for _, plain := range []string{
		"http://localhost:$PORT/@vite/client", "http://[::1]:8080/a@b", "file://C:/Users/a@b", "git+ssh://git@example.com:org/app.git@v1",
		"postgres://app:$DB_PASSWORD@db", "postgres://app:$password@db", "postgres://app:$(cat pw)@db", "postgres://app:password@localhost/a@b",
	} {
		if found := (Scanner{}).Find(plain); found != nil {
			t.Errorf("%s: found %v", plain, found)
		}
	}
}
