//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// talk plays the turns of a conversation that edits a file in each.
func (b *bench) talk(dir, id string, turns int) {
	for n := range turns {
		for _, call := range []struct{ event, members string }{
			{"prompt", fmt.Sprintf(`"prompt":%q`, sentence(n))},
			{"tool", fmt.Sprintf(`"tool_name":"Edit","tool_input":{"file_path":%q}`, filePath(n))},
			{"reply", fmt.Sprintf(`"last_assistant_message":%q`, sentence(n+1))},
		} {
			b.hookOf(dir, id, call.event, call.members).do()
		}
	}
}

func (b *bench) hookOf(dir, id, event, members string) step {
	input := b.path("payload-" + id + ".json")
	write(input, fmt.Sprintf(`{"session_id":%q,%s}`, id, members))
	return session(dir, "hook", "claude", event).from(input)
}

func (b *bench) conversations() {
	one := b.copyOf(large, "one-conversation")
	b.talk(one, "long", 5)
	many := b.copyOf(large, "many-conversations")
	for n := range 1999 {
		b.talk(many, fmt.Sprint("conversation-", n), 1)
	}
	b.talk(many, "long", 5)
	comparison{"`status`, 2,000 conversations", "one conversation", always(session(many, "status")), always(session(one, "status")), *runs, 1.2}.measure()

	b.talk(many, "long", 495)
	for _, event := range []string{"prompt", "tool"} {
		in := func(dir string, idOf func(n int) string) trial {
			return func(n int) []step {
				members := fmt.Sprintf(`"prompt":%q,"tool_name":"Edit","tool_input":{"file_path":%q}`, sentence(n), filePath(n))
				return []step{b.hookOf(dir, idOf(n), event, members)}
			}
		}
		long := in(many, func(int) string { return "long" })
		short := in(many, func(n int) string {
			id := fmt.Sprint(event, "-", n)
			b.talk(many, id, 4)
			return id
		})
		comparison{"`hook claude " + event + "`, message 500", "message 5", long, short, *runs, 1.1}.measure()
	}
}

// transcript returns a conversation of about so many bytes, in Claude Code's format. Most of it is tools' output.
func transcript(dir, id string, size int) string {
	var out strings.Builder
	output := strings.Repeat("\tif err != nil { return fmt.Errorf(\"read %q: %w\", path, err) }\n", 150)
	at := time.Now().Add(-24 * time.Hour)
	for n := 0; out.Len() < size; n++ {
		add := func(kind, content string) {
			at = at.Add(time.Millisecond)
			fmt.Fprintf(&out, `{"type":%q,"sessionId":%q,"cwd":%q,"gitBranch":"main","timestamp":%q,"message":{"content":%s}}`+"\n",
				kind, id, dir, at.Format(time.RFC3339Nano), content)
		}
		if n%20 == 0 {
			add("assistant", fmt.Sprintf(`[{"type":"text","text":%q}]`, sentence(n)))
			add("user", strconv.Quote(sentence(n+1)))
		}
		tool := []string{"Read", "Read", "Edit"}[n%3]
		add("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"%d","name":%q,"input":{"file_path":%q}}]`, n, tool, filepath.Join(dir, filePath(n%50))))
		add("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"%d","content":%q}]`, n, output))
	}
	return out.String()
}

// transcripts has 2,000 files and 1 GB. A tenth of the files are the repository's, and one of those has 200 MB.
func (b *bench) transcripts() {
	dir := b.copyOf(large, "large-copy")
	claude := b.fresh("claude")
	check(os.Setenv("CLAUDE_CONFIG_DIR", claude))
	var own []string
	for n := range 2000 {
		project, size := fmt.Sprint("/elsewhere/", n%90), 400<<10
		if n%10 == 0 {
			project = dir
		}
		if n == 0 {
			size = 200 << 20
		}
		file := filepath.Join(claude, "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(project, "-"), fmt.Sprint(n, ".jsonl"))
		write(file, transcript(project, fmt.Sprint("conversation-", n), size))
		if project == dir {
			own = append(own, file)
		}
	}
	status := func(isOn bool) step {
		return git(dir, "-c", fmt.Sprint("session.transcripts=", isOn), "session", "status")
	}
	comparison{"the first reading of 280 MB of transcripts", "`jq empty`", func(int) []step {
		for _, file := range []string{"transcripts.json", "conversation-logs", "cache/conversations.tsv"} {
			check(os.RemoveAll(filepath.Join(dir, ".git", "session", file)))
		}
		return []step{status(true)}
	}, always(step{dir: dir, args: append([]string{"jq", "empty"}, own...)}), 3, 2}.measure()
	comparison{"`status`, with 1 GB of transcripts", "with them off", always(status(true)), always(status(false)), *runs, 1.15}.measure()
	check(os.RemoveAll(claude))
}
