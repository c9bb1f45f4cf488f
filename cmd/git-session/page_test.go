package main

import (
	"fmt"
	"html"
	"os/exec"
	"strings"
	"testing"
)

// probe shows the page at a phone's width, and writes down what a browser made of it.
const probe = `<iframe src="report.html" style="width: 360px; border: 0" onload="
	const page = this.contentDocument;
	const facts = ['too wide: ' + (page.documentElement.scrollWidth > 360),
		'foreign: ' + page.querySelectorAll('script, img, link, [src], [onmouseover]').length,
		'index: ' + [...page.querySelectorAll('nav a')].filter(a => page.querySelector(a.hash)).length,
		'background: ' + this.contentWindow.getComputedStyle(page.body).backgroundColor];
	document.body.textContent = facts.join('\n') + '\n' + page.body.innerText;
"></iframe>`

func TestThePageInABrowser(t *testing.T) {
	t.Parallel()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	w := newWorld(t, t.TempDir(), "a")
	w.write("probe.html", probe)
	w.write("text", `<script>alert(1)</script><img src=x> "onmouseover="x `+strings.Repeat("long", 60))
	w.sh("a", `git session start '"><img src=x>' && git session note --goal - <../text && git session ask --blocking - <../text &&
		git session decide --by Lead - <../text && git session done --new - <../text &&
		seq 200 | sed 's/.*/{"op":"note","task":"task-&","text":"Begun"}/' | git session batch &&
		git session note --next "$(seq -s ' ' 200)" && git session report --html ../report.html`)

	for scheme, background := range []string{"rgb(15, 19, 24)", "rgb(246, 247, 249)"} { // dark, then light
		seen := html.UnescapeString(w.sh(".", fmt.Sprintf("%s --headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run "+
			"--allow-file-access-from-files --blink-settings=preferredColorScheme=%d --user-data-dir=profile --dump-dom file://$PWD/probe.html", browser, scheme)))
		for _, want := range []string{"too wide: false", "foreign: 0", "index: 201", "102 …", "background: " + background, "Waiting for a decision", "1 of 1 done", "<script>alert(1)</script>"} {
			if !strings.Contains(seen, want) {
				t.Errorf("no %q in:\n%s", want, seen)
			}
		}
	}
}
