//go:build unix

package main

import (
	"fmt"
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
