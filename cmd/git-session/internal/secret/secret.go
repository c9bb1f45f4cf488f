// Package secret finds credentials in text.
//
// It knows formats that identify themselves, and so leaves hashes, ids and other
// technical text alone. A bare password is beyond it. Maintained rule sets
// compile hundreds of patterns at start-up; here a pattern is compiled only when
// its marker is in the text.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masked stands in for a credential.
const Masked = "[redacted]"

const (
	privateKey  = "a private key"
	urlPassword = "a password in a URL"
)

type rule struct {
	kind    string
	markers []string
	pattern func() *regexp.Regexp // its first group, if any, is the credential
}

func newRule(kind, pattern string, markers ...string) rule {
	return rule{kind, markers, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

func (r rule) isMarkedIn(text string) bool {
	return slices.ContainsFunc(r.markers, func(marker string) bool { return strings.Contains(text, marker) })
}

// A token may follow a letter, as after "\n" in a JSON log, so the rules do not
// ask for the start of a word, except that "sk-" ends many.
var rules = []rule{
	newRule(privateKey, `-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\z)`, "PRIVATE KEY"),
	newRule("a GitHub token", `(?:ghs_\d+_[\w.-]{30,}[\w-]|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{22,})`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	newRule("a GitLab token", `(?:gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|wt|soat|ffct)-|GR1348941)[\w-]{20,}(?:\.[0-9a-z]{2,9}){0,2}`,
		"glpat-", "gloas-", "gldt-", "glrt", "glcbt-", "glptt-", "glft-", "glimt-", "glagent-", "glwt-", "glsoat-", "glffct-", "GR1348941"),
	newRule("an AWS access key", `(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b`, "AKIA", "ASIA", "ABIA", "ACCA"),
	newRule("an Amazon Bedrock key", `(?:ABSK[A-Za-z0-9+/]{89}|bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t)[A-Za-z0-9+/]{20,}=*`, "ABSK", "bedrock-api-key-"),
	newRule("an AWS secret key", `(?i)secret_?access_?key["']?\s*[=:]\s*["']?([A-Za-z0-9/+]{40})`, "_access_key", "_ACCESS_KEY", "AccessKey"),
	newRule("a Slack token", `(?:(?:xoxe\.)?xox[abeprs]|xapp)-\d[\w-]{10,}`, "xox", "xapp-"),
	newRule("a Slack webhook", `hooks\.slack\.com/(?:services|triggers|workflows)/([TE]\w+/(?:\w+/){1,2}\w{16,})`, "hooks.slack.com"),
	newRule("a Stripe key", `[sr]k_(?:live|prod|org)_[A-Za-z0-9]{16,}`, "k_live_", "k_prod_", "k_org_"),
	newRule("a webhook signing secret", `whsec_[A-Za-z0-9+/]{24,}=*`, "whsec_"),
	newRule("an Anthropic or OpenAI key", `(?:^|[^A-Za-z]|\\[nrt]|%[0-9A-F]{2})(sk-(?:(?:ant|proj|svcacct|admin)-[\w-]{24,}|[A-Za-z0-9]{32,}))`, "sk-"),
	newRule("a Google API key", `AIza[\w-]{35}|AQ\.A[\w-]{40,}`, "AIza", "AQ.A"),
	newRule("a Google OAuth token", `ya29\.(?:[a-z]\.)?[\w-]{30,}`, "ya29."),
	newRule("a Google OAuth client secret", `GOCSPX-[\w-]{28}`, "GOCSPX-"),
	newRule("an npm token", `npm_[A-Za-z0-9]{36}`, "npm_"),
	newRule("a PyPI token", `pypi-AgE[\w-]{50,}`, "pypi-AgE"),
	newRule("a Hugging Face token", `(?:hf|api_org)_[A-Za-z0-9]{34,}`, "hf_", "api_org_"),
	newRule("a SendGrid key", `SG\.[\w-]{22}\.[\w-]{43}`, "SG."),
	newRule("a JSON Web Token", `eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}`, ".eyJ"),
	newRule("an authorization header", `(?i)authorization["']?:\s*["']?(?:bearer|basic|token) ([\w.~+/=-]{20,})`, "uthorization", "UTHORIZATION"),
	newRule(urlPassword, `://[^\s/:@\[]*:([^\s"'`+"`"+`]+)@[\w\[]`, "://"),
	newRule(urlPassword, `://[^\s/:@]+@[^\s/:@]+:([^\s/"'`+"`"+`]+)@[\w\[]`, "://"), // the user's name is an address
}

// A Finding is a credential at text[Start:End].
type Finding struct {
	Kind       string // with its article: "a GitHub token"
	Start, End int
}

// Line returns the finding's line in text, counted from 1.
func (f Finding) Line(text string) int { return 1 + strings.Count(text[:f.Start], "\n") }

// In returns the credential itself.
func (f Finding) In(text string) string { return text[f.Start:f.End] }

// A Scanner finds credentials, except those that match a pattern of Allowed.
type Scanner struct{ Allowed []*regexp.Regexp }

// Allows reports whether the user has said that a text is no secret.
func (s Scanner) Allows(text string) bool {
	return slices.ContainsFunc(s.Allowed, func(p *regexp.Regexp) bool { return p.MatchString(text) })
}

// Find returns the credentials in text, in order.
func (s Scanner) Find(text string) []Finding {
	var findings []Finding
	for _, r := range rules {
		if !r.isMarkedIn(text) {
			continue
		}
		for rest := 0; ; {
			match := r.pattern().FindStringSubmatchIndex(text[rest:])
			if match == nil {
				break
			}
			f := Finding{r.kind, rest + match[len(match)-2], rest + match[len(match)-1]}
			isCredential := true
			if r.kind == urlPassword {
				f.End, isCredential = passwordEnd(text, f)
			}
			if isCredential && !isPlaceholder(f.In(text)) && !s.Allows(text[rest+match[0]:rest+match[1]]) {
				findings = append(findings, f)
			}
			rest = f.End
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	return findings
}

// isPlaceholder recognises what manuals and programs write where a credential would be.
func isPlaceholder(value string) bool {
	if name, ok := strings.CutPrefix(value, "$"); ok {
		return isVariable(name)
	}
	return strings.IndexAny(value, "<{[＜｛［（【「〈《") == 0 || strings.HasPrefix(value, "#{") ||
		strings.HasPrefix(value, "%s") || strings.HasPrefix(value, "%(") || value == "%v" || value == "%d" ||
		strings.Trim(value, "*.xX…") == "" ||
		slices.Contains([]string{"password", "pass", "passwd", "pwd", "token", "port"}, strings.ToLower(value))
}

// variable matches what follows the dollar sign of an expansion, and not of a password that begins with one.
var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\$?[{(]|env:|\d$|\$?[A-Z_][A-Z0-9_]*$|(?i:[a-z_]*(?:pass|password|passwd|pwd?|token|key|port)|(?:[a-z_]*_)?secret)$)`)
})

func isVariable(name string) bool { return variable().MatchString(name) }

// Mask replaces each credential in text with [Masked].
func (s Scanner) Mask(text string) string {
	var masked strings.Builder
	done := 0
	for _, f := range s.Find(text) {
		if f.Start >= done {
			masked.WriteString(text[done:f.Start] + Masked)
		}
		done = max(done, f.End)
	}
	return masked.String() + text[done:]
}
